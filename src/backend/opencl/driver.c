#include "backend/opencl/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/icd.h"
#include "base/os/file.h"
#include "base/os/library.h"
#include "base/os/system.h"

enum { MAX_PLATFORMS = 32, MAX_DEVICES = 64 };

ws_opencl_api_t ws_opencl;

typedef struct named_t {
  const char* name;
  int value;
} named_t;
#define NAMED(name, value) {#name, value},

ws_status_t ws_opencl_fail(int result, const char* function) {
  static const named_t errors[] = {WS_OPENCL_ERRORS(NAMED)};
  const char* name = "an error";
  for (size_t i = 0; i < WS_COUNT_OF(errors); i++)
    if (errors[i].value == result) name = errors[i].name;
  ws_error_set("%s failed with %s (%d)", function, name, result);
  // From a launch or a wait, a lack of resources has other meanings.
  const bool allocates =
      ws_string_starts_with(function, "clCreate") || strcmp(function, "clEnqueueMapBuffer") == 0;
  const bool is_memory =
      result == WS_CL_MEM_OBJECT_ALLOCATION_FAILURE || result == WS_CL_OUT_OF_HOST_MEMORY ||
      result == WS_CL_INVALID_BUFFER_SIZE || (result == WS_CL_OUT_OF_RESOURCES && allocates);
  return is_memory ? WS_ERROR_MEMORY : WS_ERROR_DRIVER;
}

// Answers of 4 and 8 bytes both read right, on a little-endian host.
static bool query_number(void* device, unsigned attribute, int64_t* out_number) {
  *out_number = 0;
  return ws_opencl.clGetDeviceInfo(device, attribute, sizeof *out_number, out_number, NULL) == 0;
}

static int64_t number_or(void* device, unsigned attribute, int64_t fallback) {
  int64_t number;
  return query_number(device, attribute, &number) ? number : fallback;
}

static void append_device_text(void* device, unsigned attribute, ws_text_t* text) {
  WS_OPENCL_TEXT(text, clGetDeviceInfo, device, attribute);
}

static void append_platform_text(void* platform, unsigned attribute, ws_text_t* text) {
  WS_OPENCL_TEXT(text, clGetPlatformInfo, platform, attribute);
}

static bool says(void* device, unsigned attribute, const char* words) {
  ws_text_t answer = {0};
  append_device_text(device, attribute, &answer);
  const bool is_said = strstr(ws_text_string(&answer), words);
  ws_text_free(&answer);
  return is_said;
}

// Why the library cannot use the device, or NULL.
static const char* find_obstacle(void* device) {
  ws_text_t version = {0};
  append_device_text(device, WS_CL_DEVICE_VERSION, &version);
  const bool is_old = ws_string_starts_with(ws_text_string(&version), "OpenCL 1.0") ||
                      ws_string_starts_with(ws_text_string(&version), "OpenCL 1.1");
  ws_text_free(&version);
  if (is_old) return "it is older than OpenCL 1.2";
  if (!number_or(device, WS_CL_DEVICE_AVAILABLE, 1))
    return "its driver says that it is not available";
  if (!number_or(device, WS_CL_DEVICE_COMPILER_AVAILABLE, 1)) return "it has no compiler";
  if (says(device, WS_CL_DEVICE_PROFILE, "EMBEDDED_PROFILE") &&
      !says(device, WS_CL_DEVICE_EXTENSIONS, "cles_khr_int64"))
    return "it has no 64-bit integers";
  if (!number_or(device, WS_CL_DEVICE_ENDIAN_LITTLE, 1)) return "it is big-endian";
  return NULL;
}

void ws_opencl_describe_target(ws_opencl_target_t* target) {
  ws_target_t* base = &target->base;
  void* device = target->device;
  ws_opencl.clGetDeviceInfo(device, WS_CL_DEVICE_NAME, sizeof base->name - 1, base->name, NULL);
  base->is_gpu = number_or(device, WS_CL_DEVICE_TYPE, 0) & WS_CL_DEVICE_TYPE_GPU;
  base->has_float64 = number_or(device, WS_CL_DEVICE_DOUBLE_FP_CONFIG, 0) != 0;
  base->total_memory = (uint64_t)number_or(device, WS_CL_DEVICE_GLOBAL_MEM_SIZE, INT64_MAX);
  base->max_allocation = number_or(device, WS_CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0);
  base->compute_units = (int)number_or(device, WS_CL_DEVICE_MAX_COMPUTE_UNITS, 1);
  base->max_threads = number_or(device, WS_CL_DEVICE_MAX_WORK_GROUP_SIZE, 1);
  base->max_shared = number_or(device, WS_CL_DEVICE_LOCAL_MEM_SIZE, 16 << 10);
  base->max_parameter_size = number_or(device, WS_CL_DEVICE_MAX_PARAMETER_SIZE, 1024);
  target->divides_exactly =
      number_or(device, WS_CL_DEVICE_SINGLE_FP_CONFIG, 0) & WS_CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  size_t max_block[16] = {0};
  ws_opencl.clGetDeviceInfo(device, WS_CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof max_block, max_block,
                            NULL);
  for (int axis = 0; axis < 3; axis++) {
    base->max_block[axis] = max_block[axis] ? (int64_t)max_block[axis] : base->max_threads;
    base->max_grid[axis] = INT32_MAX;
  }
  target->base.compiles_alone = strstr(target->base.name, "Oclgrind") != NULL;
}

static void add_device(ws_probe_t* probe, void* platform, bool is_unlisted, void* device) {
  ws_opencl_target_t described = {
      .platform = platform, .device = device, .is_unlisted = is_unlisted};
  ws_opencl_describe_target(&described);
  const char* obstacle = find_obstacle(device);
  ws_opencl_target_t* target = obstacle ? NULL : ws_malloc(sizeof *target);
  if (!target) {
    ws_text_printf(&probe->log, "%s is left out: %s\n", described.base.name,
                   obstacle ? obstacle : "the host is out of memory");
    probe->problem = "a device cannot be used";
    probe->gpu_unusable |= described.base.is_gpu;
    return;
  }
  *target = described;
  ws_target_t** place = &probe->targets;  // GPUs go first
  while (*place && ((*place)->is_gpu || !target->base.is_gpu)) place = &(*place)->next;
  target->base.next = *place;
  *place = &target->base;
}

static void add_platform(ws_probe_t* probe, void* platform, bool is_unlisted) {
  void* devices[MAX_DEVICES];
  unsigned count = 0;
  const int result = ws_opencl.clGetDeviceIDs(platform, UINT32_MAX, MAX_DEVICES, devices, &count);
  ws_text_append(&probe->log, "platform ");
  append_platform_text(platform, WS_CL_PLATFORM_NAME, &probe->log);
  if (ws_opencl_check(result, "clGetDeviceIDs")) {
    ws_text_printf(&probe->log, ": %s\n", ws_last_error());
    return;
  }
  ws_text_printf(&probe->log, " has %u device%s\n", count, count == 1 ? "" : "s");
  for (unsigned i = 0; i < WS_MIN(count, MAX_DEVICES); i++)
    add_device(probe, platform, is_unlisted, devices[i]);
}

// The loader hides why a driver did not load, so try the one that each of its files names.
static void explain_vendor_file(void* context, const char* path, const ws_file_info_t* info) {
  ws_text_t name = {0};
  if (info->is_regular && !ws_file_read_all(path, &name) && name.size) {
    ws_text_truncate(&name, strcspn(name.data, "\r\n"));
    ws_library_try(name.data, path, context);
  }
  ws_text_free(&name);
}

static void list_platforms(ws_probe_t* probe) {
  void* platforms[MAX_PLATFORMS];
  unsigned count = 0;
  if (ws_opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count)) count = 0;
  for (unsigned i = 0; i < WS_MIN(count, MAX_PLATFORMS); i++)
    add_platform(probe, platforms[i], false);
  if (count) return;
  const char* folder = ws_environment("OCL_ICD_VENDORS");
  if (!folder) folder = "/etc/OpenCL/vendors";
  ws_text_printf(&probe->log, "the loader finds no platform in %s or OCL_ICD_FILENAMES\n", folder);
  ws_folder_visit(folder, explain_vendor_file, &probe->log);
}

static bool is_listed(const ws_probe_t* probe, const void* platform) {
  const ws_target_t* target = probe->targets;
  while (target && ((const ws_opencl_target_t*)target)->platform != platform) target = target->next;
  return target != NULL;
}

// A loader passes each call on to the driver that made the object, so it serves these too. Without
// one, only the first driver can be used.
static void add_unlisted_platforms(ws_probe_t* probe, bool has_loader) {
  void* platforms[MAX_PLATFORMS];
  const int count = ws_icd_list_platforms(has_loader ? MAX_PLATFORMS : 1, platforms, &probe->log);
  if (count && !has_loader) ws_icd_bind(platforms[0], &ws_opencl);
  for (int i = 0; i < count; i++)
    if (!is_listed(probe, platforms[i])) add_platform(probe, platforms[i], true);
}

#define LOADERS                                                          \
  WS_PER_SYSTEM(WS_LIST("libOpenCL.so.1", "libOpenCL.so"), "OpenCL.dll", \
                "/System/Library/Frameworks/OpenCL.framework/OpenCL")
#define REMEDY                                                                                   \
  WS_PER_SYSTEM(                                                                                 \
      "Install the loader (Debian: ocl-icd-libopencl1) and your GPU vendor's OpenCL driver, or " \
      "PoCL for the CPU (Debian: pocl-opencl-icd). NVIDIA's driver may only need "               \
      "OCL_ICD_FILENAMES=libnvidia-opencl.so.1.",                                                \
      "Install your GPU vendor's display driver, which brings OpenCL.dll.",                      \
      "OpenCL is a part of macOS, but a virtual machine may have no device for it.")

void ws_opencl_probe(ws_probe_t* probe) {
#define ENTRY(result, symbol, optional, parameters) \
  {#symbol, offsetof(ws_opencl_api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_OPENCL_FUNCTIONS(ENTRY)};
  const ws_library_search_t search = {"WARPSMITH_OPENCL", (const char*[]){LOADERS, NULL}, true};
  ws_library_t* library = ws_library_search(&search, &probe->log);
  const bool has_loader =
      library && ws_library_bind(library, entries, WS_COUNT_OF(entries), &ws_opencl, &probe->log);
  if (has_loader) list_platforms(probe);
  if (has_loader || !ws_environment(search.variable)) add_unlisted_platforms(probe, has_loader);
  if (!probe->targets)
    probe->problem =
        has_loader ? "the OpenCL loader finds no usable device" : "the OpenCL loader does not load";
  if (!(probe->targets && probe->targets->is_gpu) && ws_gpu_is_installed(WS_VENDOR_AMD)) {
    probe->gpu_unusable = true;
    if (!probe->problem) probe->problem = "there is an AMD GPU, but no OpenCL driver for it";
  }
  if (probe->problem) probe->remedy = REMEDY " WARPSMITH_OPENCL names a loader in another place.";
}

static void visit_text(const char* name, ws_text_t* text, ws_attribute_visitor_t visit,
                       void* context) {
  if (text->size) visit(context, name, 0, text->data);
  ws_text_free(text);
}

void ws_opencl_attributes(ws_target_t* target, ws_attribute_visitor_t visit, void* context) {
  static const named_t numbers[] = {
      WS_OPENCL_NUMBER_ATTRIBUTES(NAMED)  // and those of cl_nv_device_attribute_query:
      {"COMPUTE_CAPABILITY_MAJOR_NV", 0x4000},
      {"COMPUTE_CAPABILITY_MINOR_NV", 0x4001},
      {"REGISTERS_PER_BLOCK_NV", 0x4002},
      {"WARP_SIZE_NV", 0x4003}};
  static const named_t of_platform[] = {{"PLATFORM_NAME", WS_CL_PLATFORM_NAME},
                                        {"PLATFORM_VERSION", WS_CL_PLATFORM_VERSION},
                                        {"PLATFORM_PROFILE", WS_CL_PLATFORM_PROFILE},
                                        {"PLATFORM_VENDOR", WS_CL_PLATFORM_VENDOR},
                                        {"PLATFORM_EXTENSIONS", WS_CL_PLATFORM_EXTENSIONS}};
  static const named_t texts[] = {
      WS_OPENCL_TEXT_ATTRIBUTES(NAMED){"DRIVER_VERSION", WS_CL_DRIVER_VERSION}};
  const ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  ws_text_t text = {0};
  for (size_t i = 0; i < WS_COUNT_OF(of_platform); i++) {
    append_platform_text(self->platform, (unsigned)of_platform[i].value, &text);
    visit_text(of_platform[i].name, &text, visit, context);
  }
  for (size_t i = 0; i < WS_COUNT_OF(texts); i++) {
    append_device_text(self->device, (unsigned)texts[i].value, &text);
    visit_text(texts[i].name, &text, visit, context);
  }
  for (size_t i = 0; i < WS_COUNT_OF(numbers); i++) {
    int64_t number;
    if (query_number(self->device, (unsigned)numbers[i].value, &number))
      visit(context, numbers[i].name, number, NULL);
  }
  const char* axes[] = {"MAX_WORK_ITEM_SIZE_X", "MAX_WORK_ITEM_SIZE_Y", "MAX_WORK_ITEM_SIZE_Z"};
  for (int axis = 0; axis < 3; axis++) visit(context, axes[axis], target->max_block[axis], NULL);
}

void ws_opencl_identify(const ws_opencl_target_t* target, ws_text_t* identity) {
  ws_text_printf(identity, "opencl %s %d ", target->base.name, target->base.has_float64);
  append_platform_text(target->platform, WS_CL_PLATFORM_VERSION, identity);
  append_device_text(target->device, WS_CL_DEVICE_VERSION, identity);
  append_device_text(target->device, WS_CL_DRIVER_VERSION, identity);
}
