// Turns a launch's untyped arguments into a typed call.

#define WS_EXPORT extern "C" __attribute__((visibility("default")))

// ws_unpack<A, B>::ws_call(f, arguments) calls f(a, b).
template <class... Rest>
struct ws_unpack {
  template <class F, class... Done>
  __attribute__((always_inline)) static void ws_call(F f, void**, Done... done) {
    f(done...);
  }
};

template <class First, class... Rest>
struct ws_unpack<First, Rest...> {
  template <class F, class... Done>
  __attribute__((always_inline)) static void ws_call(F f, void** arguments, Done... done) {
    alignas(First) char value[sizeof(First)];  // the caller's bytes may be less aligned
    __builtin_memcpy(value, *arguments, sizeof value);
    ws_unpack<Rest...>::ws_call(f, arguments + 1, done..., *(First*)value);
  }
};
