// Has the compiler say what a variable's type is, through the signature of a kernel that takes
// WS_DESCRIBE(variable): a pointer to its element, then for each axis a pointer to a struct of as
// many bytes as the axis is long, or to void. The first axis follows from the variable's size.
// clang-format off
template <class ws_t> struct ws_element { typedef ws_t ws_type; };
template <class ws_t, decltype(sizeof 0) ws_n> struct ws_element<ws_t[ws_n]> : ws_element<ws_t> {};
template <decltype(sizeof 0) ws_n> struct ws_bytes { char ws_content[ws_n]; };
template <class ws_t, int ws_axis> struct ws_extent { typedef void ws_type; };
template <class ws_t, decltype(sizeof 0) ws_n> struct ws_extent<ws_t[ws_n], 0> { typedef ws_bytes<ws_n> ws_type; };
template <class ws_t, decltype(sizeof 0) ws_n, int ws_axis> struct ws_extent<ws_t[ws_n], ws_axis> : ws_extent<ws_t, ws_axis - 1> {};

#define WS_AXIS(variable, axis) ws_extent<decltype(variable), axis>::ws_type*
#define WS_DESCRIBE(variable) ws_element<decltype(variable)>::ws_type*, WS_AXIS(variable, 0), \
  WS_AXIS(variable, 1), WS_AXIS(variable, 2), WS_AXIS(variable, 3), WS_AXIS(variable, 4), WS_AXIS(variable, 5)
// clang-format on
