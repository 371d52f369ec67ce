// The functions that -fsanitize=thread and -fsanitize=alignment call. No sanitizer's library is
// linked. Beside check mode, they serve kernels that count on a warp's lanes running in step.

#define WS_HOOK extern "C" WS_UNSEEN __attribute__((used, weak, visibility("hidden")))
#define WS_CALLER __builtin_return_address(0)
#define WS_IS_ON_STACK(address) ((size_t)(address) - (size_t)__builtin_frame_address(0) < 1 << 20)

#ifdef WS_CHECK
extern "C" {
__attribute__((visibility("default"))) ws_cpu_range_t ws_ranges[WS_CPU_RANGES];
extern __thread char ws_dynamic_shared[];
}

WS_QUIET void ws_ask(const volatile void* address, size_t size, int how, const void* caller) {
#ifdef __clang__  // which does not pass over a thread's constants
  const uint3* const indices[] = {&ws_threadIdx, &ws_blockIdx, &ws_blockDim, &ws_gridDim};
  for (const uint3* index : indices)
    if ((size_t)address - (size_t)index < sizeof *index) return;
#endif
  ws_current->ws_access(ws_current, ws_thread_number(), (const void*)address, size, how, caller);
}

#define WS_TOUCH(address, size, how)                                                              \
  do {                                                                                            \
    const ws_cpu_range_t* range = ws_ranges;                                                      \
    const size_t start = (size_t)(address);                                                       \
    while (range->ws_end && (start < range->ws_start || start + (size) > range->ws_end)) range++; \
    if (!range->ws_end && !WS_IS_ON_STACK(address)) ws_ask(address, size, how, WS_CALLER);        \
  } while (0)

struct ws_mismatch_t {
  const char* file;
  unsigned line, column;
  const void* type;
  unsigned char log_alignment, use;
};
WS_HOOK void __ubsan_handle_type_mismatch_v1(void* data, void* address) {
  const ws_mismatch_t* mismatch = (const ws_mismatch_t*)data;
  if (address)
    ws_current->ws_misaligned(ws_current, ws_thread_number(), address,
                              size_t(1) << mismatch->log_alignment, WS_CALLER);
}

// See src/backend/cpu/copies.h.
WS_HOOK void ws_check_alignment(const void* address, size_t alignment) {
  if ((size_t)address % alignment)
    ws_current->ws_misaligned(ws_current, ws_thread_number(), address, alignment, WS_CALLER);
}

WS_HOOK void* memmove(void* to, const void* from, size_t size) noexcept {
  if (size) WS_TOUCH(from, size, WS_CPU_READ);
  if (size) WS_TOUCH(to, size, WS_CPU_WRITE);
  return ws_current->ws_move(to, from, size);
}
extern "C" void* memcpy(void*, const void*, size_t) noexcept
    __attribute__((weak, alias("memmove"), visibility("hidden")));
WS_HOOK void* memset(void* to, int byte, size_t size) noexcept {
  if (size) WS_TOUCH(to, size, WS_CPU_WRITE);
  return ws_current->ws_set(to, byte, size);
}

extern "C" int vprintf(const char*, __builtin_va_list);
WS_HOOK int printf(const char* format, ...) {
  __builtin_va_list values;
  __builtin_va_start(values, format);
  const int length = ws_current->ws_is_silent ? 0 : vprintf(format, values);
  __builtin_va_end(values);
  return length;
}
#else
#define WS_TOUCH(address, size, how) ((void)0)
#endif

// Lanes take turns at each volatile access, and those furthest back in the code go first.
#define WS_STEP(address)                   \
  if (!WS_IS_ON_STACK(address))            \
  ws_wait(WS_CPU_WAIT_STEP, 0, 0, nullptr, \
          int((const char*)WS_CALLER - (const char*)ws_code_origin))
WS_QUIET void ws_code_origin() {}

#define WS_ACCESS_HOOKS(verb, how, size)                                            \
  WS_HOOK void __tsan_##verb##size(void* address) { WS_TOUCH(address, size, how); } \
  extern "C" void __tsan_unaligned_##verb##size(void*)                              \
      __attribute__((weak, alias("__tsan_" #verb #size), visibility("hidden")));    \
  WS_HOOK void __tsan_volatile_##verb##size(void* address) {                        \
    WS_STEP(address);                                                               \
    WS_TOUCH(address, size, how);                                                   \
  }
#define WS_ALL_ACCESS_HOOKS(verb, how)                                     \
  WS_ACCESS_HOOKS(verb, how, 1)                                            \
  WS_ACCESS_HOOKS(verb, how, 2)                                            \
  WS_ACCESS_HOOKS(verb, how, 4)                                            \
  WS_ACCESS_HOOKS(verb, how, 8)                                            \
  WS_ACCESS_HOOKS(verb, how, 16)                                           \
  WS_HOOK void __tsan_##verb##_range(void* address, __INT64_TYPE__ size) { \
    WS_TOUCH(address, size, how);                                          \
  }
WS_ALL_ACCESS_HOOKS(read, WS_CPU_READ)
WS_ALL_ACCESS_HOOKS(write, WS_CPU_WRITE)

extern "C" void* memmove(void*, const void*, size_t) noexcept;
extern "C" void* memset(void*, int, size_t) noexcept;
#if defined(__clang__) && defined(WS_CHECK)  // aliases, so that their caller is the kernel
#define WS_SAME_AS(name) noexcept __attribute__((weak, alias(name), visibility("hidden")))
extern "C" void* __tsan_memcpy(void*, const void*, size_t) WS_SAME_AS("memmove");
extern "C" void* __tsan_memmove(void*, const void*, size_t) WS_SAME_AS("memmove");
extern "C" void* __tsan_memset(void*, int, size_t) WS_SAME_AS("memset");
#elif defined(__clang__)
WS_HOOK void* __tsan_memcpy(void* to, const void* from, size_t size) {
  return memmove(to, from, size);
}
WS_HOOK void* __tsan_memmove(void* to, const void* from, size_t size) {
  return memmove(to, from, size);
}
WS_HOOK void* __tsan_memset(void* to, int byte, size_t size) { return memset(to, byte, size); }
#endif
WS_HOOK void __tsan_init() {}
WS_HOOK void __tsan_vptr_update(void*, void*) {}
WS_HOOK void __tsan_vptr_read(void*) {}
