// How leg WS_N gets its points from elements, and gives elements for its points.
//   WS_SOURCE, WS_RESULT   the forms
//   WS_BEFORE, WS_AFTER    whether a table multiplies the input, and the result
//   WS_PADS, WS_CUTS       whether it is given fewer elements than it takes, and makes too many
//   WS_LENGTH              its n, except on the host
//   WS_SIGN_n, WS_UNSCALED what it knows of its signs and its scale, or else 0
//   WS_STORES(X)           the operands that it writes
// The planner also writes the elementwise work, in which a real number is a point's real part:
//   ws_item_N(job, line, e, held)     element e of its input. `held` is for the leg before
//   ws_answer_N(job, line, e, value)  what is stored for element e of its result

#define WS_LEG (job->legs[WS_N])
#define WS_SIGN(n) (WS_R)(WS_SIGN_##n ? WS_SIGN_##n : WS_LEG.signs[n])
#define WS_TABLE(name, i) (line->tables[WS_N] + WS_LEG.name)[i]
#if WS_IS_HOST
#define WS_OWN_LENGTH WS_LEG.length
#else
#define WS_OWN_LENGTH WS_LENGTH
#endif
#define WS_IS_WANTED(e) (!WS_CUTS || (e) < WS_LEG.wanted)
// Bluestein's method has no elements in the second half of a line.
#define WS_IS_SPARE(has_chirp, i) ((has_chirp) && !WS_SPLIT && 2 * (i) >= WS_OWN_LENGTH)

// A GPU waits for each branch's loads in turn, so it reads something else in place of padding.
WS_FUNCTION ws_point_t WS_OWN(ws_padded_)(const ws_job_t* job, const ws_line_t* line, int e,
                                          ws_point_t held) {
  const bool is_given = !WS_PADS || e < WS_LEG.given;
  if (WS_IS_HOST && !is_given) return ws_point(0, 0);
  const ws_point_t item = WS_OWN(ws_item_)(job, line, is_given ? e : 0, held);
  return ws_point(is_given ? item.real : 0, is_given ? item.imag : 0);
}

// Point i of a line. `held` is the same point of the leg before, if that hands its points over.
WS_FUNCTION ws_point_t WS_OWN(ws_load_)(const ws_job_t* job, const ws_line_t* line, int i,
                                        ws_point_t held) {
  if (WS_IS_SPARE(WS_BEFORE, i)) return ws_point(0, 0);
  const int at = WS_SPLIT ? line->first_in + i * (int)job->spacing : i;
  const WS_R sign = WS_SIGN(0);
#if WS_SOURCE == WS_HALF
  const int points = WS_LEG.points;
  const bool is_mirrored = at > points / 2 && at < points;
  ws_point_t point = WS_OWN(ws_padded_)(job, line, is_mirrored ? points - at : at, held);
  point.imag = at == 0 || at == points - at ? 0 : point.imag * (is_mirrored ? -sign : sign);
#elif WS_SOURCE == WS_PAIRS
  ws_point_t point = ws_point(WS_OWN(ws_padded_)(job, line, 2 * at, held).real,
                              WS_OWN(ws_padded_)(job, line, 2 * at + 1, held).real);
#elif WS_SOURCE == WS_FOLDED
  ws_point_t point = WS_OWN(ws_padded_)(job, line, at, held);
  ws_point_t other =
      WS_OWN(ws_padded_)(job, line, (WS_SPLIT ? WS_LEG.points : WS_OWN_LENGTH) - at, held);
  point.imag = at ? point.imag * sign : 0;
  other.imag = at ? other.imag * sign : 0;
  point = ws_mix(point, other, WS_TABLE(halves, at), 1);
#else
  ws_point_t point = WS_OWN(ws_padded_)(job, line, at, held);
  point.imag = WS_SOURCE == WS_REAL ? 0 : point.imag * sign;
#endif
#if WS_BEFORE
  point = ws_times(point, WS_TABLE(before, at < WS_LEG.points ? at : 0));
#endif
  return point;
}

// Element e of the result, from the point that stands for it.
WS_FUNCTION ws_point_t WS_OWN(ws_finish_)(const ws_job_t* job, const ws_line_t* line, int e,
                                          ws_point_t point) {
  const WS_R scale = WS_UNSCALED ? 1 : WS_LEG.scale.value;
#if WS_AFTER
  point = ws_times(ws_point(point.real, point.imag * WS_SIGN(1)), WS_TABLE(after, e));
#endif
  if (WS_RESULT == WS_PAIRS && e & 1) point.real = point.imag;
  return ws_point(point.real * scale, point.imag * (scale * WS_SIGN(2)));
}

// The same from the points that the leg has left. Element e of a real signal's spectrum takes
// points e and N - e, modulo N, of the spectrum of its pairs.
WS_FUNCTION ws_point_t WS_OWN(ws_result_)(const ws_job_t* job, const ws_line_t* line, int e) {
#if WS_SOURCE == WS_PAIRS && !WS_IS_HOST  // which does that for all lanes at once
  const int opposite = WS_OWN_LENGTH - e;
  const ws_point_t point = ws_mix(ws_left(line, opposite ? e : 0), ws_left(line, e ? opposite : 0),
                                  WS_TABLE(halves, e), -1);
#else
  const ws_point_t point = ws_left(line, WS_RESULT == WS_PAIRS ? e >> 1 : e);
#endif
  return WS_OWN(ws_finish_)(job, line, e, point);
}

// Whether point i of a line is stored, and which element or pair it gives.
WS_FUNCTION bool WS_OWN(ws_aim_)(const ws_job_t* job, const ws_line_t* line, int i,
                                 ws_point_t* point, int* at) {
  const int done = job->done;
  *at = WS_SPLIT ? line->first_out + i * done : i;
#if WS_RESULT == WS_THINNED
  return line->within + i * done <= done * WS_OWN_LENGTH / 2;
#elif WS_RESULT == WS_HALF
  const bool is_mirrored = *at > WS_LEG.points / 2;
  *at = is_mirrored ? WS_LEG.points - *at : *at;
  point->imag = is_mirrored ? -point->imag : point->imag;
  return WS_IS_WANTED(*at) && (!is_mirrored || (line->within && 2 * line->within != done));
#else
  return !WS_IS_SPARE(WS_AFTER && WS_CUTS, i) && WS_IS_WANTED(*at << (WS_RESULT == WS_PAIRS));
#endif
}

#define WS_PUT(n) ws_put_##n(job, line, e, answer.a##n);
WS_FUNCTION void WS_OWN(ws_store_)(const ws_job_t* job, const ws_line_t* line, int e,
                                   WS_OWN(ws_answer_t_) answer){WS_STORES(WS_PUT)}
#define WS_PUT_PAIR(n) ws_put_pair_##n(job, line, i, even.a##n, odd.a##n);
WS_FUNCTION void WS_OWN(ws_store_pair_)(const ws_job_t* job, const ws_line_t* line, int i,
                                        WS_OWN(ws_answer_t_) even, WS_OWN(ws_answer_t_) odd) {
  WS_STORES(WS_PUT_PAIR)
}
