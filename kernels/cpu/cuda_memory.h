// CUDA's atomics, fences, special loads and stores, and textures, for the CPU.

extern "C" void* memcpy(void*, const void*, size_t) noexcept;
extern "C" void* memset(void*, int, size_t) noexcept;
extern "C" void* malloc(size_t) noexcept;
extern "C" void free(void*) noexcept;
inline void* operator new(size_t size) { return malloc(size); }
inline void* operator new[](size_t size) { return malloc(size); }
inline void* operator new(size_t, void* place) noexcept { return place; }
inline void operator delete(void* block) noexcept { free(block); }
inline void operator delete[](void* block) noexcept { free(block); }
inline void operator delete(void* block, size_t) noexcept { free(block); }
inline void operator delete[](void* block, size_t) noexcept { free(block); }

template <class T>
struct ws_same {
  typedef T type;
};

// Blocks run on several threads, so atomics must really be atomic.
#ifdef WS_INSTRUMENTED
WS_QUIET void ws_begin_atomic(void* address, void* old, size_t size, int how) {
#ifdef WS_CHECK
  if ((size_t)address % size)
    ws_current->ws_misaligned(ws_current, ws_thread_number(), address, size, WS_CALLER);
  ws_ask(address, size, how, WS_CALLER);
#endif
  ws_current->ws_move(old, address, size);
}
template <class T>
WS_QUIET bool ws_try_atomic(T* address, T* old, T updated) {
  return ws_current->ws_exchange(address, old, &updated, sizeof updated);
}
WS_QUIET void __threadfence() {
  int word = 0;
  ws_try_atomic(&word, &word, 0);
}
#else
template <class T>
WS_INLINE void ws_begin_atomic(T* address, T* old, size_t, int) {
  __atomic_load(address, old, __ATOMIC_RELAXED);
}
template <class T>
WS_INLINE bool ws_try_atomic(T* address, T* old, T updated) {
  return __atomic_compare_exchange(address, old, &updated, true, __ATOMIC_ACQ_REL,
                                   __ATOMIC_ACQUIRE);
}
WS_INLINE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
#endif
WS_INLINE void __threadfence_system() { __threadfence(); }
WS_INLINE void __threadfence_block() { __asm__ volatile("" ::: "memory"); }

#define WS_ATOMIC_FORM(name, how, expression, ...)                   \
  template <class T>                                                 \
  WS_INLINE T name(T* address, __VA_ARGS__) {                        \
    T old;                                                           \
    ws_begin_atomic(address, &old, sizeof old, how);                 \
    while (!ws_try_atomic(address, &old, (T)(expression))) continue; \
    return old;                                                      \
  }
#define WS_ATOMIC_SCOPES(name, ...)         \
  WS_ATOMIC_FORM(name, __VA_ARGS__)         \
  WS_ATOMIC_FORM(name##_block, __VA_ARGS__) \
  WS_ATOMIC_FORM(name##_system, __VA_ARGS__)
#define WS_ATOMIC(name, expression) \
  WS_ATOMIC_SCOPES(name, WS_CPU_ATOMIC, expression, typename ws_same<T>::type value)
WS_ATOMIC(atomicAdd, old + value)
WS_ATOMIC(atomicSub, old - value)
WS_ATOMIC(atomicMin, value < old ? value : old)
WS_ATOMIC(atomicMax, value > old ? value : old)
WS_ATOMIC(atomicAnd, old& value)
WS_ATOMIC(atomicOr, old | value)
WS_ATOMIC(atomicXor, old ^ value)
WS_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
WS_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
WS_ATOMIC_SCOPES(atomicExch, WS_CPU_EXCHANGE, value, typename ws_same<T>::type value)
WS_ATOMIC_SCOPES(atomicCAS, WS_CPU_EXCHANGE, old == expected ? value : old,
                 typename ws_same<T>::type expected, typename ws_same<T>::type value)

#define WS_LOAD(name)                  \
  template <class T>                   \
  WS_INLINE T name(const T* address) { \
    return *address;                   \
  }
#define WS_STORE(name)                                               \
  template <class T>                                                 \
  WS_INLINE void name(T* address, typename ws_same<T>::type value) { \
    *address = value;                                                \
  }
// clang-format off
WS_LOAD(__ldg) WS_LOAD(__ldca) WS_LOAD(__ldcg) WS_LOAD(__ldcs) WS_LOAD(__ldlu) WS_LOAD(__ldcv)
WS_STORE(__stwb) WS_STORE(__stcg) WS_STORE(__stcs) WS_STORE(__stwt)

typedef unsigned long long cudaTextureObject_t;
// clang-format on

WS_QUIET uint4 ws_sample(cudaTextureObject_t texture, int ndim, float x, float y, float z) {
  uint4 channels;
  ws_current->ws_sample(texture, ndim, x, y, z, &channels.x);
  return channels;
}
WS_QUIET uint4 ws_fetch(cudaTextureObject_t texture, int index) {
  uint4 channels;
  ws_current->ws_fetch(texture, index, &channels.x);
  return channels;
}

// Each lane of a T takes the low bytes of a channel.
template <class T>
auto ws_lane_of(T* vector) -> decltype(vector->x);
template <class T, class... None>
T ws_lane_of(T*, None...);
template <class T>
WS_INLINE T ws_texel(uint4 channels) {
  constexpr size_t size = sizeof(ws_lane_of((T*)0));
  static_assert(size <= 4, "a texture's channels have up to 32 bits");
  T texel;
  for (size_t i = 0; i < sizeof(T) / size; i++)
    __builtin_memcpy((char*)&texel + i * size, &channels.x + i, size);
  return texel;
}

#define WS_TEXTURE(name, call, ...)                                         \
  template <class T>                                                        \
  WS_INLINE T name(cudaTextureObject_t texture, __VA_ARGS__) {              \
    return ws_texel<T>(call);                                               \
  }                                                                         \
  template <class T>                                                        \
  WS_INLINE void name(T* texel, cudaTextureObject_t texture, __VA_ARGS__) { \
    *texel = ws_texel<T>(call);                                             \
  }
WS_TEXTURE(tex1Dfetch, ws_fetch(texture, x), int x)
WS_TEXTURE(tex1D, ws_sample(texture, 1, x, 0, 0), float x)
WS_TEXTURE(tex2D, ws_sample(texture, 2, x, y, 0), float x, float y)
WS_TEXTURE(tex3D, ws_sample(texture, 3, x, y, z), float x, float y, float z)
