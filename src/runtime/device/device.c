// Loading back ends, and finding and opening their devices.
#include "runtime/device/device.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"
#include "layout/dtype.h"
#include "runtime/queue/stream.h"

enum { MAX_DEVICES = 256 };

static const ws_backend_t* const backends[WS_BACKEND_COUNT] = {&ws_cuda_backend, &ws_opencl_backend,
                                                               &ws_cpu_backend};
static ws_loaded_backend_t loaded_backends[WS_BACKEND_COUNT];
static atomic_bool is_loaded[WS_BACKEND_COUNT];
// Held while a back end loads or a device opens, which is slow and rare.
static ws_mutex_t setup_lock = WS_MUTEX_INIT;

// The back ends whose pools this thread holds locked, so that its child finds them whole. The setup
// lock is not taken: a driver may itself fork while it starts.
static _Thread_local bool is_held_for_fork[WS_BACKEND_COUNT];

static void before_fork(void) {
  for (int i = 0; i < WS_BACKEND_COUNT; i++) {
    is_held_for_fork[i] = is_loaded[i];
    for (size_t k = 0; is_held_for_fork[i] && k < loaded_backends[i].device_count; k++)
      ws_mutex_lock(&loaded_backends[i].devices[k].pool.lock);
  }
}

static void after_fork(void) {
  for (int i = 0; i < WS_BACKEND_COUNT; i++)
    for (size_t k = 0; is_held_for_fork[i] && k < loaded_backends[i].device_count; k++)
      ws_mutex_unlock(&loaded_backends[i].devices[k].pool.lock);
}

// A driver's threads and mappings do not reach a child.
static void start_child(void) {
  for (int i = 0; i < WS_BACKEND_COUNT; i++) {
    ws_loaded_backend_t* loaded = &loaded_backends[i];
    if (loaded->backend && !is_held_for_fork[i]) {
      is_loaded[i] = false;
      *loaded = (ws_loaded_backend_t){0};
      if (backends[i]->is_host) continue;  // it starts afresh
      loaded->backend = backends[i];
      loaded->probe.problem = "the process forked while the driver was starting";
      loaded->probe.remedy = "Start processes with 'spawn' or 'forkserver'.";
    }
    for (size_t k = 0; loaded->devices && k < loaded->device_count; k++) {
      ws_device_t* device = &loaded->devices[k];
      device->is_inherited = !device->backend->is_host;
      if (device->is_inherited) device->is_usable = false;
    }
  }
}

static void watch_forks(void) {
  ws_process_around_fork(before_fork, after_fork);
  ws_process_at_fork(start_child);
}

enum { MAX_OF_A_KIND = MAX_DEVICES / WS_BACKEND_COUNT };

static ws_device_t* append_device(ws_loaded_backend_t* loaded, ws_target_t* target) {
  static int device_total;
  ws_device_t* device = &loaded->devices[loaded->device_count];
  device->backend = loaded->backend;
  device->target = target;
  device->number = device_total++;
  snprintf(device->id, sizeof device->id, loaded->backend->is_host ? "%s" : "%s:%zu",
           loaded->backend->kind, (size_t)loaded->device_count);
  ws_mutex_init(&device->lock);
  ws_pool_init(device);
  loaded->device_count++;
  return device;
}

// There is room for those that ws_device_add may bring.
static ws_status_t create_devices(ws_loaded_backend_t* loaded) {
  const size_t room = loaded->backend->is_host ? 1 : MAX_OF_A_KIND;
  ws_target_t* target = loaded->probe.targets;
  if (target && !(loaded->devices = ws_calloc(room, sizeof *loaded->devices)))
    return WS_FAIL_HOST_MEMORY();
  for (; target && loaded->device_count < room; target = target->next)
    append_device(loaded, target);
  return WS_OK;
}

ws_status_t ws_device_add(const ws_backend_t* backend, ws_target_t* target,
                          ws_device_t** out_device) {
  ws_loaded_backend_t* loaded = loaded_backends;
  while (loaded->backend != backend) loaded++;
  ws_blocking_begin();
  ws_mutex_lock(&setup_lock);
  const bool has_room = loaded->device_count < MAX_OF_A_KIND;
  if (has_room) *out_device = append_device(loaded, target);
  ws_mutex_unlock(&setup_lock);
  ws_blocking_end();
  return has_room ? WS_OK
                  : WS_FAIL(WS_ERROR_VALUE, "a process can have %d %s devices, and no more",
                            MAX_OF_A_KIND, backend->kind);
}

ws_status_t ws_backend_load(int index, const ws_loaded_backend_t** out_loaded) {
  ws_loaded_backend_t* loaded = &loaded_backends[index];
  *out_loaded = loaded;
  if (is_loaded[index]) return WS_OK;
  static atomic_bool watches_forks;
  if (!atomic_exchange(&watches_forks, true)) watch_forks();
  ws_blocking_begin();
  ws_mutex_lock(&setup_lock);
  if (!loaded->backend) {
    loaded->backend = backends[index];
    loaded->backend->probe(&loaded->probe);
  }
  const ws_status_t status = is_loaded[index] ? WS_OK : create_devices(loaded);
  is_loaded[index] = !status;
  ws_mutex_unlock(&setup_lock);
  ws_blocking_end();
  return status;
}

ws_status_t ws_device_list(size_t* out_count, ws_device_t* const** out_devices) {
  WS_REQUIRE(out_count && out_devices);
  static ws_mutex_t lock = WS_MUTEX_INIT;
  static ws_device_t* devices[MAX_DEVICES];
  static size_t count;
  const ws_loaded_backend_t* loaded;
  for (int i = 0; i < WS_BACKEND_COUNT; i++) WS_TRY(ws_backend_load(i, &loaded));
  ws_mutex_lock(&lock);
  const bool is_listed = count > 0;
  for (int i = 0; i < WS_BACKEND_COUNT && !is_listed; i++)
    for (size_t k = 0; k < loaded_backends[i].device_count; k++)
      devices[count++] = &loaded_backends[i].devices[k];
  ws_mutex_unlock(&lock);
  *out_count = count;
  *out_devices = devices;
  return WS_OK;
}

static ws_status_t find_in_backend(int index, const char* id, size_t ordinal,
                                   ws_device_t** out_device) {
  const ws_loaded_backend_t* loaded;
  WS_TRY(ws_backend_load(index, &loaded));
  if (ordinal < loaded->device_count) {
    *out_device = &loaded->devices[ordinal];
    return WS_OK;
  }
  ws_text_t message = {0};
  ws_text_printf(&message, "the device '%s' is unavailable: ", id);
  if (loaded->probe.problem)
    ws_backend_explain(loaded, &message);
  else
    ws_text_printf(&message, "the last one of its kind is '%s'",
                   loaded->devices[loaded->device_count - 1].id);
  return WS_FAIL_WITH_TEXT(WS_ERROR_DEVICE_UNAVAILABLE, &message);
}

ws_status_t ws_device_find(const char* id, ws_device_t** out_device) {
  WS_REQUIRE(id && out_device);
  for (int i = 0; i < WS_BACKEND_COUNT; i++) {
    if (!ws_string_starts_with(id, backends[i]->kind)) continue;
    const char* rest = id + strlen(backends[i]->kind);
    if (!*rest) return find_in_backend(i, id, 0, out_device);
    if (rest[0] == ':' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")])
      return find_in_backend(i, id, strtoul(rest + 1, NULL, 10), out_device);
  }
  return WS_FAIL(
      WS_ERROR_VALUE,
      "'%s' names no device; write 'cuda', 'opencl' or 'cpu', or add a number, as in 'cuda:1'", id);
}

ws_status_t ws_device_host(ws_device_t** out_device) {
  return find_in_backend(WS_BACKEND_COUNT - 1, backends[WS_BACKEND_COUNT - 1]->kind, 0, out_device);
}

static ws_status_t open_locked(ws_device_t* device) {
  if (device->default_stream) return WS_OK;
  ws_text_free(&device->identity);
  const ws_status_t status = device->backend->open(device->target, &device->identity);
  if (status)
    return WS_FAIL(status == WS_ERROR_MEMORY ? status : WS_ERROR_DEVICE_UNAVAILABLE,
                   "cannot open %s (%s): %s", device->id, device->target->name, ws_last_error());
  WS_TRY(ws_text_status(&device->identity));
  ws_stream_t* stream;
  WS_TRY(ws_stream_acquire(device, WS_STREAM_INDEPENDENT, &stream));
  device->default_stream = stream;
  device->is_usable = true;
  return WS_OK;
}

ws_status_t ws_device_open_now(ws_device_t* device) {
  if (device->fault || device->is_inherited) return ws_device_refuse(device);
  ws_blocking_begin();
  ws_mutex_lock(&setup_lock);
  const ws_status_t status = open_locked(device);
  ws_mutex_unlock(&setup_lock);
  ws_blocking_end();
  return status;
}

ws_status_t ws_device_wait(ws_device_t* device) {
  for (ws_stream_t* stream = device->streams; stream; stream = stream->next)
    WS_TRY(ws_stream_wait(stream));
  return WS_OK;
}

bool ws_device_drain(ws_device_t* device) {
  for (ws_stream_t* stream = device->streams; stream && device->is_usable; stream = stream->next)
    if (ws_stream_drain(stream) == WS_ERROR_KERNEL_FAULT) ws_device_lose(device);
  return device->is_usable;
}

ws_status_t ws_device_synchronize(ws_device_t* device) {
  if (device) {
    for (ws_stream_t* stream = device->streams; stream; stream = stream->next)
      WS_TRY(ws_stream_synchronize(stream));
    return WS_OK;
  }
  // A device that is known to be out of use does not stand in the others' way.
  for (int i = 0; i < WS_BACKEND_COUNT; i++) {
    for (size_t k = 0; is_loaded[i] && k < loaded_backends[i].device_count; k++) {
      ws_device_t* each = &loaded_backends[i].devices[k];
      if (!each->is_fault_reported && !each->is_inherited) WS_TRY(ws_device_synchronize(each));
    }
  }
  return WS_OK;
}

static ws_status_t access_limit(ws_device_t* device, int limit, bool sets, size_t* value) {
  if (!device->backend->access_limit)
    return WS_FAIL(WS_ERROR_VALUE, "only cuda devices have such limits, and %s is none",
                   device->id);
  WS_TRY(ws_device_open(device));
  ws_blocking_begin();
  const ws_status_t status = device->backend->access_limit(device->target, limit, sets, value);
  ws_blocking_end();
  if (status != WS_ERROR_DRIVER) return ws_device_result(device, status);
  return WS_FAIL(WS_ERROR_VALUE, "%s refuses limit %d: %s", device->id, limit, ws_last_error());
}

ws_status_t ws_device_get_limit(ws_device_t* device, int limit, size_t* out_value) {
  WS_REQUIRE(device && out_value);
  return access_limit(device, limit, false, out_value);
}

ws_status_t ws_device_set_limit(ws_device_t* device, int limit, size_t value) {
  WS_REQUIRE(device);
  return access_limit(device, limit, true, &value);
}

const char* ws_device_id(const ws_device_t* device) { return device->id; }
const char* ws_device_kind(const ws_device_t* device) { return device->backend->kind; }
const char* ws_device_name(const ws_device_t* device) { return device->target->name; }
bool ws_device_is_gpu(const ws_device_t* device) { return device->target->is_gpu; }

bool ws_device_supports(const ws_device_t* device, const ws_dtype_t* dtype) {
  return device->target->has_float64 || !dtype->has_float64;
}

ws_status_t ws_device_check_dtype(const ws_device_t* device, const ws_dtype_t* dtype) {
  if (ws_device_supports(device, dtype)) return WS_OK;
  return WS_FAIL(WS_ERROR_TYPE,
                 "%s (%s) has no double precision, which %s needs; use float32 or complex64",
                 device->id, device->target->name, dtype->name);
}

typedef struct visitor_t {
  ws_attribute_visitor_t visit;
  void* context;
} visitor_t;

static void visit_in_lower_case(void* context, const char* name, int64_t number, const char* text) {
  const visitor_t* visitor = context;
  char lower[128] = {0};
  for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
    lower[i] = (char)tolower((unsigned char)name[i]);
  visitor->visit(visitor->context, lower, number, text);
}

ws_status_t ws_device_attributes(ws_device_t* device, ws_attribute_visitor_t visit, void* context) {
  WS_REQUIRE(device && visit);
  visit(context, "total_memory", (int64_t)device->target->total_memory, NULL);
  device->backend->attributes(device->target, visit_in_lower_case, &(visitor_t){visit, context});
  return WS_OK;
}
