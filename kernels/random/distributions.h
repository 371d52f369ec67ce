// From a block of Philox to a pack of results. The planner defines one of WS_UNIFORM, WS_NORMAL,
// WS_EXPONENTIAL, WS_INTEGERS and WS_POISSON, and WS_STANDARD: whether a uniform draw is from 0
// to 1.

#if WS_SIZE == 2
#define WS_DIGITS_f16 0x7ff000
#define WS_DIGITS_bf16 0x7f8000
#define WS_STORED(value) WS_PASTE(ws_f32_to_, WS_TAG)(value)
#define WS_ROUNDED(value) WS_PASTE(ws_round_, WS_TAG)(value)
#else
#define WS_STORED(value) (value)
#define WS_ROUNDED(value) (value)
#endif

// `block` belongs to `counter`. Whatever needs more bits takes the blocks that follow it.
WS_FUNCTION ws_pack_t ws_draw(const ws_job_t* job, ws_philox_t counter, ws_philox_t block,
                              const ws_pack_parameters_t* parameters) {
  const ws_u32 words[4] = {block.x, block.y, block.z, block.w};
  counter.y = 1;
  ws_random_t more = {job->key, counter, block, 0};
#if defined(WS_NORMAL) && WS_SIZE == 8
  double normals[2];
  ws_draw_normals_double(block, normals);
#elif defined(WS_NORMAL)
  float normals[4];
  ws_draw_normals(block.x, block.y, normals);
  ws_draw_normals(block.z, block.w, normals + 2);
#endif

  ws_pack_t pack;
  WS_UNROLL
  for (int i = 0; i < WS_COUNT; i++) {
    const WS_P first = parameters->first[i], second = parameters->second[i];
#if defined(WS_UNIFORM)
#if WS_SIZE == 8
    const double unit = ws_draw_uniform_double(words[2 * i], words[2 * i + 1]);
#elif WS_SIZE == 4
    const float unit = ws_draw_uniform(words[i]);
#else
    // The digits that the result holds follow the point of a float between 1 and 2, which spares
    // a slow conversion.
    const ws_u32 fraction =
        (i % 2 ? words[i / 2] >> 9 : words[i / 2] << 7) & WS_PASTE(WS_DIGITS_, WS_TAG);
    const float unit = WS_DRAW_CAST(float, (int)(fraction | 0x3f800000)) - 1;
#endif
#if WS_STANDARD
    pack.elements[i] = WS_STORED(unit);
#else
    // Rounding may reach the end that is excluded.
    const WS_P value = WS_ROUNDED(fma(unit, second - first, first));
    pack.elements[i] = WS_STORED(value < second ? value : first);
#endif
#elif defined(WS_NORMAL)
    pack.elements[i] = WS_STORED(fma(normals[i], second, first));
#elif defined(WS_EXPONENTIAL) && WS_SIZE == 8
    pack.elements[i] = first * ws_draw_exponential_double(words[2 * i], words[2 * i + 1]);
#elif defined(WS_EXPONENTIAL)
    pack.elements[i] = WS_STORED(first * ws_draw_exponential(words[i]));
#elif defined(WS_INTEGERS) && WS_SIZE == 8
    const ws_u64 bits = (ws_u64)words[2 * i + 1] << 32 | words[2 * i];
    pack.elements[i] = first + ws_draw_up_to64(bits, second - first - job->excluded, &more);
#elif defined(WS_INTEGERS)
    const ws_u32 last = (ws_u32)(second - first - job->excluded);
    pack.elements[i] = (WS_T)(first + ws_draw_up_to(words[i], last, &more));
#elif defined(WS_POISSON)
    more.ws_unused = 4;
    pack.elements[i] = (WS_T)ws_random_poisson(&more, first);
#endif
  }
  return pack;
}
