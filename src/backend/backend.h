// What a back end does for the runtime: mechanism only. The runtime checks arguments, orders work,
// and brackets the calls that wait or compile with ws_blocking_begin and ws_blocking_end.
#ifndef WS_BACKEND_BACKEND_H
#define WS_BACKEND_BACKEND_H

#include "backend/code.h"
#include "warpsmith/device.h"

// A device as its back end sees it. Each back end's own struct starts with this one.
typedef struct ws_target_t {
  struct ws_target_t* next;
  char name[256];
  bool is_gpu;
  bool has_float64;
  uint64_t total_memory;
  int compute_units;
  int64_t max_threads;  // in a block
  int64_t max_block[3], max_grid[3];
  int64_t max_shared;          // bytes for one block
  int64_t max_parameter_size;  // bytes for all of a kernel's arguments
} ws_target_t;

// What loading a back end found.
typedef struct ws_probe_t {
  ws_target_t* targets;
  ws_text_t log;  // a line for each thing tried
  // Set if there are no targets, or one was left out.
  const char* problem;
  const char* remedy;
  bool gpu_unusable;  // the machine has a GPU that this back end should drive, and cannot
} ws_probe_t;

// An allocation: an address, or an opaque handle where the back end has no addresses.
typedef union ws_memory_t {
  uint64_t address;
  void* handle;
} ws_memory_t;

typedef enum ws_direction_t { WS_UPLOAD, WS_DOWNLOAD, WS_WITHIN_DEVICE } ws_direction_t;

// One end of a copy. On the host, the memory's handle is a pointer.
typedef struct ws_place_t {
  ws_memory_t memory;
  int64_t offset;
} ws_place_t;

typedef struct ws_geometry_t {
  int64_t grid[3], block[3];
  int64_t shared;
  int last_axis;  // the last that the launch names, even if its extents are 1
} ws_geometry_t;

// Each value points to an argument's bytes, a ws_memory_t for a pointer. NULL asks for that many
// bytes of local memory.
typedef struct ws_raw_arguments_t {
  size_t count;
  void** values;
  const size_t* sizes;
} ws_raw_arguments_t;

typedef struct ws_backend_t {
  const char* kind;
  const ws_code_backend_t* code;
  ws_language_t language;      // of users' kernels
  const char* const* prelude;  // the embedded files that start built-in programs, then NULL
  bool has_addresses;          // an offset can be added to an allocation
  bool is_host;  // memory is the host's, work is done when submitted, queues are absent

  // Loads the vendor's libraries and lists the devices. Called once.
  void (*probe)(ws_probe_t* probe);
  void (*attributes)(ws_target_t* target, ws_attribute_visitor_t visit, void* context);
  // Called once, before all that follows. Appends whatever besides the source and options decides
  // what a compile makes.
  ws_status_t (*open)(ws_target_t* target, ws_text_t* identity);

  // Allocations are aligned to at least 64 bytes.
  ws_status_t (*allocate)(ws_target_t* target, size_t size, ws_memory_t* out_memory);
  void (*free)(ws_target_t* target, ws_memory_t memory, size_t size);

  // Queues run in order, and live as long as the process.
  ws_status_t (*queue_create)(ws_target_t* target, void** out_queue);
  ws_status_t (*queue_synchronize)(ws_target_t* target, void* queue);
  // Makes later work on `queue` wait for all that `other` holds now.
  ws_status_t (*queue_join)(ws_target_t* target, void* queue, void* other);

  // Returns once host memory, if any, has been read or written.
  ws_status_t (*copy)(ws_target_t* target, void* queue, ws_direction_t direction, ws_place_t to,
                      ws_place_t from, size_t size);

  // Except on the host, launches on one target are never concurrent.
  ws_status_t (*launch)(ws_target_t* target, void* queue, const ws_function_t* function,
                        const ws_geometry_t* geometry, ws_raw_arguments_t arguments);
} ws_backend_t;

extern const ws_backend_t ws_cuda_backend, ws_opencl_backend, ws_cpu_backend;

#endif
