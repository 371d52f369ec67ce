// Runs a CUDA kernel's blocks on the CPU. This follows the user's source, whose macros may have
// any name that does not start with ws_.

template <auto ws_kernel, class... ws_t>
__attribute__((flatten)) void ws_run_blocks(void (*)(ws_t...), const ws_cpu_launch_t* ws_launch,
                                            long ws_first, long ws_last) {
  const dim3 ws_grid =
      gridDim = {ws_launch->ws_grid[0], ws_launch->ws_grid[1], ws_launch->ws_grid[2]};
  const dim3 ws_block =
      blockDim = {ws_launch->ws_block[0], ws_launch->ws_block[1], ws_launch->ws_block[2]};
  const auto ws_run = [=](ws_t... ws_arguments) {
    for (long ws_i = ws_first; ws_i < ws_last; ws_i++) {
      const long ws_row = ws_i / ws_grid.x;
      blockIdx = {unsigned(ws_i % ws_grid.x), unsigned(ws_row % ws_grid.y),
                  unsigned(ws_row / ws_grid.y)};
      for (unsigned ws_z = 0; ws_z < ws_block.z; ws_z++)
        for (unsigned ws_y = 0; ws_y < ws_block.y; ws_y++)
          for (unsigned ws_x = 0; ws_x < ws_block.x; ws_x++) {
            threadIdx = {ws_x, ws_y, ws_z};
            ws_kernel(ws_arguments...);
          }
    }
  };
  ws_unpack<ws_t...>::ws_call(ws_run, ws_launch->ws_arguments);
}

template <auto>
void ws_run_blocks(ws_no_kernel*, const ws_cpu_launch_t*, long, long) {}

// The length of a list of codes, then the list.
template <class>
struct ws_table;
template <ws_code_t... ws_items>
struct ws_table<ws_codes<ws_items...>> {
  static constexpr ws_code_t ws_content[] = {sizeof...(ws_items), ws_items...};
};

#define WS_CUDA_ENTRY(number, ...)                                                                 \
  WS_EXPORT const ws_code_t* const ws_signature_##number =                                         \
      ws_table<ws_parameters<decltype(__VA_ARGS__)>::ws_list>::ws_content;                         \
  WS_EXPORT void ws_entry_##number(void* ws_launch, long ws_first, long ws_last) {                 \
    ws_run_blocks<__VA_ARGS__>(__VA_ARGS__, (const ws_cpu_launch_t*)ws_launch, ws_first, ws_last); \
  }
