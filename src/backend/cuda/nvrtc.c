#include "backend/cuda/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/api.h"
#include "backend/cuda/ptx.h"
#include "backend/cuda_source.h"
#include "base/embedded.h"
#include "base/os/file.h"
#include "base/os/library.h"
#include "base/os/system.h"

#define VARIABLE "WARPSMITH_NVRTC"
#define BUILTINS                                                           \
  WS_PER_SYSTEM("libnvrtc-builtins.so.%d.%d", "nvrtc-builtins64_%d%d.dll", \
                "libnvrtc-builtins.%d.%d.dylib")
#define DEVICE_RUNTIME WS_PER_SYSTEM("libcudadevrt.a", "cudadevrt.lib", "libcudadevrt.a")

enum { OLDEST_MAJOR = 11, MAX_ARCHITECTURES = 128, MAX_CODES = 1024 };

static ws_nvrtc_api_t nvrtc;
static struct {
  const char* path;
  char headers[WS_MAX_PATH];  // the toolkit's folder of them, or empty
  int major, minor;
  int architectures[MAX_ARCHITECTURES], architecture_count;  // in rising order
} loaded;

#define NVRTC(function, ...) check(nvrtc.function(__VA_ARGS__), #function)

static ws_status_t check(int result, const char* function) {
  if (!result) return WS_OK;
  ws_error_set("%s failed with %s", function, nvrtc.nvrtcGetErrorString(result));
  return result == WS_NVRTC_ERROR_OUT_OF_MEMORY ? WS_ERROR_MEMORY : WS_ERROR_COMPILE;
}

static int folder_length(void) {
  const char* slash = strrchr(loaded.path, '/');
  return slash ? (int)(slash + 1 - loaded.path) : 0;
}

// NVRTC opens its companion by bare name, which finds one outside the search path only if it is
// loaded already.
static void preload_builtins(void) {
  char path[WS_MAX_PATH];
  snprintf(path, sizeof path, "%.*s" BUILTINS, folder_length(), loaded.path, loaded.major,
           loaded.minor);
  ws_library_open(path);
}

// Toolkits, conda and NVIDIA's wheels each keep the headers near the library.
static void find_headers(void) {
  const char* const places[] = {"../include", "../../cuda_runtime/include",
                                "../targets/x86_64-linux/include", "../targets/sbsa-linux/include",
                                "../../include"};
  for (size_t i = 0; i < WS_COUNT_OF(places); i++) {
    ws_file_info_t info;
    snprintf(loaded.headers, sizeof loaded.headers, "%.*s%s/cuda_fp16.h", folder_length(),
             loaded.path, places[i]);
    const bool is_there = ws_file_info(loaded.headers, &info);
    *(is_there ? strrchr(loaded.headers, '/') : loaded.headers) = '\0';
    if (is_there) return;
  }
}

ws_status_t ws_nvrtc_read_device_runtime(ws_text_t* library) {
  const char* const places[] = {".",
                                "../../cuda_runtime/lib",
                                "../targets/x86_64-linux/lib",
                                "../targets/sbsa-linux/lib",
                                "../lib/x64",
                                "../../lib/x64",
                                "../../cuda_runtime/lib/x64",
                                "../lib"};
  for (size_t i = 0; i < WS_COUNT_OF(places); i++) {
    char path[WS_MAX_PATH];
    ws_file_info_t info;
    snprintf(path, sizeof path, "%.*s%s/" DEVICE_RUNTIME, folder_length(), loaded.path, places[i]);
    if (ws_file_info(path, &info)) return ws_file_read_all(path, library);
  }
  return WS_FAIL(WS_ERROR_NOT_FOUND,
                 "kernels that launch kernels need the CUDA runtime's " DEVICE_RUNTIME
                 ", which is not "
                 "beside %s; install it there, or link it as a unit",
                 loaded.path);
}

static bool load_version(int major, int driver_major, ws_text_t* log) {
#define ENTRY(result, symbol, optional, parameters) \
  {#symbol, offsetof(ws_nvrtc_api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_NVRTC_FUNCTIONS(ENTRY)};
  char name[32];
  snprintf(name, sizeof name,
           WS_PER_SYSTEM("libnvrtc.so.%d%s", "nvrtc64_%d%s_0.dll", "libnvrtc.%d%s.dylib"), major,
           major == OLDEST_MAJOR ? WS_PER_SYSTEM(".2", "2", ".2") : WS_PER_SYSTEM("", "0", ""));
  const ws_library_search_t search = {VARIABLE, (const char*[]){name, NULL}, true};
  ws_library_t* library = ws_library_search(&search, log);
  if (!library || !ws_library_bind(library, entries, WS_COUNT_OF(entries), &nvrtc, log))
    return false;
  loaded.path = ws_library_path(library);
  if (NVRTC(nvrtcVersion, &loaded.major, &loaded.minor) ||
      NVRTC(nvrtcGetNumSupportedArchs, &loaded.architecture_count) ||
      loaded.architecture_count > MAX_ARCHITECTURES ||
      NVRTC(nvrtcGetSupportedArchs, loaded.architectures)) {
    ws_text_printf(log, "%s does not say what it can compile for\n", loaded.path);
    return false;
  }
  ws_text_printf(log, "that is NVRTC %d.%d, for sm_%d and later%s\n", loaded.major, loaded.minor,
                 loaded.architectures[0],
                 loaded.major > driver_major ? ", whose output is too new for the driver" : "");
  return loaded.major <= driver_major;
}

static int count_served(int count, const int* architectures) {
  int served = 0;
  for (int i = 0; i < count; i++) served += architectures[i] >= loaded.architectures[0];
  return served;
}

bool ws_nvrtc_load(int driver_major, int count, const int* architectures, ws_text_t* log) {
  const int oldest = ws_environment(VARIABLE) ? driver_major : OLDEST_MAJOR;
  int best = 0, most = -1, major = driver_major + 1;
  while (most < count && major > oldest) {
    if (!load_version(--major, driver_major, log) || count_served(count, architectures) <= most)
      continue;
    best = major;
    most = count_served(count, architectures);
  }
  if (!best || (best != major && !load_version(best, driver_major, log))) return false;
  preload_builtins();
  find_headers();
  return true;
}

// The newest architecture that NVRTC knows and the GPU can run, or 0.
static int nearest_architecture(int architecture) {
  int nearest = 0;
  for (int i = 0; i < loaded.architecture_count; i++)
    if (loaded.architectures[i] <= architecture) nearest = loaded.architectures[i];
  return nearest;
}

ws_status_t ws_nvrtc_check_architecture(int architecture) {
  if (nearest_architecture(architecture)) return WS_OK;
  return WS_FAIL(WS_ERROR_COMPILE, "compute capability %d.%d needs an NVRTC older than %d.%d",
                 architecture / 10, architecture % 10, loaded.major, loaded.minor);
}

void ws_nvrtc_identify(int architecture, ws_text_t* identity) {
  ws_file_info_t file = {0};  // patch releases share a version number, but not a size
  ws_file_info(loaded.path, &file);
  ws_text_printf(identity, "nvrtc %d.%d of %llu bytes, sm_%d, %s", loaded.major, loaded.minor,
                 (unsigned long long)file.size, architecture, loaded.headers);
}

static void list_options(int architecture, const ws_source_t* source, ws_strings_t* options) {
  bool has_architecture = false, has_standard = false;
  for (size_t i = 0; i < source->options.count; i++) {
    const char* option = source->options.items[i];
    if (ws_string_starts_with(option, "-O") && strlen(option) == 3)
      continue;  // nvcc's, for host code
    has_architecture |= ws_string_starts_with(option, "-arch") ||
                        ws_string_starts_with(option, "--gpu-architecture");
    has_standard |= ws_string_starts_with(option, "-std") || ws_string_starts_with(option, "--std");
    ws_strings_add(options, option);
  }
  if (!has_standard) ws_strings_add(options, "--std=c++17");  // the default only from NVRTC 12 on
  if (!has_architecture) {
    // A cubin, since a driver refuses PTX newer than itself; but PTX for a GPU newer than NVRTC.
    const int nearest = nearest_architecture(architecture);
    ws_text_t option = {0};
    ws_text_printf(&option, "-arch=%s_%d", nearest == architecture ? "sm" : "compute", nearest);
    ws_strings_add_text(options, &option);
  }
  if (source->is_linked) ws_strings_add(options, "--relocatable-device-code=true");
  if (source->is_builtin) ws_strings_add_all(options, 2, (const char*[]){"-default-device", "-w"});
  if (source->is_builtin && (!source->has_user_code || source->is_exact))
    ws_strings_add(options, "--fmad=false");
  if (source->is_builtin && !source->has_user_code) {
    if (100 * loaded.major + loaded.minor >= 1204) ws_strings_add(options, "--minimal");
  } else if (*loaded.headers) {
    // NVIDIA's packages for CUDA 12 keep the headers in three folders side by side.
    const bool is_split = strstr(loaded.headers, "/cuda_runtime/include");
    const char* const folders[] = {"", "/cccl", is_split ? "/../../cuda_cccl/include" : NULL,
                                   "/../../cuda_nvcc/include", NULL};
    for (const char* const* below = folders; *below; below++) {
      ws_text_t option = {0};
      ws_text_printf(&option, "-I%s%s", loaded.headers, *below);
      ws_strings_add_text(options, &option);
    }
  }
}

// For each kernel: the expression for its symbol, then the one for its signature.
static void list_expressions(const ws_strings_t* kernels, ws_strings_t* expressions) {
  for (size_t i = 0; i < kernels->count; i++) {
    ws_text_t text = {0};
    ws_cuda_source_append_address(&text, kernels->items[i]);
    ws_strings_add_text(expressions, &text);
    ws_text_append(&text, "&ws_signature<ws_parameters<decltype(");
    ws_cuda_source_append_address(&text, kernels->items[i]);
    ws_text_append(&text, ")>::ws_list>");
    ws_strings_add_text(expressions, &text);
  }
}

typedef int (*size_getter_t)(void*, size_t*);
typedef int (*data_getter_t)(void*, char*);

static void fetch(void* program, size_getter_t get_size, data_getter_t get_data, ws_text_t* text) {
  size_t size = 0;
  char* data = get_size(program, &size) || !size ? NULL : ws_text_extend(text, size);
  if (data && get_data(program, data)) ws_text_truncate(text, 0);
}

static ws_status_t describe(void* program, const char* name, const char* const* expressions,
                            ws_image_t* image) {
  const char *symbol, *signature;
  WS_TRY(NVRTC(nvrtcGetLoweredName, program, expressions[0], &symbol));
  WS_TRY(NVRTC(nvrtcGetLoweredName, program, expressions[1], &signature));
  // In a mangled name, "Ly" starts an unsigned long long literal.
  unsigned long long codes[MAX_CODES];
  size_t count = 0;
  for (const char* at = strstr(signature, "ws_codes");
       at && (at = strstr(at + 1, "Ly")) && count < MAX_CODES;)
    codes[count++] = strtoull(at + 2, NULL, 10);
  if (count) ws_cuda_source_describe(image, name, symbol, count - 1, codes + 1);
  return WS_OK;
}

static ws_status_t run(void* program, const ws_source_t* source, const ws_strings_t* options,
                       const ws_strings_t* expressions, ws_image_t* image) {
  for (size_t i = 0; i < expressions->count; i++)
    WS_TRY(NVRTC(nvrtcAddNameExpression, program, expressions->items[i]));
  const ws_status_t status =
      NVRTC(nvrtcCompileProgram, program, (int)options->count, options->items);
  if (status) {
    ws_text_t log = {0};
    fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog, &log);
    if (*ws_text_string(&log)) ws_error_set("%s", log.data);
    ws_text_free(&log);
    return status;
  }
  fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN, &image->binary);
  if (!image->binary.size) fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, &image->binary);
  if (!source->is_builtin) {
    ws_text_t ptx = {0};
    fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX, &ptx);
    ws_ptx_list_variables(ws_text_string(&ptx), &image->kernels);
    image->kernels.failed |= ptx.failed;
    ws_text_free(&ptx);
  }
  for (size_t i = 0; i < source->kernels.count; i++)
    WS_TRY(describe(program, source->kernels.items[i], expressions->items + 2 * i, image));
  return WS_OK;
}

ws_status_t ws_nvrtc_compile(int architecture, const ws_source_t* source, ws_image_t* image) {
  ws_text_t text = {0};
  ws_strings_t options = {0}, expressions = {0};
  ws_headers_t headers = {0};
  if (!source->is_builtin) ws_embedded_append(&text, "cuda/prelude.h");
  if (ws_cuda_source_may_include(source))
    ws_cuda_headers_list(*loaded.headers ? loaded.headers : NULL, &headers);
  if (headers.count || strstr(source->text, "tex1D"))
    ws_embedded_append(&text, "cuda/texture_1d.h");
  ws_text_append(&text, source->text);
  ws_cuda_source_append_probes(&text, &source->kernels);
  list_options(architecture, source, &options);
  list_expressions(&source->kernels, &expressions);

  void* program = NULL;
  ws_status_t status = text.failed || options.failed || expressions.failed
                           ? WS_FAIL_HOST_MEMORY()
                           : NVRTC(nvrtcCreateProgram, &program, text.data, "kernel.cu",
                                   headers.count, headers.contents, headers.names);
  if (!status) status = run(program, source, &options, &expressions, image);
  if (program) nvrtc.nvrtcDestroyProgram(&program);
  ws_text_free(&text);
  ws_strings_free(&options);
  ws_strings_free(&expressions);
  return status;
}
