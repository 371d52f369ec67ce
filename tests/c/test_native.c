// Linked modules, and the drivers' own objects.
#include <stdalign.h>

#include "check.h"

static ws_device_t* current(void) {
  ws_device_t* device;
  OK(ws_device_current(&device));
  return device;
}

static bool is_opencl(void) { return strcmp(ws_device_kind(current()), "opencl") == 0; }

static void test_linking(void) {
  const char* const cuda[] = {
      "__device__ int more(int); __global__ void child(int *x) { *x = more(*x); }\n"
      "__global__ void k(int *x) { child<<<1, 1>>>(x); }",
      "__device__ int more(int x) { return x + BY; }"};
  const char* const opencl[] = {"int more(int); kernel void k(global int *x) { *x = more(*x); }",
                                "#warning mind the gap\nint more(int x) { return x + BY; }"};
  const char* const* sources = is_opencl() ? opencl : cuda;
  ws_module_desc_t unit = WS_DESC(ws_module_desc_t, .source = sources[1]);
  ws_module_desc_t desc = WS_DESC(ws_module_desc_t, .source = sources[0], .is_linked = true,
                                  .units = (const ws_module_desc_t*[]){&unit});
  ws_module_t* module;
  REFUSED(ws_module_create(&desc, &module), WS_ERROR_NOT_FOUND, "does not link");
  desc.unit_count = 1;
  REFUSED(ws_module_create(&desc, &module), WS_ERROR_COMPILE, "BY");
  unit.defines = (const char*[]){"BY=2"};
  unit.define_count = unit.unit_count = 1;
  REFUSED(ws_module_create(&desc, &module), WS_ERROR_VALUE, "no units of its own");
  unit.unit_count = 0;
  OK(ws_module_create(&desc, &module));
  char* log;
  OK(ws_module_log(module, &log));
  CHECK(!strstr(log, "mind the gap") == !is_opencl());
  ws_string_free(log);

  int value = 40;
  ws_array_t* x = upload(WS_INT32, 1, (int64_t[]){1}, &value);
  ws_kernel_t* kernel;
  OK(ws_module_kernel(module, "k", &kernel));
  OK(ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .size = {1}), 1,
                      (ws_value_t[]){ws_value_array(x)}));
  OK(ws_array_get(x, &value, NULL));
  CHECK(value == 42);
  ws_array_release(x);
  ws_module_release(module);
}

static void count_release(void* count) { ++*(int*)count; }

static void test_host_memory(void) {
  alignas(16) unsigned char host[32] = {0};
  int releases = 0;
  ws_array_t* over;
  OK(ws_opencl_wrap_host(current(), host + 3, 2, count_release, &releases, &over));
  OK(ws_opencl_write_async(over, "\7\10"));
  ws_array_release(over);
  OK(ws_device_synchronize(current()));
  CHECK(!host[2] && host[3] == 7 && host[4] == 8 && !host[5] && releases == 1);
}

static void test_opencl_objects(void) {
  void* handle;
  if (!is_opencl()) {
    REFUSED(ws_opencl_context(current(), &handle), WS_ERROR_VALUE, "opencl device");
    return;
  }
  REFUSED(ws_cuda_context(current(), false, &handle), WS_ERROR_VALUE, "cuda device");
  CHECK(ws_opencl_entry_point("clFinish") && !ws_opencl_entry_point("clNothing"));
  if (!ws_device_is_gpu(current())) test_host_memory();

  const unsigned char texel[] = {1, 2, 3, 4};
  unsigned char found[4] = {0};
  ws_array_t *x = upload(WS_UINT8, 3, (int64_t[]){1, 1, 4}, texel), *again, *part;
  int64_t offset;
  OK(ws_opencl_array_memory(x, &handle, &offset));
  OK(ws_opencl_wrap_memory(current(), handle, &again));
  const ws_index_t first = ws_index_slice(offset, offset + 4, 1);
  OK(ws_array_index(again, 1, &first, &part));
  OK(ws_opencl_read_async(part, found));
  OK(ws_device_synchronize(current()));
  CHECK(memcmp(found, texel, sizeof found) == 0);

  enum { IMAGE3D = 0x10f2, IMAGE1D_ARRAY = 0x10f5, FLOAT = 0x10de };
  const ws_texture_desc_t desc = WS_DESC(ws_texture_desc_t, .channels = 4);
  ws_opencl_image_desc_t image = WS_DESC(ws_opencl_image_desc_t, .kind = IMAGE3D);
  ws_texture_t* texture;
  REFUSED(ws_opencl_image_create(x, &desc, &image, &texture), WS_ERROR_VALUE, "2 axes");
  image.kind = IMAGE1D_ARRAY;
  OK(ws_opencl_image_create(x, &desc, &image, &texture));
  ws_texture_release(texture);
  image.type = FLOAT;
  REFUSED(ws_opencl_image_create(x, &desc, &image, &texture), WS_ERROR_TYPE, "16 bytes, not 4");
  ws_array_release(part);
  ws_array_release(again);
  ws_array_release(x);
}

int main(void) {
  on_every_device(test_linking);
  on_every_device(test_opencl_objects);
  return 0;
}
