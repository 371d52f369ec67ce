// Hand-written kernels through the public API.
#include "check.h"

static const char cuda_source[] =
    "struct line { float slope, offset; };\n"
    "__global__ void apply(float *x, line by, int count) {\n"
    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "  if (i < count) x[i] = by.slope * x[i] + by.offset + BIAS;\n"
    "}\n";

static const char opencl_source[] =
    "typedef struct { float slope, offset; } line;\n"
    "kernel void apply(global float *x, line by, int count) {\n"
    "  int i = get_global_id(0);\n"
    "  if (i < count) x[i] = by.slope * x[i] + by.offset + BIAS;\n"
    "}\n";

static void test_launch(void) {
  ws_device_t* device;
  OK(ws_device_current(&device));
  const char* source = strcmp(ws_device_kind(device), "opencl") == 0 ? opencl_source : cuda_source;
  ws_module_t* module = NULL;
  REFUSED(
      ws_module_create(&WS_DESC(ws_module_desc_t, .source = source, .name = "lines.txt"), &module),
      WS_ERROR_COMPILE, "BIAS");
  OK(ws_module_create(&WS_DESC(ws_module_desc_t, .source = source, .define_count = 1,
                               .defines = (const char*[]){"BIAS=100"}),
                      &module));
  ws_kernel_t* kernel;
  REFUSED(ws_module_kernel(module, "missing", &kernel), WS_ERROR_NOT_FOUND, "it has apply");
  OK(ws_module_kernel(module, "apply", &kernel));

  float host[] = {0, 1, 2, 3};
  const float line[] = {2, 10};
  ws_array_t *x = upload(WS_FLOAT32, 1, (int64_t[]){4}, host), *tail;
  const ws_index_t index = ws_index_slice(1, WS_OMITTED, 1);
  OK(ws_array_index(x, 1, &index, &tail));
  ws_value_t arguments[] = {ws_value_array(tail), ws_value_bytes(line, sizeof line),
                            ws_value_int(3)};
  const ws_launch_desc_t launch = WS_DESC(ws_launch_desc_t, .grid = {2}, .block = {2});
  OK(ws_kernel_launch(kernel, &launch, 3, arguments));

  REFUSED(ws_kernel_launch(kernel, &launch, 2, arguments), WS_ERROR_TYPE,
          "float *x, line by, int count)");
  REFUSED(ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .grid = {1}), 3, arguments),
          WS_ERROR_VALUE, "block");
  arguments[1] = ws_value_bytes(line, sizeof line[0]);
  REFUSED(ws_kernel_launch(kernel, &launch, 3, arguments), WS_ERROR_TYPE, "has 8 bytes, but got 4");
  arguments[0] = ws_value_array(NULL);
  REFUSED(ws_kernel_launch(kernel, &launch, 3, arguments), WS_ERROR_VALUE, "NULL");
  ws_module_release(module);  // while its launch may still be queued

  OK(ws_array_get(x, host, NULL));
  CHECK(host[0] == 0 && host[1] == 112 && host[2] == 114 && host[3] == 116);
  ws_array_release(tail);
  ws_array_release(x);
}

int main(void) {
  on_every_device(test_launch);
  return 0;
}
