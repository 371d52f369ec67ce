#include "ops/fft/block.h"

#include "runtime/device/device.h"

enum {
  HOST_VECTOR_BYTES = 32,
  HOST_LINE = 2048,           // points; the stack holds twice as many of half as many lines
  HOST_CACHED_LINE = 256,     // beyond which idle lanes crowd the nearest cache
  BANK_BYTES = 128,           // of shared memory's banks together
  DECLARED_BYTES = 47 << 10,  // what a kernel may declare, less the driver's share
  PLAIN_RADIX = 16,
  LONG_LINE = 8192,
  USUAL_THREADS = 128,
};

static int most_threads(const ws_device_t* device, bool is_large) {
  const int most = !device->backend->has_warps ? 256 : is_large ? 1024 : 512;
  return (int)WS_MIN(device->target->max_threads, most);
}

static int shared_places(const ws_device_t* device, const ws_dtype_t* dtype) {
  const int64_t bytes = device->target->max_shared - 1024;
  return (int)WS_MIN(bytes, device->backend->has_warps ? 160 << 10 : DECLARED_BYTES) / dtype->size;
}

int ws_fft_longest_line(const ws_device_t* device, const ws_dtype_t* dtype, bool is_across) {
  if (device->backend->is_host) return is_across ? HOST_LINE : 2 * HOST_LINE;
  const int lines = is_across ? WS_FFT_SECTOR_BYTES / dtype->size : 1;
  // A line's padding takes at most an eighth more, and its pitch the banks once.
  const int longest = (shared_places(device, dtype) / lines - BANK_BYTES / dtype->size) * 8 / 9;
  return WS_MAX(longest, 64);
}

// Threads write runs of `done` points, which padding makes follow each other through the banks.
ws_fft_padding_t ws_fft_padding(const ws_dtype_t* dtype, int length, int done, int radix,
                                int next) {
  const int banks = BANK_BYTES / dtype->size, period = done * radix;
  if (done == 1 && banks % radix == 0 && length / next % banks == 0)
    return (ws_fft_padding_t){banks, 1};
  const int pad = done == 1 ? radix % 2 == 0 : (done - period) & (banks - 1);
  return (ws_fft_padding_t){period, 8 * pad <= period || length <= 64 ? pad : 0};
}

// The team that leaves fewest threads idle, without holding far more than a butterfly's points.
static int choose_team(const ws_fft_factors_t* radices, int length, int most) {
  int best = 1;
  int64_t least = INT64_MAX;
  for (int choice = 0; choice < 2 * radices->count; choice++) {
    const int butterflies = length / radices->items[choice / 2];
    const int team =
        (int)ws_divide_up(butterflies, WS_MAX(ws_divide_up(butterflies, most), 1 + choice % 2));
    int64_t turns = 0, held = 0;
    for (int stage = 0; stage < radices->count; stage++) {
      const int radix = radices->items[stage];
      const int64_t points = radix * ws_divide_up(length / radix, team);
      turns += points * team;
      held = WS_MAX(held, points);
    }
    const int64_t cost = turns * (48 + WS_MAX(held, PLAIN_RADIX));
    if (cost < least) least = cost, best = team;
  }
  return best;
}

static ws_fft_factors_t choose_radices(const ws_device_t* device, const ws_dtype_t* dtype,
                                       int length) {
  if (device->backend->is_host) return ws_fft_radices(length, WS_FFT_HOST_RADICES);
  // One stage of 16 is slower than two, which fill sectors. A line that leaves room for few blocks
  // also leaves its threads registers to spare.
  const int most = length == PLAIN_RADIX                       ? PLAIN_RADIX / 2
                   : length > LONG_LINE && !dtype->has_float64 ? 2 * PLAIN_RADIX
                                                               : PLAIN_RADIX;
  return ws_fft_radices(length, (UINT64_C(2) << most) - 1);
}

ws_fft_pass_t ws_fft_design_pass(const ws_device_t* device, const ws_dtype_t* dtype, int length) {
  const ws_fft_factors_t radices = choose_radices(device, dtype, length);
  ws_fft_pass_t pass = {length, 1, .places = length};
  for (int stage = 0; stage < radices.count; stage++)
    pass.radices[stage] = (uint8_t)radices.items[stage];
  if (device->backend->is_host) return pass;
  pass.team = choose_team(&radices, length, most_threads(device, false));
  for (int stage = 0, done = 1; stage + 1 < radices.count; done *= radices.items[stage++]) {
    const ws_fft_padding_t padding =
        ws_fft_padding(dtype, length, done, radices.items[stage], radices.items[stage + 1]);
    pass.places = WS_MAX(pass.places, length + length / padding.period * padding.pad);
  }
  return pass;
}

// Lines that share a warp start in different banks.
static int pitch_for(int places, int banks, int apart) {
  const int cycle = apart & (apart - 1) ? banks : 2 * apart;
  return apart >= banks ? places : places + ((apart - places) & (cycle - 1));
}

// Side by side, lines must fill a sector, and two sectors are worth a large block.
static int count_lines_across(const ws_fft_lines_t* lines, int room, int most) {
  int count = 1;
  for (; 2 * count <= WS_MIN(room, most); count *= 2) {
    const int bytes = count * lines->element_bytes, threads = count * lines->team;
    const bool grows = bytes < WS_FFT_SECTOR_BYTES       ? true
                       : bytes < 2 * WS_FFT_SECTOR_BYTES ? 2 * threads <= most
                       : bytes < BANK_BYTES              ? threads <= USUAL_THREADS
                                                         : threads < USUAL_THREADS;
    if (!grows) break;
  }
  return count;
}

ws_fft_block_t ws_fft_design_block(const ws_device_t* device, const ws_dtype_t* dtype,
                                   const ws_fft_lines_t* lines) {
  const int places = lines->places;
  if (device->backend->is_host) {
    const int lanes = 2 * HOST_VECTOR_BYTES / dtype->size;
    const bool is_narrow = places > HOST_LINE || (lines->count == 1 && places > HOST_CACHED_LINE);
    return (ws_fft_block_t){lanes >> is_narrow, 1, HOST_LINE << is_narrow};
  }
  const int banks = BANK_BYTES / dtype->size;
  const int room = shared_places(device, dtype) / (places + banks);
  int team = lines->team;
  if (!lines->is_across) {
    // Arithmetic bounds a chain, and a thread with two butterflies loads some of their roots once.
    if (lines->is_chain && !dtype->has_float64 && team == 2 * USUAL_THREADS) team /= 2;
    return (ws_fft_block_t){WS_MAX(WS_MIN(room, USUAL_THREADS / team), 1), team,
                            pitch_for(places, banks, team)};
  }
  int most = most_threads(device, !dtype->has_float64);
  const int count = count_lines_across(lines, room, most);
  if (count * lines->element_bytes <= WS_FFT_SECTOR_BYTES) most = most_threads(device, false);
  team = (int)ws_divide_up(team, ws_divide_up(team, most / count));
  return (ws_fft_block_t){count, team, pitch_for(places, banks, WS_MAX(banks / count, 1))};
}
