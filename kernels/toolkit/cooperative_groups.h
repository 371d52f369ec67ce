// A stand-in for the toolkit's <cooperative_groups.h>: blocks, and tiles of up to a warp.
#ifndef WS_TOOLKIT_COOPERATIVE_GROUPS_H
#define WS_TOOLKIT_COOPERATIVE_GROUPS_H

// On the cpu, a wait carries the line of the user's call.
#ifdef WARPSMITH_CPU
#define WS_AND_SITE , WS_SITE
#define WS_AND_HERE , WS_HERE
#else
#define WS_SITE
#define WS_HERE
#define WS_AND_SITE
#define WS_AND_HERE
#endif

namespace cooperative_groups {

struct thread_block {
  static __device__ void sync(WS_SITE) { __syncthreads(WS_HERE); }
  static __device__ unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static __device__ unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static __device__ unsigned num_threads() { return size(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
};

// It cannot sync, since blocks do not all run at once.
struct grid_group {
  static __device__ unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __device__ unsigned long long size() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long num_threads() { return size(); }
};

#define WS_TILE_SHUFFLE(name)                                                \
  template <class ws_t>                                                      \
  static __device__ ws_t name(ws_t ws_value, unsigned ws_by WS_AND_SITE) {   \
    return __##name##_sync(ws_mask(), ws_value, ws_by, ws_size WS_AND_HERE); \
  }

template <unsigned ws_size, class ws_parent = void>
struct thread_block_tile {
  static_assert(ws_size && ws_size <= 32 && !(ws_size & (ws_size - 1)),
                "a tile has 1, 2, 4, 8, 16 or 32 threads");
  static __device__ unsigned ws_first() { return thread_block::thread_rank() % 32 - thread_rank(); }
  static __device__ unsigned ws_mask() { return ~0u >> (32 - ws_size) << ws_first(); }

  static __device__ constexpr unsigned size() { return ws_size; }
  static __device__ constexpr unsigned num_threads() { return ws_size; }
  static __device__ unsigned thread_rank() { return thread_block::thread_rank() % ws_size; }
  static __device__ unsigned meta_group_rank() { return thread_block::thread_rank() / ws_size; }
  static __device__ unsigned meta_group_size() {
    return (thread_block::size() + ws_size - 1) / ws_size;
  }
  static __device__ void sync(WS_SITE) { __syncwarp(ws_mask() WS_AND_HERE); }
  static __device__ unsigned ballot(int ws_vote WS_AND_SITE) {
    return __ballot_sync(ws_mask(), ws_vote WS_AND_HERE) >> ws_first();
  }
  static __device__ int any(int ws_vote WS_AND_SITE) { return ballot(ws_vote WS_AND_HERE) != 0; }
  static __device__ int all(int ws_vote WS_AND_SITE) { return !ballot(!ws_vote WS_AND_HERE); }
  WS_TILE_SHUFFLE(shfl)
  WS_TILE_SHUFFLE(shfl_up)
  WS_TILE_SHUFFLE(shfl_down)
  WS_TILE_SHUFFLE(shfl_xor)
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }

template <unsigned ws_size>
__device__ thread_block_tile<ws_size> tiled_partition(const thread_block&) {
  return {};
}

template <class ws_group>
__device__ void sync(const ws_group& ws_members WS_AND_SITE) {
  ws_members.sync(WS_HERE);
}

}  // namespace cooperative_groups

#endif
