// One kernel of a Fourier transform. kernels/fft/job.h explains the terms.
#ifndef WS_OPS_FFT_KERNEL_H
#define WS_OPS_FFT_KERNEL_H

#include "ops/fft/block.h"
#include "ops/fft/fft.h"

enum { WS_FFT_MAX_LEGS = 2 * WS_FFT_MAX_CHAIN, WS_FFT_NONE = -1 };

// The values are those of kernels/fft/job.h.
typedef enum ws_fft_form_t {
  WS_FFT_FORM_COMPLEX,
  WS_FFT_FORM_REAL,
  WS_FFT_FORM_HALF,
  WS_FFT_FORM_PAIRS,
  WS_FFT_FORM_FOLDED,
  WS_FFT_FORM_THINNED,
} ws_fft_form_t;

typedef struct ws_fft_leg_t {
  const ws_fft_plan_t* plan;
  int pass;
  // The transform of the graph that it starts, and that it ends. With WS_FFT_NONE, it takes its
  // points from the leg before or from a room, or gives them likewise.
  int starts, ends;
  ws_fft_form_t source, result;  // a whole line of which half is wanted counts as complex
  int64_t given, wanted;
  uint32_t before, after;  // where the tables that multiply start, or 0 for none
  float signs[3];
  double scale;
} ws_fft_leg_t;

// A job's operands, with the axis of its transforms apart from the rest.
typedef struct ws_fft_signals_t {
  const ws_fft_job_t* job;
  int input_count;  // of the operands
  int64_t strides[WS_MAX_OPERANDS];
  ws_loop_t batch;
} ws_fft_signals_t;

// A *room* holds whole signals of the plan's length between kernels. `from` and `to` are the rooms
// that the first and the last leg need, if any.
WS_MUST_CHECK ws_status_t ws_fft_launch(const ws_fft_signals_t* signals, int count,
                                        const ws_fft_leg_t* legs, ws_buffer_t* from,
                                        ws_buffer_t* to);

// ---- For source.c ----

typedef struct ws_fft_leg_kind_t {
  int8_t starts, ends;
  uint8_t source, result, has_before, has_after, pads, cuts;
  int8_t signs[3], is_unscaled;             // 0 leaves them to the arguments
  uint8_t radices[WS_FFT_MAX_FACTORS + 1];  // none on the host
} ws_fft_leg_kind_t;

typedef struct ws_fft_operand_kind_t {
  uint8_t is_dense, aligned;
} ws_fft_operand_kind_t;

// All that the source depends on besides the graph. It has no padding. Its operands are the graph's
// inputs if it has a graph, the room that is read, the graph's outputs, and the room that is
// written.
typedef struct ws_fft_kernel_kind_t {
  ws_fft_block_t block;
  uint16_t device;
  uint8_t is_double, rank, leg_count, transform_count, input_count, operand_count;
  uint8_t is_split, follows, reads_across, writes_across;
  uint8_t enters_together, leaves_together;  // see kernels/fft/short.cl
  uint8_t unused[2];
  ws_fft_leg_kind_t legs[WS_FFT_MAX_LEGS];
  ws_fft_operand_kind_t operands[WS_MAX_OPERANDS];
} ws_fft_kernel_kind_t;

typedef struct ws_fft_kernel_t {
  const ws_device_t* device;
  const ws_graph_t* graph;                    // NULL from one room to another
  const ws_dtype_t* dtypes[WS_MAX_OPERANDS];  // NULL for a room
  ws_fft_kernel_kind_t kind;
} ws_fft_kernel_t;

// Takes a ws_fft_kernel_t.
ws_status_t ws_fft_write_source(const void* context, ws_text_t* source);

#endif
