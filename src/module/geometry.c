// A launch's grid and block: checking those that are given, and choosing those that are not.
#include <inttypes.h>
#include <string.h>

#include "layout/layout.h"
#include "module/launch.h"

// A block of this size fills any GPU, and suits the shared arrays that kernels usually declare.
enum { GOOD_THREADS = 256, WARP = 32, MAX_DIVISORS = 128 };

static const ws_target_t* target_of(const ws_kernel_t* kernel) {
  return kernel->module->device->target;
}

static int64_t volume(const int64_t* extents) { return extents[0] * extents[1] * extents[2]; }

static bool divides(const int64_t* block, const int64_t* size) {
  return size[0] % block[0] == 0 && size[1] % block[1] == 0 && size[2] % block[2] == 0;
}

// The least extent of a block that keeps the grid within the device's limit.
static int64_t least_extent(const ws_kernel_t* kernel, const int64_t* size, int axis) {
  const int64_t limit = target_of(kernel)->max_grid[axis];
  return size[axis] <= limit ? 1 : ws_divide_up(size[axis], limit);
}

// Doubles extents in turn: x up to a warp, so that its accesses coalesce, then y, z, and x again.
// On the host, long rows are what vectorises.
static void grow_block(const ws_kernel_t* kernel, const int64_t* size, int64_t threads,
                       int64_t* block) {
  const int64_t* limits = target_of(kernel)->max_block;
  for (int axis = 0; axis < 3; axis++)
    block[axis] =
        INT64_C(1) << ws_log2_up((uint64_t)WS_MIN(least_extent(kernel, size, axis), limits[axis]));
  for (int turn = 0; turn < 4; turn++) {
    const int axis = turn % 3;
    const int64_t most = turn || kernel->module->device->backend->is_host ? limits[axis] : WARP;
    while (block[axis] < size[axis] && 2 * block[axis] <= most && 2 * volume(block) <= threads)
      block[axis] *= 2;
  }
  for (int axis = 0; axis < 3; axis++) block[axis] = WS_MIN(block[axis], size[axis]);
}

// The best block of at most that many threads that divides the size: whole warps if it can have
// them, then a power of two, then the most threads, then the longest rows.
static bool search_block(const ws_kernel_t* kernel, const int64_t* size, int64_t threads,
                         int64_t* block) {
  int64_t divisors[3][MAX_DIVISORS], best = 0;
  int counts[3] = {0};
  for (int axis = 0; axis < 3; axis++) {
    const int64_t most = WS_MIN(WS_MIN(threads, size[axis]), target_of(kernel)->max_block[axis]);
    for (int64_t n = least_extent(kernel, size, axis); n <= most && counts[axis] < MAX_DIVISORS;
         n++)
      if (size[axis] % n == 0) divisors[axis][counts[axis]++] = n;
  }
  for (int x = 0; x < counts[0]; x++)
    for (int y = 0; y < counts[1] && divisors[0][x] * divisors[1][y] <= threads; y++)
      for (int z = 0; z < counts[2]; z++) {
        const int64_t tried[] = {divisors[0][x], divisors[1][y], divisors[2][z]};
        const int64_t count = volume(tried);
        if (count > threads) break;
        const int64_t score = count + (count % WARP ? 0 : count & (count - 1) ? 1 : 2) * threads;
        if (score < best) continue;
        best = score;
        memcpy(block, tried, sizeof tried);
      }
  return best;
}

static ws_status_t choose_block(ws_kernel_t* kernel, const int64_t* size, bool must_divide,
                                int64_t* block) {
  const ws_function_t* function = &kernel->entry->function;
  if (function->required_block[0]) {
    memcpy(block, function->required_block, sizeof function->required_block);
    return WS_OK;
  }
  // A block that divides the size needs no guard, and so no second compile.
  const int64_t threads = WS_MIN(GOOD_THREADS, function->max_threads);
  grow_block(kernel, size, threads, block);
  if (divides(block, size)) return WS_OK;
  grow_block(kernel, size, threads / 2, block);
  if (divides(block, size) && threads >= 4 * (int64_t)WARP) return WS_OK;
  if (!must_divide) WS_TRY(ws_kernel_cooperates(kernel, &must_divide));
  if (!must_divide)
    grow_block(kernel, size, threads, block);
  else if (!search_block(kernel, size, threads, block) &&
           !search_block(kernel, size, function->max_threads, block))
    return WS_REFUSE_LAUNCH(kernel, "no block divides the size %s into a grid within the limit, %s",
                            ws_tuple_text(3, size).text,
                            ws_tuple_text(3, target_of(kernel)->max_grid).text);
  return WS_OK;
}

static ws_status_t check_block(const ws_kernel_t* kernel, const int64_t* block) {
  const ws_function_t* function = &kernel->entry->function;
  const int64_t* limits = target_of(kernel)->max_block;
  for (int axis = 0; axis < 3; axis++) {
    if (block[axis] < 1 || block[axis] > limits[axis])
      return WS_REFUSE_LAUNCH(
          kernel, "the block has %" PRId64 " threads along %c; the limit is 1 to %" PRId64,
          block[axis], "xyz"[axis], limits[axis]);
    if (function->required_block[0] && block[axis] != function->required_block[axis])
      return WS_REFUSE_LAUNCH(kernel, "its declaration requires the block %s",
                              ws_tuple_text(3, function->required_block).text);
  }
  if (volume(block) <= function->max_threads) return WS_OK;
  return WS_REFUSE_LAUNCH(
      kernel, "the block has %" PRId64 " threads; the limit for this kernel is %" PRId64,
      volume(block), function->max_threads);
}

static ws_status_t check_grid(const ws_kernel_t* kernel, const int64_t* grid) {
  const int64_t* limits = target_of(kernel)->max_grid;
  for (int axis = 0; axis < 3; axis++)
    if (grid[axis] < 0 || grid[axis] > limits[axis])
      return WS_REFUSE_LAUNCH(
          kernel, "the grid has %" PRId64 " blocks along %c; the limit is 0 to %" PRId64,
          grid[axis], "xyz"[axis], limits[axis]);
  int64_t blocks;
  if (!__builtin_mul_overflow(grid[0] * grid[1], grid[2], &blocks)) return WS_OK;
  return WS_REFUSE_LAUNCH(kernel, "the grid %s has more than 2^63 blocks",
                          ws_tuple_text(3, grid).text);
}

static ws_status_t check_shared(const ws_kernel_t* kernel, int64_t shared, int64_t local_bytes) {
  if (shared && !ws_module_is_cuda(kernel->module))
    return WS_REFUSE_LAUNCH(kernel,
                            "OpenCL C has no dynamic shared memory; pass LocalMemory(%" PRId64
                            ") to a local pointer",
                            shared);
  const int64_t limit = target_of(kernel)->max_shared, dynamic = shared + local_bytes,
                declared = kernel->entry->function.static_shared;
  if (dynamic >= 0 && dynamic <= limit - declared) return WS_OK;
  return WS_REFUSE_LAUNCH(kernel,
                          "%" PRId64 " bytes of shared memory, beside the %" PRId64
                          " that it declares, do not fit; the limit is %" PRId64,
                          dynamic, declared, limit);
}

static void read_extents(const int64_t* given, int64_t* extents) {
  for (int axis = 0; axis < 3; axis++) extents[axis] = axis && !given[axis] ? 1 : given[axis];
}

static bool is_given(const int64_t* extents) { return extents[0] | extents[1] | extents[2]; }

static ws_status_t read_size(const ws_kernel_t* kernel, const int64_t* given, int64_t* size) {
  read_extents(given, size);
  if (size[0] >= 0 && size[1] > 0 && size[2] > 0) return WS_OK;
  return WS_REFUSE_LAUNCH(kernel, "the size %s is negative", ws_tuple_text(3, size).text);
}

static ws_status_t cover_size(ws_launch_t* launch, const ws_launch_desc_t* desc) {
  ws_kernel_t* kernel = launch->kernel;
  int64_t size[3], *grid = launch->geometry.grid, *block = launch->geometry.block;
  if (is_given(desc->grid))
    return WS_REFUSE_LAUNCH(kernel, "%s", "a launch takes a size or a grid, not both");
  WS_TRY(read_size(kernel, desc->size, size));
  if (!size[0]) return WS_OK;
  if (!is_given(desc->block)) WS_TRY(choose_block(kernel, size, desc->is_lenient, block));
  WS_TRY(check_block(kernel, block));
  for (int axis = 0; axis < 3; axis++) {
    grid[axis] = ws_divide_up(size[axis], WS_MAX(block[axis], 1));
    launch->tail[axis] = (uint32_t)(size[axis] - (grid[axis] - 1) * block[axis]);
    launch->has_surplus |= launch->tail[axis] != block[axis];
  }
  if (launch->has_surplus && desc->is_lenient)
    return WS_REFUSE_LAUNCH(kernel, "the block %s does not divide the size %s",
                            ws_tuple_text(3, block).text, ws_tuple_text(3, size).text);
  bool cooperates = false;
  if (launch->has_surplus) WS_TRY(ws_kernel_cooperates(kernel, &cooperates));
  if (!cooperates) return WS_OK;
  return WS_REFUSE_LAUNCH(
      kernel,
      "the block %s does not divide the size %s, and %s; choose a block that does, leave it out, "
      "or pass a grid and test the index in the kernel",
      ws_tuple_text(3, block).text, ws_tuple_text(3, size).text,
      ws_module_is_binary(kernel->module) ? "a binary cannot be given a guard"
                                          : "its barriers or warp operations need whole blocks");
}

ws_status_t ws_launch_shape(ws_launch_t* launch, const ws_launch_desc_t* desc) {
  const ws_kernel_t* kernel = launch->kernel;
  ws_geometry_t* geometry = &launch->geometry;
  *geometry = (ws_geometry_t){.shared = desc->shared};
  read_extents(desc->grid, geometry->grid);
  read_extents(desc->block, geometry->block);
  launch->has_surplus = false;
  launch->tail[3] = 0;
  for (int axis = 0; axis < 3; axis++) {
    launch->tail[axis] = (uint32_t)geometry->block[axis];
    if (desc->grid[axis] | desc->block[axis] | desc->size[axis]) geometry->last_axis = axis;
  }
  if (is_given(desc->offset)) {
    if (ws_module_is_cuda(kernel->module) ||
        (desc->offset[0] | desc->offset[1] | desc->offset[2]) < 0)
      return WS_REFUSE_LAUNCH(kernel, "the offset %s needs OpenCL C, and cannot be negative",
                              ws_tuple_text(3, desc->offset).text);
    memcpy(geometry->offset, desc->offset, sizeof desc->offset);
  }
  const bool has_grid = !is_given(desc->size) && (is_given(desc->grid) || is_given(desc->block));
  WS_TRY(has_grid ? check_block(kernel, geometry->block) : cover_size(launch, desc));
  WS_TRY(check_grid(kernel, geometry->grid));
  return check_shared(kernel, desc->shared, launch->local_bytes);
}

ws_status_t ws_kernel_block_for(ws_kernel_t* kernel, const int64_t* size, int64_t* out_block) {
  WS_REQUIRE(kernel && size && out_block);
  int64_t extents[3];
  WS_TRY(read_size(kernel, size, extents));
  extents[0] = WS_MAX(extents[0], 1);
  return choose_block(kernel, extents, false, out_block);
}

ws_status_t ws_kernel_occupancy(const ws_kernel_t* kernel, const ws_launch_desc_t* desc,
                                ws_occupancy_t* out_occupancy) {
  WS_REQUIRE(kernel);
  ws_launch_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  int64_t block[3];
  read_extents(given.block, block);
  WS_TRY(check_block(kernel, block));
  WS_TRY(check_shared(kernel, given.shared, 0));
  ws_device_t* device = kernel->module->device;
  WS_TRY(ws_device_open(device));
  ws_occupancy_t found = {sizeof found, -1, -1};
  if (device->backend->code->occupancy)
    WS_TRY(ws_device_result(device, device->backend->code->occupancy(
                                        device->target, &kernel->entry->function, volume(block),
                                        given.shared, &found.blocks, &found.fraction)));
  return ws_desc_write(&found, sizeof found, out_occupancy);
}
