// What a back end does for the runtime: mechanism only. The runtime checks arguments, orders work,
// and brackets the calls that wait or compile with ws_blocking_begin and ws_blocking_end.
#ifndef WS_BACKEND_BACKEND_H
#define WS_BACKEND_BACKEND_H

#include "backend/code.h"
#include "warpsmith/stream.h"

// A device as its back end sees it. Each back end's own struct starts with this one.
typedef struct ws_target_t {
  struct ws_target_t* next;
  char name[256];
  int ordinal;  // CUDA's own number for it, which also counts the GPUs that we leave out
  bool is_gpu;
  bool has_float64;
  bool lacks_compiler;  // known once it is open
  bool compiles_alone;  // its compiler breaks if two threads are in it
  uint64_t total_memory;
  int64_t max_allocation;  // beyond which one may fail whatever is free; 0 if there is no such size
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
  int last_axis;      // the last that the launch names, even if its extents are 1
  int64_t offset[3];  // OpenCL's global offset
} ws_geometry_t;

// Each value points to an argument's bytes, a ws_memory_t for a pointer. NULL asks for that many
// bytes of local memory.
typedef struct ws_raw_arguments_t {
  size_t count;
  void** values;
  const size_t* sizes;
} ws_raw_arguments_t;

// Commands in a row that the driver takes with one call. No two calls on one chain are concurrent.
typedef struct ws_chain_backend_t {
  // Gives NULL if the driver is too old to have chains.
  ws_status_t (*create)(ws_target_t* target, void** out_chain);
  ws_status_t (*add_copy)(void* chain, ws_direction_t direction, ws_place_t to, ws_place_t from,
                          size_t size);
  ws_status_t (*add_zero)(void* chain, ws_place_t to, size_t size);
  // Adds a launch and sets `*link`, if that is NULL. Otherwise the chain is finished, and that
  // launch gets new arguments for the runs to come.
  ws_status_t (*set_launch)(void* chain, void** link, const ws_function_t* function,
                            const ws_geometry_t* geometry, ws_raw_arguments_t arguments);
  ws_status_t (*finish)(void* chain);
  ws_status_t (*run)(void* chain, void* queue);
  // Runs that are queued still happen.
  void (*free)(void* chain);
} ws_chain_backend_t;

// Host memory that the device copies from and to by itself.
typedef struct ws_pinned_t {
  char* data;
  void* handle;
  bool is_write_combined;  // set before pinning. It is a hint, for memory that the host only writes
} ws_pinned_t;

// Any call may give WS_ERROR_KERNEL_FAULT for earlier work. Except on the host, the target is then
// lost. The host needs none of the members for queues, events, pinning and chains.
typedef struct ws_backend_t {
  const char* kind;
  const ws_code_backend_t* code;
  const struct ws_blas_t* blas;        // NULL if there is none
  const struct ws_fft_library_t* fft;  // likewise
  const ws_chain_backend_t* chain;     // NULL if there are none
  ws_language_t language;              // of users' kernels
  const char* const* prelude;          // the embedded files that start built-in programs, then NULL
  bool has_addresses;                  // an offset can be added to an allocation
  // Built-in kernels have warps of 32 lanes and shared memory of any size, and a block may wait for
  // one that started before it.
  bool has_warps;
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
  ws_status_t (*pin)(ws_target_t* target, size_t size, ws_pinned_t* pinned);
  void (*unpin)(ws_target_t* target, ws_pinned_t pinned);
  // The next five may be NULL.
  // Whether the address is in memory that anyone allocated there. The target need not be open.
  bool (*holds)(const ws_target_t* target, uint64_t address);
  ws_status_t (*pin_in_place)(ws_target_t* target, void* data, size_t size);
  void (*unpin_in_place)(ws_target_t* target, void* data);
  ws_status_t (*available_memory)(ws_target_t* target, uint64_t* out_bytes);
  // Sets the limit to `*value`, or reads it into there.
  ws_status_t (*access_limit)(ws_target_t* target, int limit, bool sets, size_t* value);

  // Queues run in order, and live as long as the process.
  ws_status_t (*queue_create)(ws_target_t* target, ws_stream_kind_t kind, void** out_queue);
  ws_status_t (*queue_synchronize)(ws_target_t* target, void* queue);
  // NULL if only an event can tell.
  ws_status_t (*queue_query)(ws_target_t* target, void* queue, bool* out_is_done);
  // Waits for other libraries' queues too. NULL if they cannot share our memory.
  ws_status_t (*synchronize)(ws_target_t* target);
  // Makes later work on `queue` wait for all that `other` holds now.
  ws_status_t (*queue_join)(ws_target_t* target, void* queue, void* other);

  // An event happens when all that its queue held at its creation is done.
  ws_status_t (*event_create)(ws_target_t* target, void* queue, bool is_timed, void** out_event);
  ws_status_t (*event_query)(ws_target_t* target, void* event, bool* out_is_done);
  ws_status_t (*event_synchronize)(ws_target_t* target, void* event);
  // Makes later work on `queue` wait for it.
  ws_status_t (*event_join)(ws_target_t* target, void* queue, void* event);
  // Both are timed, and have happened.
  ws_status_t (*event_elapsed)(ws_target_t* target, void* start, void* end, double* out_seconds);
  void (*event_free)(ws_target_t* target, void* event);

  ws_status_t (*zero)(ws_target_t* target, void* queue, ws_place_t to, size_t size);
  // Host memory, if any, is in use until the queue has passed the copy.
  ws_status_t (*copy)(ws_target_t* target, void* queue, ws_direction_t direction, ws_place_t to,
                      ws_place_t from, size_t size);

  // Except on the host, launches on one target are never concurrent.
  ws_status_t (*launch)(ws_target_t* target, void* queue, const ws_function_t* function,
                        const ws_geometry_t* geometry, ws_raw_arguments_t arguments);
} ws_backend_t;

extern const ws_backend_t ws_cuda_backend, ws_opencl_backend, ws_cpu_backend;

#endif
