// Random numbers from Philox4x32-10. A generator is a seed and a count of its draws: it has no
// memory on any device, and serves them all. Uniform numbers and integers have the same bits on
// every device. Threads may share a generator.
#ifndef WARPSMITH_RANDOM_H
#define WARPSMITH_RANDOM_H

#include "warpsmith/array.h"

typedef struct ws_generator_t ws_generator_t;

// A generator at position 0. It holds no device memory, and serves every device.
WS_STATUS_API ws_generator_create(uint64_t seed, ws_generator_t** out_generator);
// These add and drop a reference. The last release frees it.
WS_API void ws_generator_retain(ws_generator_t* generator);
WS_API void ws_generator_release(ws_generator_t* generator);

// These accessors need a valid generator.
WS_API uint64_t ws_generator_seed(const ws_generator_t* generator);
// Later draws use this seed, from the same position. Those already recorded keep theirs.
WS_API void ws_generator_set_seed(ws_generator_t* generator, uint64_t seed);
// How many draws it has made, of any size but 0. A replay counts those that it repeats.
WS_API uint64_t ws_generator_position(const ws_generator_t* generator);
// The position must be below 2^48.
WS_STATUS_API ws_generator_set_position(ws_generator_t* generator, uint64_t position);

// Each with its parameters and their defaults. New ones are appended: a value never changes.
typedef enum ws_distribution_t {
  WS_RANDOM_UNIFORM = 0,  // low = 0, high = 1; never gives high, unless it equals low
  WS_RANDOM_NORMAL,       // mean = 0, standard deviation = 1
  WS_RANDOM_EXPONENTIAL,  // mean = 1
  WS_RANDOM_INTEGERS,     // low, high; or only high, with low = 0
  WS_RANDOM_POISSON,      // mean = 1
} ws_distribution_t;

typedef struct ws_random_desc_t {
  size_t struct_size;
  ws_distribution_t distribution;
  // Numbers, or arrays that broadcast to the shape. Checking an array's values waits for the
  // device, and is left out while recording.
  size_t parameter_count;
  const ws_value_t* parameters;
  bool endpoint;            // integers may equal high
  ws_device_t* device;      // default: that of the parameters, else the current one
  const ws_dtype_t* dtype;  // default: float64, or int64 for integers and Poisson
  int ndim;
  const int64_t* shape;  // default: what the parameters broadcast to
} ws_random_desc_t;

// Draws a new row-major array.
WS_STATUS_API ws_random_draw(ws_generator_t* generator, const ws_random_desc_t* desc,
                             ws_array_t** out_array);
// Gives `destination` the values that a new array would have, whatever its strides. A device,
// dtype or shape in `desc` must be its own.
WS_STATUS_API ws_random_draw_into(ws_generator_t* generator, const ws_random_desc_t* desc,
                                  ws_array_t* destination);

// The int64 from 0 to count - 1, in a random order. A NULL device is the current one.
WS_STATUS_API ws_random_permutation(ws_generator_t* generator, ws_device_t* device, int64_t count,
                                    ws_array_t** out_array);
// A new array with the positions along `axis`, which may count from the end, in a random order.
WS_STATUS_API ws_random_permute(ws_generator_t* generator, ws_array_t* array, int64_t axis,
                                ws_array_t** out_array);

#endif
