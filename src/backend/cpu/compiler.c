#include "backend/cpu/compiler.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "backend/cuda_source.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/library.h"
#include "base/process.h"
#include "base/system.h"

static const char* const common_flags[] = {
    "-std=c++17",
    "-O3",
    "-fPIC",
    "-shared",
    "-pipe",
    "-w",
    "-fvisibility=hidden",
    "-fsigned-char",
    "-fno-strict-aliasing",
    "-fno-exceptions",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    // Neither changes a result. They let loops with square roots and comparisons vectorise.
    "-fno-math-errno",
    "-fno-trapping-math",
#if defined(__x86_64__)
    "-march=native",
#elif defined(__aarch64__)
    "-mcpu=native",
#endif
};

// Leaving the C++ library out shortens the link.
static const char* const link_flags[] = {"-nodefaultlibs", "-lm", "-lc", "-lgcc"};

// NVRTC's options that mean nothing here, without their dashes.
static const char* const gpu_options[] = {"arch",
                                          "gpu-architecture",
                                          "use_fast_math",
                                          "ftz",
                                          "prec-div",
                                          "prec-sqrt",
                                          "maxrregcount",
                                          "lineinfo",
                                          "generate-line-info",
                                          "G",
                                          "device-debug",
                                          "restrict",
                                          "default-device",
                                          "fmad",
                                          "device-as-default-execution-space",
                                          "extra-device-vectorization",
                                          "Xptxas",
                                          "ptxas-options",
                                          "dopt",
                                          "disable-warnings",
                                          "expt-relaxed-constexpr",
                                          "diag-suppress"};

bool ws_cpu_compiler_find(ws_text_t* path, ws_text_t* log) {
  const char* chosen = ws_environment("WARPSMITH_CXX");
  const char* names[] = {chosen, ws_environment("CXX"), "c++", "g++", "clang++"};
  for (size_t i = 0; i < (chosen ? 1 : WS_COUNT_OF(names)); i++) {
    if (!names[i]) continue;
    if (ws_process_find(names[i], path)) {
      ws_text_printf(log, "found the compiler %s\n", path->data);
      return true;
    }
    ws_text_printf(log, "tried %s (%s): no such program\n", names[i],
                   chosen ? "WARPSMITH_CXX" : "on PATH");
  }
  return false;
}

ws_status_t ws_cpu_compiler_identify(const char* compiler, ws_text_t* identity) {
  ws_file_info_t file = {0};
  ws_file_info(compiler, &file);
  ws_text_printf(identity, "%s %" PRIu64 " %" PRId64 "\n", compiler, file.size, file.modified);
  for (size_t i = 0; i < WS_COUNT_OF(common_flags); i++) ws_text_append(identity, common_flags[i]);
  bool succeeded;  // the path may be a wrapper's, which stays as it is when the compiler changes
  return ws_process_run((const char*[]){compiler, "--version", NULL}, identity, &succeeded);
}

static bool is_gpu_option(const char* option) {
  const char* name = option + strspn(option, "-");
  const size_t length = strcspn(name, "= ");
  for (size_t i = 0; i < WS_COUNT_OF(gpu_options); i++)
    if (strlen(gpu_options[i]) == length && ws_string_starts_with(name, gpu_options[i]))
      return true;
  return false;
}

static void add_user_option(ws_strings_t* command, const char* option) {
  static const char* const spellings[][2] = {{"--include-path=", "-I"},

                                             {"--undefine-macro=", "-U"},
                                             {"--pre-include=", "-include"}};
  ws_text_t text = {0};
  for (size_t i = 0; i < WS_COUNT_OF(spellings); i++)
    if (ws_string_starts_with(option, spellings[i][0]))
      ws_text_printf(&text, "%s%s", spellings[i][1], option + strlen(spellings[i][0]));
  if (strstr(option, "-fmad=false")) ws_text_append(&text, "-ffp-contract=off");
  if (text.size || text.failed)
    ws_strings_add_text(command, &text);
  else if (!is_gpu_option(option) && !strstr(option, "-std="))  // the prelude needs C++17
    ws_strings_add(command, option);
}

static void write_cuda_program(const ws_source_t* source, ws_text_t* text) {
  const char* files[] = {"cpu/abi.h", "cpu/entry.h", "cpu/libm.h", "cpu/cuda_types.h",
                         "cpu/cuda_builtins.h"};
  for (size_t i = 0; i < WS_COUNT_OF(files); i++) ws_embedded_append(text, files[i]);
  ws_text_append(text, source->text);
  if (!source->kernels.count) return;
  ws_cuda_source_append_probes(text, &source->kernels);
  ws_embedded_append(text, "cpu/cuda_launch.h");
  for (size_t i = 0; i < source->kernels.count; i++)
    ws_text_printf(text, "WS_CUDA_ENTRY(%zu, &::%s)\n", i, source->kernels.items[i]);
}

static ws_status_t run_compiler(const char* compiler, const ws_source_t* source, const char* folder,
                                ws_text_t* binary) {
  char input[WS_MAX_PATH], output[WS_MAX_PATH];
  snprintf(input, sizeof input, "%s/kernel.cpp", folder);
  snprintf(output, sizeof output, "%s/kernel.so", folder);
  ws_strings_t command = {0};
  ws_strings_add(&command, compiler);
  ws_strings_add_all(&command, WS_COUNT_OF(common_flags), common_flags);
  ws_strings_add(&command, source->is_builtin ? "-ffp-contract=off" : "-iquote.");
  for (size_t i = 0; i < source->options.count; i++) {
    const char* option = source->options.items[i];
    const bool is_value = i && *option != '-' && is_gpu_option(source->options.items[i - 1]);
    if (!is_value) add_user_option(&command, option);
  }
  ws_strings_add_all(&command, 3, (const char*[]){input, "-o", output});
  ws_strings_add_all(&command, WS_COUNT_OF(link_flags), link_flags);

  ws_text_t text = {0}, log = {0};
  if (source->is_builtin)
    ws_text_append(&text, source->text);
  else
    write_cuda_program(source, &text);
  bool succeeded = false;
  ws_status_t status = text.failed || command.failed
                           ? WS_FAIL_HOST_MEMORY()
                           : ws_file_write_all(input, text.data, text.size);
  if (!status) status = ws_process_run(command.items, &log, &succeeded);
  if (!status && succeeded) status = ws_file_read_all(output, binary);
  if (!succeeded ? !status : status == WS_ERROR_NO_FILE)
    status = WS_FAIL(WS_ERROR_COMPILE, "%s",
                     log.size ? log.data : "the C++ compiler failed, and printed nothing");
  ws_strings_free(&command);
  ws_text_free(&text);
  ws_text_free(&log);
  return status;
}

static void describe_kernels(ws_library_t* library, const ws_strings_t* kernels,
                             ws_image_t* image) {
  for (size_t i = 0; i < kernels->count; i++) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "ws_signature_%zu", i);
    const uint64_t* const* signature = ws_library_symbol(library, symbol);
    const uint64_t count = signature ? (*signature)[0] : 0;  // of a list that starts with 1
    snprintf(symbol, sizeof symbol, "ws_entry_%zu", i);
    if (count) ws_cuda_source_describe(image, kernels->items[i], symbol, count - 1, *signature + 2);
  }
}

ws_status_t ws_cpu_compile(const char* compiler, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  ws_text_t folder = {0};
  ws_status_t status = ws_folder_create_temporary(&folder);
  if (!status) {
    status = run_compiler(compiler, source, folder.data, &image->binary);
    ws_folder_remove(folder.data);
  }
  ws_text_free(&folder);
  WS_TRY(status);
  ws_library_t* library;
  WS_TRY(ws_library_load_bytes(image->binary.data, image->binary.size, &library));
  describe_kernels(library, &source->kernels, image);
  *out_module = library;
  return WS_OK;
}
