// CUDA's own objects.
#include <inttypes.h>
#include <warpsmith/foreign.h>

#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"
#include "base/hooks.h"
#include "module/module.h"
#include "runtime/compile/cache.h"
#include "runtime/queue/pending.h"
#include "warpsmith/native.h"

static ws_status_t find_target(ws_device_t* device, bool opens, ws_cuda_target_t** out_target) {
  WS_REQUIRE(device);
  if (device->backend != &ws_cuda_backend)
    return WS_FAIL(WS_ERROR_VALUE, "this needs a cuda device, not %s", device->id);
  *out_target = (ws_cuda_target_t*)device->target;
  return opens ? ws_device_open(device) : WS_OK;
}

ws_status_t ws_cuda_context(ws_device_t* device, bool makes_current, void** out_context) {
  WS_REQUIRE(out_context);
  ws_cuda_target_t* target;
  WS_TRY(find_target(device, true, &target));
  WS_TRY(ws_pending_issue(device, NULL));
  if (makes_current) WS_TRY(ws_device_result(device, WS_CUDA(cuCtxSetCurrent, target->context)));
  *out_context = target->context;
  return WS_OK;
}

ws_status_t ws_cuda_can_access_peer(ws_device_t* device, ws_device_t* peer, bool* out_can) {
  WS_REQUIRE(out_can);
  ws_cuda_target_t *target, *other;
  WS_TRY(find_target(device, false, &target));
  WS_TRY(find_target(peer, false, &other));
  int can = 0;
  if (device != peer && ws_cuda.cuDeviceCanAccessPeer && ws_cuda.cuCtxEnablePeerAccess &&
      ws_cuda.cuCtxDisablePeerAccess)
    WS_TRY(WS_CUDA(cuDeviceCanAccessPeer, &can, target->device, other->device));
  *out_can = can;
  return WS_OK;
}

ws_status_t ws_cuda_set_peer_access(ws_device_t* device, ws_device_t* peer, bool is_allowed) {
  bool can;
  WS_TRY(ws_cuda_can_access_peer(device, peer, &can));
  if (!can) return WS_FAIL(WS_ERROR_VALUE, "%s cannot access %s as a peer", device->id, peer->id);
  WS_TRY(ws_device_open(peer));
  WS_TRY(ws_device_open(device));
  void* context = ((ws_cuda_target_t*)peer->target)->context;
  ws_blocking_begin();
  void* earlier = ws_cuda_enter(device->target);
  const ws_status_t status =
      ws_cuda_leave(earlier, is_allowed ? WS_CUDA(cuCtxEnablePeerAccess, context, 0)
                                        : WS_CUDA(cuCtxDisablePeerAccess, context));
  ws_blocking_end();
  return ws_device_result(device, status);
}

static ws_status_t compile(const ws_module_desc_t* desc, ws_module_t* module, ws_image_t* image) {
  ws_cuda_target_t* target;
  WS_TRY(ws_device_or_current(desc->device, &module->device));
  WS_TRY(find_target(module->device, true, &target));
  WS_TRY(ws_units_read(desc, module));
  if (ws_module_is_binary(module) || desc->unit_count)
    return WS_FAIL(WS_ERROR_VALUE, "this compiles one source, not a binary or units");
  const ws_source_t source = {
      .text = module->text.data, .options = module->options, .is_linked = module->is_linked};
  ws_blocking_begin();
  const ws_status_t status = ws_nvrtc_compile(target->architecture, &source, image);
  ws_blocking_end();
  return status ? status : ws_text_status(&image->binary);
}

ws_status_t ws_cuda_compile(const ws_module_desc_t* desc, char** out_binary, size_t* out_size) {
  WS_REQUIRE(out_binary && out_size);
  ws_module_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  ws_module_t module = {0};
  ws_image_t image = {0};
  const ws_status_t status = compile(&given, &module, &image);
  if (!status) {
    *out_binary = image.binary.data;
    *out_size = image.binary.size;
    image.binary = (ws_text_t){0};
  }
  ws_image_free(&image);
  ws_units_free(&module);
  return status;
}

ws_status_t ws_device_of_address(const void* address, ws_device_t** out_device) {
  WS_REQUIRE(out_device);
  ws_device_t* first;
  const ws_loaded_backend_t* cuda;
  WS_TRY(ws_device_find("cuda", &first));
  WS_TRY(ws_backend_load(0, &cuda));
  for (ws_device_t* device = cuda->devices; device < cuda->devices + cuda->device_count; device++) {
    if (device->is_inherited) return ws_device_refuse(device);
    if (!device->backend->holds(device->target, (uintptr_t)address)) continue;
    *out_device = device;
    return WS_OK;
  }
  return WS_FAIL(WS_ERROR_VALUE, "the address 0x%" PRIxPTR " is in no usable CUDA device's memory",
                 (uintptr_t)address);
}
