// Kernels are written against glibc. These are the functions that other C libraries lack.
#include "base/os/loader/imports.h"

#include <math.h>
#include <string.h>

#include "base/os/platform.h"
#include "base/os/system.h"

// Windows has the Bessel functions under an underscore.
#define BESSEL(name) WS_PER_SYSTEM(name, _##name, name)

static double power_of_ten(double x) { return pow(10, x); }
static float power_of_ten_f(float x) { return (float)pow(10, x); }
static void sine_cosine(double x, double* sine, double* cosine) {
  const volatile double again = x;  // or the compiler would call sincos
  *sine = sin(x), *cosine = cos(again);
}
static void sine_cosine_f(float x, float* sine, float* cosine) {
  const volatile float again = x;
  *sine = sinf(x), *cosine = cosf(again);
}
static float absolute_f(float x) { return fabsf(x); }
static float hypotenuse_f(float x, float y) { return (float)hypot((double)x, (double)y); }
static float split_f(float x, int* exponent) { return (float)frexp((double)x, exponent); }
static float scale_f(float x, int exponent) { return (float)ldexp(x, exponent); }
static float j0_f(float x) { return (float)BESSEL(j0)(x); }
static float j1_f(float x) { return (float)BESSEL(j1)(x); }
static float jn_f(int order, float x) { return (float)BESSEL(jn)(order, x); }
static float y0_f(float x) { return (float)BESSEL(y0)(x); }
static float y1_f(float x) { return (float)BESSEL(y1)(x); }
static float yn_f(int order, float x) { return (float)BESSEL(yn)(order, x); }

static int get_time(int clock, int64_t* out_time) {
  (void)clock;
  const double now = ws_clock_seconds();
  out_time[0] = (int64_t)now;
  out_time[1] = (int64_t)((now - floor(now)) * 1e9);
  return 0;
}

void* ws_import_among(const ws_import_t* table, const char* name) {
  while (table->name && strcmp(table->name, name) != 0) table++;
  return table->address;
}

void* ws_import_find(const char* name) {
  static const ws_import_t own[] = {{"exp10", power_of_ten},
                                    {"exp10f", power_of_ten_f},
                                    {"sincos", sine_cosine},
                                    {"sincosf", sine_cosine_f},
                                    {"fabsf", absolute_f},
                                    {"hypotf", hypotenuse_f},
                                    {"frexpf", split_f},
                                    {"ldexpf", scale_f},
                                    {"j0f", j0_f},
                                    {"j1f", j1_f},
                                    {"jnf", jn_f},
                                    {"y0f", y0_f},
                                    {"y1f", y1_f},
                                    {"ynf", yn_f},
                                    {"clock_gettime", get_time},
                                    {0}};
  void* address = ws_import_among(own, name);
  return address ? address : ws_import_from_system(name);
}
