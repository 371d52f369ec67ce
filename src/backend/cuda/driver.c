#include "backend/cuda/driver.h"

#include <limits.h>
#include <stdlib.h>

#include "backend/cuda/nvrtc.h"
#include "base/os/library.h"
#include "base/os/system.h"

ws_cuda_api_t ws_cuda;
int ws_cuda_newest_toolkit;
static int driver_version;  // 12040 for CUDA 12.4

#define DRIVER WS_PER_SYSTEM("libcuda.so.1", "nvcuda.dll", "libcuda.dylib")

static const char driver_remedy[] =
    "Install NVIDIA's driver for CUDA 11.2 or later, and check that nvidia-smi runs. In a "
    "container, pass the GPU through. WARPSMITH_CUDA_DRIVER names a " DRIVER " in another place.";

static const char timeout_remedy[] =
    "The display driver stops a kernel that runs for more than a few seconds on a GPU that can "
    "show a screen. Divide the work among shorter launches, or " WS_PER_SYSTEM(
        "use a GPU without a display", "raise Windows' limit of 2 seconds, the registry's TdrDelay",
        "use a GPU without a display");

enum { MAX_GPUS = 64 };

// CUDA 13 has code for sm_75 and later, and CUDA 12 for sm_50.
static int newest_toolkit(int architecture) {
  return WS_MIN(driver_version / 1000, architecture < 50 ? 11 : architecture < 75 ? 12 : INT_MAX);
}

static const char* nvrtc_remedy(int architecture) {
#define REMEDY(major, suffix)                                                       \
  "Install NVRTC " #major " with 'pip install nvidia-cuda-nvrtc" suffix             \
  "', or the CUDA toolkit of that version. WARPSMITH_NVRTC names a " WS_PER_SYSTEM( \
      "libnvrtc.so", "DLL", "library") " in another place."
  const int major = newest_toolkit(architecture);
  return major <= 11 ? REMEDY(11, "-cu11") : major == 12 ? REMEDY(12, "-cu12") : REMEDY(13, "");
}

// The errors after which cuda.h says that the process must start again.
static bool is_fatal(int result) {
  // Older headers lack some of these, so they are not in the table that is compared with them.
  enum { CONTAINED = 226, TENSOR_MEMORY_LEAK = 721, MPS_TERMINATED = 810, EXTERNAL_DEVICE = 911 };
  return result == WS_CUDA_ERROR_ILLEGAL_ADDRESS || result == WS_CUDA_ERROR_LAUNCH_TIMEOUT ||
         result == WS_CUDA_ERROR_ASSERT || result == WS_CUDA_ERROR_ECC_UNCORRECTABLE ||
         (result >= WS_CUDA_ERROR_HARDWARE_STACK_ERROR && result <= WS_CUDA_ERROR_LAUNCH_FAILED) ||
         result == CONTAINED || result == TENSOR_MEMORY_LEAK || result == MPS_TERMINATED ||
         result == EXTERNAL_DEVICE;
}

ws_status_t ws_cuda_fail(int result, const char* function) {
  const char *name = NULL, *meaning = NULL;
  ws_cuda.cuGetErrorName(result, &name);
  ws_cuda.cuGetErrorString(result, &meaning);
  ws_error_set("%s failed with %s (%d): %s", function, name ? name : "an error", result,
               meaning ? meaning : "the driver gives no reason");
  if (result == WS_CUDA_ERROR_LAUNCH_TIMEOUT)
    ws_error_set("%s. %s", ws_last_error(), timeout_remedy);
  if (result == WS_CUDA_ERROR_OUT_OF_MEMORY) return WS_ERROR_MEMORY;
  return is_fatal(result) ? WS_ERROR_KERNEL_FAULT : WS_ERROR_DRIVER;
}

static int attribute_or(int device, int attribute, int fallback) {
  int value;
  return ws_cuda.cuDeviceGetAttribute(&value, attribute, device) ? fallback : value;
}

// The fallbacks hold for every GPU that a supported driver runs.
static ws_status_t describe(int ordinal, ws_cuda_target_t* target) {
  ws_target_t* base = &target->base;
  size_t total_memory = 0;
  int major = 0, minor = 0;
  WS_TRY(WS_CUDA(cuDeviceGet, &target->device, ordinal));
  const int device = target->device;
  WS_TRY(WS_CUDA(cuDeviceGetName, base->name, sizeof base->name - 1, device));
  WS_TRY(WS_CUDA(cuDeviceTotalMem_v2, &total_memory, device));
  WS_TRY(WS_CUDA(cuDeviceGetAttribute, &major, WS_CUDA_COMPUTE_CAPABILITY_MAJOR, device));
  WS_TRY(WS_CUDA(cuDeviceGetAttribute, &minor, WS_CUDA_COMPUTE_CAPABILITY_MINOR, device));
  target->architecture = 10 * major + minor;
  target->default_shared = attribute_or(device, WS_CUDA_MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10);
  base->ordinal = ordinal;
  base->is_gpu = base->has_float64 = true;
  base->total_memory = total_memory;
  base->compute_units = attribute_or(device, WS_CUDA_MULTIPROCESSOR_COUNT, 1);
  base->max_threads = attribute_or(device, WS_CUDA_MAX_THREADS_PER_BLOCK, 1024);
  for (int axis = 0; axis < 3; axis++) {
    base->max_block[axis] =
        attribute_or(device, WS_CUDA_MAX_BLOCK_DIM_X + axis, axis < 2 ? 1024 : 64);
    base->max_grid[axis] =
        attribute_or(device, WS_CUDA_MAX_GRID_DIM_X + axis, axis ? 65535 : INT32_MAX);
  }
  const int most_shared = attribute_or(device, WS_CUDA_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 0);
  base->max_shared = WS_MAX(target->default_shared, most_shared);
  base->max_parameter_size = 4096;
  return WS_OK;
}

static void give_up(ws_probe_t* probe, const char* problem, const char* remedy, bool has_gpu) {
  probe->problem = problem;
  probe->remedy = remedy;
  probe->gpu_unusable = has_gpu;
}

// Returns how many devices the driver has.
static int start_driver(ws_probe_t* probe) {
#define ENTRY(result, symbol, optional, parameters) \
  {#symbol, offsetof(ws_cuda_api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_CUDA_FUNCTIONS(ENTRY)};
  const ws_library_search_t search = {"WARPSMITH_CUDA_DRIVER", (const char*[]){DRIVER, NULL},
                                      false};
  ws_library_t* library = ws_library_search(&search, &probe->log);
  if (!library || !ws_library_bind(library, entries, WS_COUNT_OF(entries), &ws_cuda, &probe->log)) {
    give_up(probe, "the NVIDIA driver does not load", driver_remedy,
            library || ws_gpu_is_installed(WS_VENDOR_NVIDIA));
    return 0;
  }
  int count = 0;
  const int result = ws_cuda.cuInit(0);
  if (ws_cuda_check(result, "cuInit") || WS_CUDA(cuDriverGetVersion, &driver_version) ||
      WS_CUDA(cuDeviceGetCount, &count))
    ws_text_printf(&probe->log, "%s\n", ws_last_error());
  if (count) return count;

  const bool sees_none = !result || result == WS_CUDA_ERROR_NO_DEVICE;
  if (sees_none && getenv("CUDA_VISIBLE_DEVICES"))
    give_up(probe, "CUDA_VISIBLE_DEVICES hides every GPU", "Unset CUDA_VISIBLE_DEVICES.", false);
  else if (sees_none || result == WS_CUDA_ERROR_STUB_LIBRARY)
    give_up(probe, "the NVIDIA driver finds no GPU", driver_remedy,
            ws_gpu_is_installed(WS_VENDOR_NVIDIA));
  else
    give_up(probe, "the NVIDIA driver does not start", driver_remedy, true);
  return 0;
}

void ws_cuda_probe(ws_probe_t* probe) {
  const int found = start_driver(probe), count = WS_MIN(found, MAX_GPUS);
  if (!count) return;
  ws_text_printf(&probe->log, "the driver is for CUDA %d.%d\n", driver_version / 1000,
                 driver_version % 1000 / 10);
  int architectures[MAX_GPUS], oldest = INT_MAX;
  for (int ordinal = 0; ordinal < count; ordinal++) {
    ws_cuda_target_t target = {0};
    architectures[ordinal] = describe(ordinal, &target) ? INT_MAX : target.architecture;
    oldest = WS_MIN(oldest, architectures[ordinal]);
  }
  if (!ws_nvrtc_load(driver_version / 1000, count, architectures, &probe->log)) {
    give_up(probe, "there is a GPU, but no NVRTC to compile for it", nvrtc_remedy(oldest), true);
    return;
  }
  ws_target_t** end = &probe->targets;
  ws_cuda_newest_toolkit = newest_toolkit(INT_MAX);
  for (int ordinal = 0; ordinal < count; ordinal++) {
    ws_cuda_target_t* target = ws_calloc(1, sizeof *target);
    ws_status_t status = target ? describe(ordinal, target) : WS_FAIL_HOST_MEMORY();
    if (!status) status = ws_nvrtc_check_architecture(target->architecture);
    if (status) {
      ws_text_printf(&probe->log, "GPU %d is left out: %s\n", ordinal, ws_last_error());
      give_up(probe, "a GPU cannot be used",
              status == WS_ERROR_COMPILE ? nvrtc_remedy(oldest) : driver_remedy, true);
      free(target);
      continue;
    }
    ws_cuda_newest_toolkit = WS_MIN(ws_cuda_newest_toolkit, newest_toolkit(target->architecture));
    *end = &target->base;
    end = &target->base.next;
  }
}

void ws_cuda_attributes(ws_target_t* target, ws_attribute_visitor_t visit, void* context) {
#define ATTRIBUTE(name, value) {#name, value},
  static const struct {
    const char* name;
    int attribute;
  } attributes[] = {WS_CUDA_ATTRIBUTES(ATTRIBUTE)};
  visit(context, "DRIVER_VERSION", driver_version, NULL);
  for (size_t i = 0; i < WS_COUNT_OF(attributes); i++) {
    int value;
    if (!ws_cuda.cuDeviceGetAttribute(&value, attributes[i].attribute,
                                      ((ws_cuda_target_t*)target)->device))
      visit(context, attributes[i].name, value, NULL);
  }
}
