// An array of a reducer's items, runs or states on the CPU. Where there are several reducers, those
// of each lie together, so that they are stored and loaded as vectors.
#ifdef WS_MEMBERS
#define WS_DECLARE_MEMBER(n) decltype(T::a##n) a##n[count];
#define WS_PUT_MEMBER(n) a##n[i] = all.a##n;
#define WS_GET_MEMBER(n) all.a##n = a##n[i];
template <class T, int count>
struct ws_array_of {
  WS_MEMBERS(WS_DECLARE_MEMBER)
  void put(ws_i64 i, const T& all) { WS_MEMBERS(WS_PUT_MEMBER); }
  T get(ws_i64 i) const { WS_FOR_ALL(T, WS_GET_MEMBER); }
};
#else
template <class T, int count>
struct ws_array_of {
  T values[count];
  void put(ws_i64 i, const T& value) { values[i] = value; }
  T get(ws_i64 i) const { return values[i]; }
};
#endif
