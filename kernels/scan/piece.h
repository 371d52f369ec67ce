// What a stretch of a scan hands on. A head is an item at which a line or a segment starts.

typedef struct {
  ws_state_t state;  // of the items from the last head on
  ws_u32 has_head;
} ws_piece_t;

WS_FUNCTION ws_piece_t ws_no_piece(void) {
  const ws_piece_t piece = {ws_identity(), 0};
  return piece;
}

// The state after a piece, given that before it.
WS_FUNCTION ws_state_t ws_carry(ws_state_t before, ws_piece_t piece) {
  return piece.has_head ? piece.state : ws_merge(before, piece.state);
}

WS_FUNCTION ws_piece_t ws_join(ws_piece_t earlier, ws_piece_t later) {
  const ws_piece_t piece = {ws_carry(earlier.state, later), earlier.has_head | later.has_head};
  return piece;
}
