// Runs a CUDA kernel's blocks on the CPU. This follows the user's source, whose macros may have
// any name that does not start with ws_.

#ifdef WS_INSTRUMENTED
#define WS_LOOP WS_QUIET
#else
#define WS_LOOP static __attribute__((flatten))
#endif

// The caller's bytes may be less aligned.
template <class ws_t>
WS_QUIET ws_t ws_argument(ws_cpu_run_t* ws_run, int ws_index) {
  alignas(ws_t) char ws_value[sizeof(ws_t)];
  ws_run->ws_move(ws_value, ws_run->ws_launch.ws_arguments[ws_index], sizeof ws_value);
  return *(ws_t*)ws_value;
}

template <auto ws_kernel, class... ws_t>
struct ws_runner {
  // The block's other threads, once one has waited. Their arguments lie in that one's frame.
  template <class ws_call_t>
  WS_QUIET void ws_thread(const void* ws_call, unsigned ws_x, unsigned ws_y, unsigned ws_z) {
    ws_threadIdx = {ws_x, ws_y, ws_z};
    (*(const ws_call_t*)ws_call)();
  }

  // Threads run one after another, as a plain loop, until one waits. The loop counts threads from
  // the start of the grid's row, in an int, so that the compiler sees the usual index advance by 1.
  WS_LOOP void ws_blocks(ws_cpu_run_t* ws_run, __INT64_TYPE__ ws_first, __INT64_TYPE__ ws_last,
                         ws_t... ws_arguments) {
    const ws_cpu_launch_t* ws_launch = &ws_run->ws_launch;
    const uint3 ws_grid = {ws_launch->ws_grid[0], ws_launch->ws_grid[1], ws_launch->ws_grid[2]};
    const uint3 ws_block = {ws_launch->ws_block[0], ws_launch->ws_block[1], ws_launch->ws_block[2]};
    const uint3 ws_tail = {ws_run->ws_tail[0], ws_run->ws_tail[1], ws_run->ws_tail[2]};
    uint3 ws_at = {unsigned(ws_first % ws_grid.x), unsigned(ws_first / ws_grid.x % ws_grid.y),
                   unsigned(ws_first / ws_grid.x / ws_grid.y)};
    const auto ws_call = [=]() WS_UNSEEN { ws_kernel(ws_arguments...); };
    ws_run->ws_call = &ws_call;
    ws_run->ws_run_thread = ws_thread<decltype(ws_call)>;
    for (__INT64_TYPE__ ws_number = ws_first; ws_number < ws_last; ws_number++) {
      const uint3 ws_extent = {ws_at.x + 1 == ws_grid.x ? ws_tail.x : ws_block.x,
                               ws_at.y + 1 == ws_grid.y ? ws_tail.y : ws_block.y,
                               ws_at.z + 1 == ws_grid.z ? ws_tail.z : ws_block.z};
      ws_run->ws_block_number = ws_number;
      const auto ws_enter = [&]()
                                WS_UNSEEN {  // also after a call, or the compiler would doubt them
                                  ws_gridDim = ws_grid;
                                  ws_blockDim = ws_block;
                                  ws_blockIdx = ws_at;
                                  ws_has_waited = false;
                                };
      ws_enter();
      const int ws_start = int(ws_at.x * ws_block.x);
      if (ws_start < 0 || ws_start > __INT_MAX__ - 1024 || ws_extent.x > 1024) goto ws_waited;
      for (unsigned ws_z = 0; ws_z < ws_extent.z; ws_z++)
        for (unsigned ws_y = 0; ws_y < ws_extent.y; ws_y++) {
          // With the grid's first column apart, the loop need not test x > 0, which it cannot
          // split.
          if (!ws_start) {
            ws_run->ws_run_thread(&ws_call, 0, ws_y, ws_z);
            if (ws_has_waited) goto ws_waited;
          }
          ws_enter();
          const int ws_end = ws_start + int(ws_extent.x);
          for (int ws_x = ws_start + !ws_start; ws_x < ws_end; ws_x++) {
#ifdef __clang__  // GCC runs without the passes that use the hint, and would not vectorise past it
            if (ws_x < 1) __builtin_unreachable();
#endif
            ws_threadIdx = {unsigned(ws_x) - ws_at.x * ws_block.x, ws_y, ws_z};
            ws_kernel(ws_arguments...);
            if (ws_has_waited) goto ws_waited;
          }
        }
      goto ws_next;
    ws_waited:
      ws_run->ws_finish(ws_run);
    ws_next:
      if (++ws_at.x < ws_grid.x) continue;
      ws_at.x = 0;
      if (++ws_at.y == ws_grid.y) ws_at.y = 0, ws_at.z++;
    }
  }

  // Counts up the parameters' positions, then runs the blocks.
  template <int... ws_index>
  WS_QUIET void ws_entry(void* ws_launch, __INT64_TYPE__ ws_first, __INT64_TYPE__ ws_last) {
    if constexpr (sizeof...(ws_index) < sizeof...(ws_t)) {
      ws_entry<ws_index..., sizeof...(ws_index)>(ws_launch, ws_first, ws_last);
    } else {
      ws_current = (ws_cpu_run_t*)ws_launch;
#ifdef WS_CHECK
      ws_current->ws_shared = ws_dynamic_shared;
#endif
      ws_blocks(ws_current, ws_first, ws_last, ws_argument<ws_t>(ws_current, ws_index)...);
    }
  }
};

template <auto ws_kernel, class... ws_t>
constexpr ws_cpu_entry_t ws_entry_of(void (*)(ws_t...)) {
  return ws_runner<ws_kernel, ws_t...>::template ws_entry<>;
}
template <auto>
constexpr ws_cpu_entry_t ws_entry_of(const void*) {
  return nullptr;
}

#ifdef WS_LINKED
template <class ws_call_t>
static void ws_child_kernel(ws_call_t ws_call) {
  ws_call();
}
template <class ws_call_t>
static ws_cpu_entry_t ws_child_entry() {
  return ws_entry_of<ws_child_kernel<ws_call_t>>(ws_child_kernel<ws_call_t>);
}
#endif

// The length of a list of codes, then the list.
template <class>
struct ws_table;
template <ws_code_t... ws_items>
struct ws_table<ws_codes<ws_items...>> {
  static constexpr ws_code_t ws_content[] = {sizeof...(ws_items), ws_items...};
};

#define WS_CUDA_ENTRY(number, name, ...)                 \
  WS_EXPORT const ws_cpu_kernel_t ws_kernel_##number = { \
      ws_entry_of<__VA_ARGS__>(__VA_ARGS__), name,       \
      ws_table<ws_parameters<decltype(__VA_ARGS__)>::ws_list>::ws_content};
