// Jacobi's method for a Hermitian matrix. A lane has a row of it and of the vectors, and apart from
// those its element of the diagonal.
//
// A column lies in the register of its seat, so that every round uses the same registers.

#define WS_SEATS (WS_LAST + 1)
// The largest element is scaled to this, so that the squares of all that count are normal numbers.
#define WS_LARGE ((WS_R)0x1p40f)

typedef struct {
  WS_T sine;
  WS_R less;  // the cosine's distance from one
} ws_turn_t;

WS_FUNCTION bool ws_counts(WS_T corner, WS_R first, WS_R second, WS_R tolerance) {
  const WS_R least = WS_NEGLIGIBLE * WS_LARGE;
  return ws_square(corner) > fmax(fabs(first * tolerance * (second * tolerance)), least * least);
}

WS_FUNCTION void ws_turn_columns(WS_T* row, const ws_turn_t* turns) {
  WS_T next[WS_SEATS];
  WS_FOR(s, 0, WS_SEATS / 2) {
    const WS_T x = row[s], y = row[WS_LAST - s];
    next[s] = ws_turned(x, turns[s].less, ws_minus(ws_conj(turns[s].sine)), y);
    next[WS_LAST - s] = ws_turned(y, turns[s].less, turns[s].sine, x);
  }
  WS_FOR(s, 0, WS_SEATS) row[s] = next[s == WS_LAST ? s : (s + 1) % WS_LAST];
}

// Returns whether the lane's row turned.
WS_FUNCTION bool ws_play_round(const ws_team_t* team, int round, WS_R tolerance, WS_R* diagonal,
                               WS_T* row, WS_T* vectors) {
  const int own = team->lane, seat = ws_seated(own, WS_LAST - round), facing = WS_LAST - seat;
  const int partner = own > WS_LAST ? own : ws_seated(facing, round);
  WS_T corner = ws_number(0, 0);
  WS_FOR(s, 0, WS_SEATS) if (s == facing) corner = row[s];
  // Both lanes take the mean of their two corners, and so find the same rotation.
  const WS_T mirrored = ws_from(team, corner, partner);
  corner = ws_number((ws_real(corner) + ws_real(mirrored)) / 2,
                     (ws_imag(corner) - ws_imag(mirrored)) / 2);
  const WS_R other = ws_real_from(team, *diagonal, partner), gap = (other - *diagonal) / 2;
  const bool turns = ws_counts(corner, *diagonal, other, tolerance);

  const WS_R square = ws_square(corner), shrink = rsqrt(turns ? WS_FMA(gap, gap, square) : 1) / 2;
  const WS_R cosine_squared = WS_FMA(fabs(gap), shrink, (WS_R)0.5f), secant = rsqrt(cosine_squared);
  const WS_R ratio =
      !turns ? 0 : (gap > 0 || (gap == 0 && seat < facing) ? 1 : -1) * shrink * secant;
  const WS_T sine = ws_scale(corner, ratio);
  const WS_R part = rsqrt(WS_FMA(cosine_squared, secant, (WS_R)1));
  const WS_R less = -ws_square(sine) * part * part;
  *diagonal -= square * ratio * secant;

  ws_turn_t all[WS_SEATS / 2];
  WS_FOR(s, 0, WS_SEATS / 2) {
    all[s].sine = ws_from(team, sine, ws_seated(s, round));
    all[s].less = ws_real_from(team, less, ws_seated(s, round));
  }
  // What lies in the diagonal's seat only ever reaches the corner, which is cleared.
  WS_FOR(s, 0, WS_SEATS)
  row[s] = ws_turned(row[s], less, ws_minus(sine), ws_from(team, row[s], partner));
  ws_turn_columns(row, all);
  const int cleared = turns ? ws_seated(facing, WS_LAST - 1) : -1;
  WS_FOR(s, 0, WS_SEATS) if (s == cleared) row[s] = ws_number(0, 0);
  if (WS_OPTIONS & WS_VECTORS) ws_turn_columns(vectors, all);
  return turns;
}

// Returns whether it converged.
WS_FUNCTION bool ws_sweep(const ws_team_t* team, WS_R* diagonal, WS_T* row, WS_T* vectors) {
  WS_NO_UNROLL
  for (int sweep = 0; sweep < WS_MAX_SWEEPS; sweep++) {
    const WS_R tolerance = ws_tolerance(sweep, WS_N, true);
    bool has_turned = false, has_more = false;
    WS_NO_UNROLL
    for (int round = 0; round < WS_LAST; round++)
      has_turned |= ws_play_round(team, round, tolerance, diagonal, row, vectors);
    WS_FOR(j, 0, WS_N) {
      const WS_R other = ws_real_from(team, *diagonal, j);
      has_more |= j != team->lane && ws_counts(row[j], *diagonal, other, tolerance / 2);
    }
    // Neither test ends a matrix's sweeps early, so its result does not depend on its neighbours.
    if (!ws_anywhere(team, has_turned) || !ws_anywhere(team, has_more)) return true;
  }
  return false;
}

WS_FUNCTION void ws_eigh(const ws_team_t* team) {
  const int own = team->lane, line = ws_own_row(team);
  WS_T row[WS_SEATS], vectors[WS_SEATS];
  ws_hold_source(team);
  WS_R diagonal = own < WS_N ? ws_real(WS_HELD(team, line, line)) : 0;
  WS_R largest = fmin(fabs(diagonal), (WS_R)INFINITY);
  bool is_finite = largest < INFINITY;
  WS_FOR(j, 0, WS_SEATS) {
    vectors[j] = ws_number(j == own ? 1 : 0, 0);
    row[j] = ws_number(0, 0);
    if (j < WS_N && own < WS_N && j != own)
      row[j] = j < own ? WS_HELD(team, own, j) : ws_conj(WS_HELD(team, j, own));
    largest = ws_larger(largest, ws_size(row[j]));
    is_finite &= ws_is_finite(row[j]);
  }
  const WS_R units = ws_unit_near(ws_largest(team, largest)), scale = 1 / units;
  WS_FOR(j, 0, WS_SEATS) row[j] = ws_scale(ws_scale(row[j], scale), WS_LARGE);
  diagonal = diagonal * scale * WS_LARGE;
  const bool has_failed = ws_anywhere(team, !is_finite) || !ws_sweep(team, &diagonal, row, vectors);
  ws_fail(team, has_failed);
  if (has_failed) return;

  const int rank = ws_rank(team, diagonal);
  if (ws_has_row(team)) ((WS_GLOBAL WS_R*)team->vector)[rank] = diagonal * (1 / WS_LARGE) * units;
  if (!(WS_OPTIONS & WS_VECTORS)) return;
  WS_SYNC();
  WS_FOR(j, 0, WS_N) {
    const int place = (int)ws_real_from(team, (WS_R)rank, j);
    if (own < WS_N) WS_HELD(team, own, place) = vectors[j];
  }
  ws_store_held(team, team->a);
}
