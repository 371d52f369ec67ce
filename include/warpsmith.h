// Warpsmith: run-time compiled kernels and strided arrays on CUDA, OpenCL and the CPU.
//
// Conventions of the whole API:
// - A function that can fail returns ws_status_t; ws_last_error() then says why.
// - Results arrive in trailing out_ parameters, which are left untouched on failure.
// - A handle that a function hands out is the caller's to release. Releasing NULL does nothing.
// - Work is queued on the calling thread's current stream, and may finish after the call returns.
// - Every handle may be shared between threads.
#ifndef WARPSMITH_H
#define WARPSMITH_H

#include "warpsmith/address.h"
#include "warpsmith/array.h"
#include "warpsmith/base.h"
#include "warpsmith/cache.h"
#include "warpsmith/device.h"
#include "warpsmith/dlpack.h"
#include "warpsmith/dtype.h"
#include "warpsmith/einsum.h"
#include "warpsmith/elementwise.h"
#include "warpsmith/event.h"
#include "warpsmith/fft.h"
#include "warpsmith/fields.h"
#include "warpsmith/foreign.h"
#include "warpsmith/fuse.h"
#include "warpsmith/image.h"
#include "warpsmith/indexed.h"
#include "warpsmith/indexing.h"
#include "warpsmith/linalg.h"
#include "warpsmith/manipulate.h"
#include "warpsmith/matmul.h"
#include "warpsmith/module.h"
#include "warpsmith/native.h"
#include "warpsmith/npy.h"
#include "warpsmith/ops.h"
#include "warpsmith/random.h"
#include "warpsmith/record.h"
#include "warpsmith/reduce.h"
#include "warpsmith/scan.h"
#include "warpsmith/schedule.h"
#include "warpsmith/search.h"
#include "warpsmith/signal.h"
#include "warpsmith/sort.h"
#include "warpsmith/sparse.h"
#include "warpsmith/statistics.h"
#include "warpsmith/stream.h"
#include "warpsmith/texture.h"
#include "warpsmith/trace.h"
#include "warpsmith/transfer.h"
#include "warpsmith/value.h"

#endif
