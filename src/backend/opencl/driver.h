// Loading the OpenCL loader, listing its devices, and calling it.
#ifndef WS_BACKEND_OPENCL_DRIVER_H
#define WS_BACKEND_OPENCL_DRIVER_H

#include "backend/backend.h"
#include "backend/opencl/api.h"
#include "base/map.h"

typedef struct ws_opencl_target_t {
  ws_target_t base;
  void *platform, *device, *context;
  void* mapping_queue;
  ws_map_t clock_buffers;  // by queue: the word that its timed events write
  bool is_unlisted;      // the loader does not know its platform, and would refuse to be told of it
  bool divides_exactly;  // can round float32 division and square roots correctly
} ws_opencl_target_t;

extern ws_opencl_api_t ws_opencl;

void ws_opencl_probe(ws_probe_t* probe);
// Fills in a target that has its platform and device.
void ws_opencl_describe_target(ws_opencl_target_t* target);
void ws_opencl_attributes(ws_target_t* target, ws_attribute_visitor_t visit, void* context);
// Appends the device's name and its driver's versions.
void ws_opencl_identify(const ws_opencl_target_t* target, ws_text_t* identity);

// Sets the message for a driver's error, and returns its status.
ws_status_t ws_opencl_fail(int result, const char* function);

static inline ws_status_t ws_opencl_check(int result, const char* function) {
  return result ? ws_opencl_fail(result, function) : WS_OK;
}

// Calls the driver, and evaluates to a status.
#define WS_OPENCL(function, ...) ws_opencl_check(ws_opencl.function(__VA_ARGS__), #function)

// Appends the answer to one of the queries whose last parameters are a size, a place and a place
// for the size. Appends nothing if the query fails; if that is for lack of memory, so does the
// text.
#define WS_OPENCL_TEXT(text, function, ...)                                                 \
  do {                                                                                      \
    size_t answer_size = 0;                                                                 \
    const size_t text_size = (text)->size;                                                  \
    int answer_error = ws_opencl.function(__VA_ARGS__, 0, NULL, &answer_size);              \
    char* answer = answer_error || !answer_size ? NULL : ws_text_extend(text, answer_size); \
    if (answer) answer_error = ws_opencl.function(__VA_ARGS__, answer_size, answer, NULL);  \
    if (answer) ws_text_truncate(text, text_size + (answer_error ? 0 : strlen(answer)));    \
    (text)->failed |=                                                                       \
        answer_error == WS_CL_OUT_OF_HOST_MEMORY || answer_error == WS_CL_OUT_OF_RESOURCES; \
  } while (0)

#endif
