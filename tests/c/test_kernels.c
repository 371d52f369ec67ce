// Sizes, textures, variables, barriers and faults through the public API. CTest also runs it in
// check mode.
#include "check.h"

static const char cuda_source[] =
    "__constant__ float bias[2];\n"
    "__global__ void sample(float *x, cudaTextureObject_t t) {\n"
    "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "  x[i] = tex1D<float2>(t, i + 1.0f).y + bias[1];\n"
    "}\n"
    "template <int N> __global__ void reverse(float *x, long long at) {\n"
    "  __shared__ float s[N];\n"
    "  s[threadIdx.x] = x[threadIdx.x] + bias[0];\n"
    "  __syncthreads();\n"
    "  x[threadIdx.x * at] = __shfl_sync(7, s[N - 1 - threadIdx.x], threadIdx.x);\n"
    "}\n";

static const char opencl_source[] =
    "kernel void sample(global float *x, read_only image1d_t t, sampler_t s) {\n"
    "  x[get_global_id(0)] = read_imagef(t, s, get_global_id(0) + 1.0f).y + 100;\n"
    "}\n";

static bool holds(const ws_array_t* array, float a, float b, float c) {
  float host[3];
  OK(ws_array_get(array, host, NULL));
  return host[0] == a && host[1] == b && host[2] == c;
}

static void set_bias(ws_module_t* module) {
  ws_array_t* bias;
  REFUSED(ws_module_symbol(module, "offset", NULL, &bias), WS_ERROR_NOT_FOUND, "no variable");
  OK(ws_module_symbol(module, "bias", NULL, &bias));
  CHECK(ws_array_dtype(bias) == WS_FLOAT32 && ws_array_size(bias) == 2);
  OK(ws_array_set(bias, (float[]){1000, 100}, NULL));
  ws_array_release(bias);
}

static void reverse(ws_module_t* module, ws_array_t* x) {
  ws_kernel_t* kernel;
  OK(ws_module_kernel(module, "reverse<3>", &kernel));
  ws_kernel_info_t info = {.struct_size = sizeof info};
  OK(ws_kernel_info(kernel, &info));
  CHECK(info.shared_bytes == 12);
  ws_value_t arguments[] = {ws_value_array(x), ws_value_int(1)};
  REFUSED(
      ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .size = {3}, .block = {2}), 2, arguments),
      WS_ERROR_VALUE, "whole blocks");
  const ws_launch_desc_t launch = WS_DESC(ws_launch_desc_t, .size = {3});
  OK(ws_kernel_launch(kernel, &launch, 2, arguments));
  CHECK(holds(x, 1107, 1105, 1103));

  const bool is_checked = getenv("WARPSMITH_CHECK");
  if (!is_checked && ws_device_is_gpu(ws_module_device(module))) return;
  arguments[1] = ws_value_int(INT64_C(1) << 50);  // Arm ignores the top byte of an address
  REFUSED(ws_kernel_launch(kernel, &launch, 2, arguments), WS_ERROR_KERNEL_FAULT,
          is_checked ? "kernel.cu:10" : "reverse<3>");
  arguments[1] = ws_value_int(1);
  OK(ws_kernel_launch(kernel, &launch, 2, arguments));
}

static void test_kernels(void) {
  ws_device_t* device;
  OK(ws_device_current(&device));
  const bool is_cuda = strcmp(ws_device_kind(device), "opencl") != 0;
  ws_module_t* module;
  OK(ws_module_create(&WS_DESC(ws_module_desc_t, .source = is_cuda ? cuda_source : opencl_source),
                      &module));
  if (is_cuda) set_bias(module);

  ws_array_t *texels = upload(WS_FLOAT32, 2, (int64_t[]){4, 2}, (float[]){0, 2, 0, 4, 0, 6, 0, 8}),
             *x = upload(WS_FLOAT32, 1, (int64_t[]){3}, (float[]){0, 0, 0});
  ws_texture_t* texture;
  REFUSED(ws_texture_create(texels, &WS_DESC(ws_texture_desc_t, .filter = 5), &texture),
          WS_ERROR_VALUE, "ws_filter_t");
  OK(ws_texture_create(
      texels, &WS_DESC(ws_texture_desc_t, .channels = 2, .filter = WS_FILTER_LINEAR), &texture));
  CHECK(ws_texture_ndim(texture) == 1 && ws_texture_size(texture)[0] == 4);
  ws_kernel_t* kernel;
  OK(ws_module_kernel(module, "sample", &kernel));
  const ws_value_t arguments[] = {ws_value_array(x), ws_value_texture(texture)};
  OK(ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .size = {3}, .block = {2}), 2, arguments));
  ws_texture_release(texture);  // while its launch may still be queued
  CHECK(holds(x, 103, 105, 107));
  if (is_cuda) reverse(module, x);
  ws_module_release(module);
  ws_array_release(texels);
  ws_array_release(x);
}

int main(void) {
  on_every_device(test_kernels);
  return 0;
}
