// Arrays to DLPack's tensors, and back.
#include "warpsmith/dlpack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array/basics/array.h"
#include "runtime/memory/foreign.h"

// ---- DLPack's binary interface ----

enum { MAJOR_VERSION = 1 };
enum { DEVICE_CPU = 1, DEVICE_CUDA = 2, DEVICE_PINNED = 3, DEVICE_OPENCL = 4, DEVICE_MANAGED = 13 };
enum { FLAG_READ_ONLY = 1, FLAG_IS_COPY = 2 };
enum { TYPE_BFLOAT = 4 };

static const uint8_t type_codes[WS_KIND_COMPLEX + 1] = {[WS_KIND_SIGNED] = 0,
                                                        [WS_KIND_UNSIGNED] = 1,
                                                        [WS_KIND_FLOAT] = 2,
                                                        [WS_KIND_COMPLEX] = 5,
                                                        [WS_KIND_BOOL] = 6};

typedef struct tensor_t {
  void* data;
  int32_t device_type, device_number;
  int32_t ndim;
  uint8_t type_code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;  // strides count elements; NULL means row-major
  uint64_t byte_offset;
} tensor_t;

typedef struct unversioned_t {
  tensor_t tensor;
  void* context;
  void (*deleter)(struct unversioned_t*);
} unversioned_t;

typedef struct versioned_t {
  uint32_t major, minor;
  void* context;
  void (*deleter)(struct versioned_t*);
  uint64_t flags;
  tensor_t tensor;
} versioned_t;

static void delete_versioned(void* context) {
  versioned_t* managed = context;
  if (managed->deleter) managed->deleter(managed);
}

static void delete_unversioned(void* context) {
  unversioned_t* managed = context;
  if (managed->deleter) managed->deleter(managed);
}

void ws_dlpack_delete(void* tensor, bool is_unversioned) {
  if (tensor) (is_unversioned ? delete_unversioned : delete_versioned)(tensor);
}

static ws_status_t read_desc(const ws_dlpack_desc_t* desc, ws_dlpack_desc_t* out_desc) {
  *out_desc = (ws_dlpack_desc_t){0};
  return desc ? ws_desc_read(desc, sizeof *out_desc, out_desc) : WS_OK;
}

// ---- Devices ----

static int32_t type_of(const ws_device_t* device) {
  if (device->backend->is_host) return DEVICE_CPU;
  return strcmp(ws_device_kind(device), "cuda") == 0 ? DEVICE_CUDA : DEVICE_OPENCL;
}

void ws_dlpack_describe_device(const ws_device_t* device, int32_t* out_type, int32_t* out_number) {
  const char* colon = strchr(device->id, ':');
  *out_type = type_of(device);
  *out_number = *out_type == DEVICE_CUDA ? device->target->ordinal
                : colon                  ? (int32_t)strtol(colon + 1, NULL, 10)
                                         : 0;
}

// DLPack numbers CUDA's devices as the driver does.
static ws_status_t find_cuda_device(int32_t ordinal, ws_device_t** out_device) {
  WS_TRY(ws_device_find("cuda", out_device));
  const ws_target_t* target = (*out_device)->target;
  int place = 0;
  for (; target && target->ordinal != ordinal; target = target->next) place++;
  if (!target)
    return WS_FAIL(WS_ERROR_DEVICE_UNAVAILABLE,
                   "CUDA's device %d is unavailable; see 'warpsmith info'", ordinal);
  char id[32];
  snprintf(id, sizeof id, "cuda:%d", place);
  return ws_device_find(id, out_device);
}

ws_status_t ws_dlpack_find_device(int32_t type, int32_t number, ws_device_t** out_device) {
  if (type == DEVICE_CPU || type == DEVICE_PINNED) return ws_device_find("cpu", out_device);
  if (type != DEVICE_CUDA && type != DEVICE_MANAGED && type != DEVICE_OPENCL)
    return WS_FAIL(WS_ERROR_VALUE, "DLPack's device type %d is not the CPU, CUDA or OpenCL", type);
  if (type != DEVICE_OPENCL) return find_cuda_device(number, out_device);
  char id[32];
  snprintf(id, sizeof id, "opencl:%d", number);
  return ws_device_find(id, out_device);
}

// ---- Export ----

typedef struct export_t {
  union {
    versioned_t versioned;
    unversioned_t unversioned;
  };
  ws_array_t* array;
  int64_t axes[];  // the shape, then the strides
} export_t;

static void free_export(export_t* export) {
  ws_array_release(export->array);
  free(export);
}
static void free_versioned(versioned_t* managed) { free_export(managed->context); }
static void free_unversioned(unversioned_t* managed) { free_export(managed->context); }

// Why the array cannot be shared as it is, or NULL.
static const char* find_obstacle(const ws_array_t* array, bool is_unversioned) {
  const ws_layout_t* layout = &array->operand.layout;
  for (int axis = 0; axis < layout->ndim; axis++)
    if (layout->shape[axis] > 1 && layout->strides[axis] % layout->dtype->size)
      return "its strides are no whole number of elements";
  if (layout->offset % layout->dtype->alignment) return "its elements are not aligned";
  return is_unversioned && array->operand.is_read_only
             ? "it is read-only, which a tensor from before DLPack 1 cannot say"
             : NULL;
}

static tensor_t describe(const ws_array_t* array, ws_memory_t memory, int64_t* axes) {
  const ws_layout_t* layout = &array->operand.layout;
  tensor_t tensor = {
      .ndim = layout->ndim,
      .type_code = layout->dtype == WS_BFLOAT16 ? TYPE_BFLOAT : type_codes[layout->dtype->kind],
      .bits = (uint8_t)(8 * layout->dtype->size),
      .lanes = 1,
      .shape = axes,
      .strides = axes + layout->ndim};
  ws_dlpack_describe_device(ws_array_device(array), &tensor.device_type, &tensor.device_number);
  for (int axis = 0; axis < layout->ndim; axis++) {
    tensor.shape[axis] = layout->shape[axis];
    tensor.strides[axis] = layout->strides[axis] / layout->dtype->size;
  }
  // Some consumers ignore byte_offset, so only a handle, which cannot be added to, comes with one.

  if (tensor.device_type == DEVICE_OPENCL)
    tensor.byte_offset = (uint64_t)layout->offset;
  else
    memory.address += (uint64_t)layout->offset;
  tensor.data = ws_layout_size(layout) ? memory.handle : NULL;
  if (!tensor.data) tensor.byte_offset = 0;
  return tensor;
}

static bool names_stream(intptr_t stream, const ws_device_t* device) {
  return stream && stream != WS_DLPACK_UNORDERED && type_of(device) == DEVICE_CUDA;
}

static ws_status_t hand_over(ws_buffer_t* buffer, intptr_t stream, ws_memory_t* out_memory) {
  if (stream == WS_DLPACK_UNORDERED) return ws_buffer_reach(buffer, WS_ACCESS_ESCAPE, out_memory);
  return ws_buffer_hand_over(buffer, names_stream(stream, buffer->device) ? stream : 0, out_memory);
}

ws_status_t ws_dlpack_export(ws_array_t* array, const ws_dlpack_desc_t* desc, void** out_tensor) {
  WS_REQUIRE(array && out_tensor);
  ws_dlpack_desc_t given;
  WS_TRY(read_desc(desc, &given));
  WS_TRY(ws_dtype_check_number("DLPack", ws_array_dtype(array)));
  const char* obstacle = find_obstacle(array, given.is_unversioned);
  if (obstacle && given.copy == WS_COPY_NEVER)
    return WS_FAIL(WS_ERROR_VALUE, "the array cannot be shared without a copy: %s", obstacle);
  const bool copies = obstacle || given.copy == WS_COPY_ALWAYS;
  export_t* export =
      ws_calloc(1, sizeof *export + 2 * sizeof(int64_t) * (size_t)ws_array_ndim(array));
  if (!export) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = ws_array_convert(array, &WS_DESC(ws_array_desc_t, .order = WS_KEEP_ORDER),
                                        copies ? WS_COPY_ALWAYS : WS_COPY_NEVER, &export->array);
  ws_memory_t memory = {0};
  if (!status) status = hand_over(export->array->operand.buffer, given.stream, &memory);
  if (status) {
    free_export(export);
    return status;
  }
  const tensor_t tensor = describe(export->array, memory, export->axes);
  const uint64_t flags =
      (export->array->operand.is_read_only ? FLAG_READ_ONLY : 0) | (copies ? FLAG_IS_COPY : 0);
  if (given.is_unversioned)
    export->unversioned = (unversioned_t){tensor, export, free_unversioned};
  else
    export->versioned = (versioned_t){MAJOR_VERSION, 0, export, free_versioned, flags, tensor};
  *out_tensor = export;
  return WS_OK;
}

// ---- Import ----

static ws_status_t read_dtype(const tensor_t* tensor, const ws_dtype_t** out_dtype) {
  *out_dtype = WS_BFLOAT16;
  if (tensor->type_code == TYPE_BFLOAT && tensor->lanes == 1 && tensor->bits == 16) return WS_OK;
  for (size_t kind = 0; kind < WS_COUNT_OF(type_codes); kind++)
    if (type_codes[kind] == tensor->type_code && tensor->lanes == 1 && tensor->bits % 8 == 0 &&
        (*out_dtype = ws_dtype_find((ws_kind_t)kind, tensor->bits / 8)))
      return WS_OK;
  return WS_FAIL(WS_ERROR_TYPE,
                 "no dtype is DLPack's type %d of %d bits and %d lanes; convert the tensor first",
                 tensor->type_code, tensor->bits, tensor->lanes);
}

// Fills in the axes. The offset counts from the lowest byte, and `out_span` is the bytes in all.
static ws_status_t read_axes(const tensor_t* tensor, ws_layout_t* layout, int64_t* out_span) {
  WS_TRY(ws_shape_check(tensor->ndim, tensor->shape, layout->dtype));
  for (int axis = 0; axis < tensor->ndim; axis++)
    ws_layout_add_axis(layout, tensor->shape[axis], 0);
  ws_layout_pack(layout, WS_ROW_MAJOR);
  int64_t span = layout->dtype->size;
  for (int axis = 0; axis < tensor->ndim; axis++) {
    if (layout->shape[axis] < 2) continue;
    int64_t *stride = &layout->strides[axis], reach;
    if ((tensor->strides &&
         __builtin_mul_overflow(tensor->strides[axis], layout->dtype->size, stride)) ||
        __builtin_mul_overflow(*stride, layout->shape[axis] - 1, &reach) || reach == INT64_MIN ||
        __builtin_add_overflow(span, ws_abs(reach), &span) || span > INT64_MAX / 2)
      return WS_FAIL(WS_ERROR_VALUE, "the strides of a tensor of shape %s reach beyond 2^62 bytes",
                     WS_SHAPE_TEXT(layout));
    layout->offset -= WS_MIN(reach, 0);
  }
  *out_span = span;
  return WS_OK;
}

// What the array's buffer holds. Until the import has succeeded, it does not own the tensor.
typedef struct loan_t {
  void* tensor;
  bool is_unversioned;
} loan_t;

static void end_loan(void* context) {
  loan_t* loan = context;
  ws_dlpack_delete(loan->tensor, loan->is_unversioned);
  free(loan);
}

static ws_status_t borrow(void* managed, const tensor_t* tensor, bool is_read_only,
                          const ws_dlpack_desc_t* desc, ws_array_t** out_array) {
  if (tensor->device_type == DEVICE_OPENCL)
    return WS_FAIL(
        WS_ERROR_VALUE,
        "another library's OpenCL memory is in another context; pass it through the host");
  ws_device_t* device;
  WS_TRY(ws_dlpack_find_device(tensor->device_type, tensor->device_number, &device));
  ws_axes_t axes;
  ws_layout_t layout = ws_layout_in(&axes, NULL, 0);
  int64_t span;
  WS_TRY(read_dtype(tensor, &layout.dtype));
  WS_TRY(read_axes(tensor, &layout, &span));
  if (!ws_layout_size(&layout)) {
    layout.offset = 0;
    WS_TRY(ws_array_allocate(device, &layout, WS_ROW_MAJOR, out_array));
    ws_dlpack_delete(managed, desc->is_unversioned);
    return WS_OK;
  }
  if (!tensor->data) return WS_FAIL(WS_ERROR_VALUE, "a tensor has elements, but its data is NULL");
  const uint64_t lowest = (uintptr_t)tensor->data + tensor->byte_offset - (uint64_t)layout.offset;
  const int64_t slack = (int64_t)(lowest % WS_BUFFER_ALIGNMENT);
  layout.offset += slack;

  loan_t* loan = ws_calloc(1, sizeof *loan);
  if (!loan) return WS_FAIL_HOST_MEMORY();
  ws_buffer_t* buffer;
  ws_status_t status = ws_buffer_wrap(device, (ws_memory_t){.address = lowest - (uint64_t)slack},
                                      span + slack, end_loan, loan, &buffer);
  if (status) {
    free(loan);
    return status;
  }
  status = ws_buffer_reach(buffer, WS_ACCESS_ESCAPE, &(ws_memory_t){0});
  if (!status && names_stream(desc->stream, device))
    status = ws_buffer_take_over(buffer, ws_foreign_queue(desc->stream));
  if (!status)
    status = ws_array_wrap(buffer, &layout, is_read_only || ws_layout_repeats(&layout), out_array);
  if (!status) *loan = (loan_t){managed, desc->is_unversioned};
  ws_buffer_release(buffer);
  return status;
}

// Our own tensor gives its array back, whose buffer knows what else touches the memory.
static ws_status_t take_back(export_t* export, ws_array_t** out_array) {
  *out_array = export->array;
  free(export);
  return WS_OK;
}

ws_status_t ws_dlpack_import(void* tensor, const ws_dlpack_desc_t* desc, ws_array_t** out_array) {
  WS_REQUIRE(tensor && out_array);
  ws_dlpack_desc_t given;
  WS_TRY(read_desc(desc, &given));
  if (given.is_unversioned) {
    unversioned_t* managed = tensor;
    return managed->deleter == free_unversioned
               ? take_back(managed->context, out_array)
               : borrow(managed, &managed->tensor, false, &given, out_array);
  }
  versioned_t* managed = tensor;
  if (managed->major != MAJOR_VERSION)
    return WS_FAIL(WS_ERROR_VALUE, "the tensor is of DLPack %u, and this library reads DLPack %d",
                   managed->major, MAJOR_VERSION);
  return managed->deleter == free_versioned
             ? take_back(managed->context, out_array)
             : borrow(managed, &managed->tensor, managed->flags & FLAG_READ_ONLY, &given,
                      out_array);
}
