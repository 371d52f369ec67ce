// The driver names each parameter's type, but leaves typedefs unresolved and gives no sizes. Such
// types go to a second program, whose kernel writes out what the compiler knows of them.
#include "backend/opencl/signature.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/program.h"
#include "base/embedded.h"
#include "cuda/signature.h"

#define STAND_IN "ws_no_parameter"

typedef struct describer_t {
  ws_strings_t unknown;  // names of types
  uint64_t* codes;       // for those, once they have been probed
} describer_t;

// The code of one of OpenCL C's own types, or 0.
static uint64_t code_of_name(const char* name) {
  static const struct {
    const char* name;
    char letter;
    uint64_t size;
  } types[] = {{"char", 'h', 1}, {"uchar", 'u', 1},    {"short", 'i', 2},  {"ushort", 'u', 2},
               {"int", 'i', 4},  {"uint", 'u', 4},     {"long", 'i', 8},   {"ulong", 'u', 8},
               {"half", 'f', 2}, {"float", 'f', 4},    {"double", 'f', 8}, {"bool", 'b', 1},
               {"void", 'v', 0}, {"sampler_t", 'p', 0}};
  if (ws_string_starts_with(name, "image") && name[5] >= '1' && name[5] <= '3' && name[6] == 'd')
    return WS_CODE('m', 1, 0);
  for (size_t i = 0; i < WS_COUNT_OF(types); i++) {
    if (!ws_string_starts_with(name, types[i].name)) continue;
    const char* rest = name + strlen(types[i].name);
    char* end;
    const uint64_t lanes = *rest ? strtoul(rest, &end, 10) : 1;
    if (*rest && (*end || lanes < 2 || lanes > 16)) continue;
    const uint64_t size = types[i].size * (lanes == 3 ? 4 : lanes);
    return WS_CODE((uint64_t)types[i].letter, lanes, size) | size * WS_CODE_ALIGNMENT;
  }
  return 0;
}

static uint64_t code_of_type(describer_t* describer, const char* name) {
  const uint64_t code = code_of_name(name);
  if (code) return code;
  for (size_t i = 0; i < describer->unknown.count; i++)
    if (strcmp(describer->unknown.items[i], name) == 0)
      return describer->codes ? describer->codes[i] : WS_CODE('s', 1, 0);
  ws_strings_add(&describer->unknown, name);
  return WS_CODE('s', 1, 0);
}

// Answers of 4 and 8 bytes both read right, on a little-endian host.
static ws_status_t ask(void* kernel, unsigned index, unsigned query, uint64_t* out_answer) {
  *out_answer = 0;
  return WS_OPENCL(clGetKernelArgInfo, kernel, index, query, sizeof *out_answer, out_answer, NULL);
}

static const char* access_qualifier(uint64_t access) {
  if (access == WS_CL_KERNEL_ARG_ACCESS_READ_WRITE) return "read_write ";
  return access == WS_CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only " : "read_only ";
}

static ws_status_t describe_parameter(describer_t* describer, void* kernel, unsigned index,
                                      ws_text_t* table) {
  char type[256] = {0};
  WS_TRY(WS_OPENCL(clGetKernelArgInfo, kernel, index, WS_CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1,
                   type, NULL));
  uint64_t depth = 0;
  for (size_t end = strlen(type); end > 0 && strchr("* ", type[end - 1]); type[--end] = '\0')
    depth += type[end - 1] == '*';

  uint64_t code = code_of_type(describer, type) + depth * WS_CODE_POINTER;
  uint64_t access = 0, space, qualities = 0;
  if ((char)code == 'm') WS_TRY(ask(kernel, index, WS_CL_KERNEL_ARG_ACCESS_QUALIFIER, &access));
  WS_TRY(ask(kernel, index, WS_CL_KERNEL_ARG_ADDRESS_QUALIFIER, &space));
  if (depth) WS_TRY(ask(kernel, index, WS_CL_KERNEL_ARG_TYPE_QUALIFIER, &qualities));
  const char* qualifier = (char)code == 'm' ? access_qualifier(access) : "";
  if (depth && space == WS_CL_KERNEL_ARG_ADDRESS_LOCAL) {
    qualifier = "local ";
    code |= WS_CODE_LOCAL;
  } else if (depth && space == WS_CL_KERNEL_ARG_ADDRESS_CONSTANT) {
    qualifier = "constant ";
    code |= WS_CODE_CONST;
  } else if (qualities & WS_CL_KERNEL_ARG_TYPE_CONST) {
    qualifier = "global const ";
    code |= WS_CODE_CONST;
  } else if (depth) {
    qualifier = "global ";
  }
  ws_text_printf(table, "%" PRIu64 "\t%s%s%s%.*s\t", code, qualifier, type, depth ? " " : "",
                 (int)depth, "********");
  WS_OPENCL_TEXT(table, clGetKernelArgInfo, kernel, index, WS_CL_KERNEL_ARG_NAME);
  ws_text_append(table, "\t");
  return WS_OK;
}

typedef ws_status_t (*visitor_t)(describer_t* describer, const char* name, void* kernel,
                                 unsigned count, ws_text_t* text);

static ws_status_t describe_kernel(describer_t* describer, const char* name, void* kernel,
                                   unsigned count, ws_text_t* table) {
  char first[sizeof STAND_IN] = "";
  if (count == 1)  // it fails for a longer name
    ws_opencl.clGetKernelArgInfo(kernel, 0, WS_CL_KERNEL_ARG_NAME, sizeof first, first, NULL);
  if (memcmp(first, STAND_IN, sizeof first) == 0) count = 0;
  ws_text_printf(table, "%s\t%s\t", name, name);
  for (unsigned i = 0; i < count; i++) WS_TRY(describe_parameter(describer, kernel, i, table));
  ws_text_append(table, "\n");
  return ws_strings_status(&describer->unknown);
}

static ws_status_t define_stand_in(describer_t* describer, const char* name, void* kernel,
                                   unsigned count, ws_text_t* macros) {
  (void)describer, (void)kernel;
  if (!count) ws_text_printf(macros, "#define %s(none) %s(int " STAND_IN ")\n", name, name);
  return ws_text_status(macros);
}

static ws_status_t visit_kernel(visitor_t visit, describer_t* describer, void* program,
                                const char* name, ws_text_t* text) {
  int result;
  void* kernel = ws_opencl.clCreateKernel(program, name, &result);
  WS_TRY(ws_opencl_check(result, "clCreateKernel"));
  unsigned count = 0;
  ws_status_t status =
      WS_OPENCL(clGetKernelInfo, kernel, WS_CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
  if (!status) status = visit(describer, name, kernel, count, text);
  ws_opencl.clReleaseKernel(kernel);
  return status;
}

static ws_status_t visit_kernels(visitor_t visit, describer_t* describer, void* program,
                                 ws_text_t* text) {
  size_t count = 0;  // with no kernels, PoCL's list of names is garbage
  WS_TRY(
      WS_OPENCL(clGetProgramInfo, program, WS_CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
  if (!count) return WS_OK;
  ws_text_t names = {0};
  WS_OPENCL_TEXT(&names, clGetProgramInfo, program, WS_CL_PROGRAM_KERNEL_NAMES);
  ws_status_t status = ws_text_status(&names);
  for (size_t at = 0; at < names.size && !status; at += strlen(names.data + at) + 1) {
    names.data[at + strcspn(names.data + at, ";")] = '\0';
    status = visit_kernel(visit, describer, program, names.data + at, text);
  }
  ws_text_free(&names);
  return status;
}

static ws_status_t run_probe(const ws_opencl_target_t* target, void* program, size_t size,
                             uint64_t* codes) {
  const size_t one = 1;
  void* queue = ws_opencl.clCreateCommandQueue(target->context, target->device, 0, NULL);
  void* buffer = ws_opencl.clCreateBuffer(target->context, WS_CL_MEM_READ_WRITE, size, NULL, NULL);
  void* kernel = ws_opencl.clCreateKernel(program, "ws_probe", NULL);
  // With these arguments, only a lack of memory makes them fail.
  ws_status_t status = queue && buffer && kernel
                           ? WS_OPENCL(clSetKernelArg, kernel, 0, sizeof buffer, &buffer)
                           : WS_FAIL_HOST_MEMORY();
  if (!status)
    status = WS_OPENCL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
  if (!status)
    status = WS_OPENCL(clEnqueueReadBuffer, queue, buffer, true, 0, size, codes, 0, NULL, NULL);
  if (kernel) ws_opencl.clReleaseKernel(kernel);
  if (buffer) ws_opencl.clReleaseMemObject(buffer);
  if (queue) ws_opencl.clReleaseCommandQueue(queue);
  return status;
}

// Asks one unit about some of the types. Those that it does not know, such as an incomplete one,
// stay structs of unknown size.
static ws_status_t probe_unit(const ws_opencl_target_t* target, const ws_source_t* source,
                              const ws_source_t* unit, size_t count, const char* const* types,
                              uint64_t* codes) {
  ws_text_t probe = {0};
  ws_embedded_append(&probe, "opencl/type_probe.h");
  ws_text_append(&probe, "__kernel void ws_probe(__global ulong* ws_codes) {\n");
  for (size_t i = 0; i < count; i++)
    ws_text_printf(&probe, "  ws_codes[%zu] = WS_CODE_OF(%s);\n", i, types[i]);
  ws_text_append(&probe, "}\n");

  void* program = NULL;
  ws_status_t status = ws_text_status(&probe);
  const ws_opencl_job_t job = {target, source, .unit = unit, .suffix = probe.data};
  if (!status) status = ws_opencl_build(&job, &program);
  if (!status) status = run_probe(target, program, count * sizeof *codes, codes);
  if (program) ws_opencl.clReleaseProgram(program);
  ws_text_free(&probe);
  return status == WS_ERROR_COMPILE ? WS_OK : status;
}

// The driver does not tell which unit a type is from.
static ws_status_t probe_types(const ws_opencl_target_t* target, const ws_source_t* source,
                               describer_t* describer) {
  const size_t count = describer->unknown.count;
  const uint64_t unknown = WS_CODE('s', 1, 0);
  uint64_t* codes = describer->codes = ws_calloc(count, sizeof *codes);
  if (!codes) return WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < count; i++) codes[i] = unknown;
  // One type that has no size spoils a probe of all, so each that is left gets its own.
  if (!source->next && count > 1)
    WS_TRY(probe_unit(target, source, source, count, describer->unknown.items, codes));
  for (size_t i = 0; i < count; i++)
    for (const ws_source_t* unit = source; unit && codes[i] == unknown; unit = unit->next)
      if (!source->next || strstr(unit->text, describer->unknown.items[i]) ||
          strstr(unit->text, "include"))
        WS_TRY(probe_unit(target, source, unit, 1, describer->unknown.items + i, codes + i));
  return WS_OK;
}

static ws_status_t describe(const ws_opencl_target_t* target, void* program,
                            const ws_source_t* source, ws_text_t* table) {
  describer_t describer = {0};
  ws_status_t status = visit_kernels(describe_kernel, &describer, program, table);
  if (!status && describer.unknown.count) {
    status = probe_types(target, source, &describer);
    if (!status) {
      ws_text_truncate(table, 0);
      status = visit_kernels(describe_kernel, &describer, program, table);
    }
  }
  ws_strings_free(&describer.unknown);
  free(describer.codes);
  return status;
}

// NVIDIA's compiler cannot tell of the parameters of a program in which a kernel has none: it
// writes PTX that it then fails to parse. So a twin is asked, in which those kernels have one.
static ws_status_t describe_by_twin(const ws_opencl_target_t* target, void* program,
                                    const ws_source_t* source, ws_text_t* table) {
  ws_text_t macros = {0};
  void* twin = NULL;
  ws_status_t status = visit_kernels(define_stand_in, NULL, program, &macros);
  const ws_opencl_job_t job = {target, source, true, .prefix = ws_text_string(&macros)};
  if (!status) status = ws_opencl_build(&job, &twin);
  if (!status) status = describe(target, twin, source, table);
  if (twin) ws_opencl.clReleaseProgram(twin);
  ws_text_free(&macros);
  return status;
}

ws_status_t ws_opencl_build_described(const ws_opencl_target_t* target, const ws_source_t* source,
                                      ws_text_t* log, ws_text_t* table, void** out_program) {
  ws_opencl_job_t job = {target, source, true, .log = log};
  const ws_status_t status = ws_opencl_build(&job, out_program);
  if (!status) return describe(target, *out_program, source, table);
  const bool may_need_twin = status == WS_ERROR_NOT_FOUND ||
                             (status == WS_ERROR_COMPILE && strstr(ws_last_error(), "ptxas"));
  if (!may_need_twin) return status;
  job.tells_parameters = false;
  ws_text_truncate(log, 0);
  WS_TRY(ws_opencl_build(&job, out_program));
  return describe_by_twin(target, *out_program, source, table);
}
