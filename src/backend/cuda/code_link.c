#include "backend/cuda/code_link.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"

enum { ELF_MACHINE_AT = 18, ELF_MACHINE_CUDA = 190 };

static int kind_of(const ws_text_t* code) {
  const char* data = ws_text_string(code);
  if (ws_string_starts_with(data, "!<arch>\n")) return WS_CU_JIT_INPUT_LIBRARY;
  if (ws_string_starts_with(data, "\x50\xed\x55\xba")) return WS_CU_JIT_INPUT_FATBINARY;
  if (!ws_string_starts_with(data, "\177ELF") || code->size <= ELF_MACHINE_AT)
    return WS_CU_JIT_INPUT_PTX;
  return (unsigned char)data[ELF_MACHINE_AT] == ELF_MACHINE_CUDA ? WS_CU_JIT_INPUT_CUBIN
                                                                 : WS_CU_JIT_INPUT_OBJECT;
}

// PTX counts the zero at its end.
static ws_status_t add_input(void* linker, const ws_text_t* code) {
  const int kind = kind_of(code);
  const char* data = ws_text_string(code);
  return WS_CUDA(cuLinkAddData_v2, linker, kind, (void*)data,
                 kind == WS_CU_JIT_INPUT_PTX ? strlen(data) + 1 : code->size, "unit", 0, NULL,
                 NULL);
}

static ws_status_t link_inputs(ws_target_t* target, size_t count, const ws_text_t* inputs,
                               ws_text_t* binary) {
  char log[4096] = "";
  int options[] = {WS_CU_JIT_ERROR_LOG_BUFFER, WS_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)(sizeof log - 1)};  // NOLINT(performance-no-int-to-ptr)
  void *linker = NULL, *cubin = NULL, *earlier = ws_cuda_enter(target);
  size_t size = 0;
  ws_status_t status = WS_CUDA(cuLinkCreate_v2, 2, options, values, &linker);
  for (size_t i = 0; i < count && !status; i++) status = add_input(linker, &inputs[i]);
  if (!status) status = WS_CUDA(cuLinkComplete, linker, &cubin, &size);
  if (!status) ws_text_write(binary, cubin, size);
  if (status == WS_ERROR_DRIVER)
    status = WS_FAIL(WS_ERROR_NOT_FOUND, "%s\n%s", ws_last_error(), log);
  if (linker) ws_cuda.cuLinkDestroy(linker);
  return ws_cuda_leave(earlier, status ? status : ws_text_status(binary));
}

// Whether it may call the library through which kernels launch kernels.
static bool needs_device_runtime(const ws_text_t* code) {
  static const char* const marks[] = {"cudaCDP", "cudaLaunchDevice", "cudaGetParameterBuffer"};
  for (size_t i = 0; i < WS_COUNT_OF(marks); i++)
    if (code->size && ws_bytes_contain(code->data, code->size, marks[i], strlen(marks[i])))
      return true;
  return false;
}

static ws_status_t compile_unit(ws_target_t* target, const ws_source_t* unit, ws_text_t* code,
                                ws_text_t* table) {
  if (unit->binary) {
    ws_text_write(code, unit->binary->data, unit->binary->size);
    return ws_text_status(code);
  }
  ws_image_t image = {.kernels = *table};
  const ws_status_t status =
      ws_nvrtc_compile(((ws_cuda_target_t*)target)->architecture, unit, &image);
  *table = image.kernels;
  *code = image.binary;
  return status ? status : ws_text_status(code);
}

ws_status_t ws_cuda_link(ws_target_t* target, const ws_source_t* source, ws_image_t* image) {
  if (!ws_cuda.cuLinkCreate_v2 || !ws_cuda.cuLinkAddData_v2 || !ws_cuda.cuLinkComplete ||
      !ws_cuda.cuLinkDestroy)
    return WS_FAIL(WS_ERROR_DEVICE_UNAVAILABLE, "this CUDA driver has no linker");
  size_t room = 1, count = 0;
  for (const ws_source_t* unit = source; unit; unit = unit->next) room++;
  ws_text_t* inputs = ws_calloc(room, sizeof *inputs);
  if (!inputs) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = WS_OK;
  bool needs_runtime = false, has_runtime = false;
  for (const ws_source_t* unit = source; unit && !status; unit = unit->next) {
    ws_text_t* code = &inputs[count++];
    status = compile_unit(target, unit, code, &image->kernels);
    *(kind_of(code) == WS_CU_JIT_INPUT_LIBRARY ? &has_runtime : &needs_runtime) |=
        needs_device_runtime(code);
  }
  if (!status && needs_runtime && !has_runtime)
    status = ws_nvrtc_read_device_runtime(&inputs[count++]);
  if (!status) status = link_inputs(target, count, inputs, &image->binary);
  while (count) ws_text_free(&inputs[--count]);
  free(inputs);
  return status;
}
