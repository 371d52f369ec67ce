#include "backend/cpu/compiler.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/children.h"
#include "backend/cpu/copies.h"
#include "backend/cuda_source.h"
#include "base/embedded.h"
#include "base/os/file.h"
#include "base/os/library.h"
#include "base/os/process.h"
#include "base/os/system.h"

static const char* const common_flags[] = {
    "-std=c++17",
    "-O3",
    "-fPIC",
    "-pipe",
    "-w",
    "-fvisibility=hidden",
    "-fsigned-char",
    "-fno-strict-aliasing",
    "-fno-exceptions",
    "-fno-rtti",
    "-fno-threadsafe-statics",
    // Neither changes a result. They let loops with square roots and comparisons vectorise.
    "-fno-math-errno",
    "-fno-trapping-math",
    WS_PER_PROCESSOR("-march=native", "-mcpu=native", "-pipe"),
    // For Intel's processors, compilers would otherwise use half of each register.
    WS_PER_PROCESSOR("-mprefer-vector-width=512", "-pipe", "-pipe"),
};

// GCC 13 to 15 infer from a quotient that may be NaN that its operands were finite, and so drop
// later tests of them. These turn off the passes that act on such ranges.
static const char* const gcc_flags[] = {"-fno-tree-vrp", "-fno-thread-jumps",
                                        "-fno-tree-dominator-opts"};

// Zig's Clang makes ELF for any system. Each of these follows that system's own way of calling.
static const char* const zig_flags[] = {
    WS_PER_SYSTEM(
        WS_PER_PROCESSOR("--target=x86_64-linux-gnu", "--target=aarch64-linux-gnu", "-pipe"),
        "--target=x86_64-w64-windows-gnu-elf",
        WS_PER_PROCESSOR("--target=x86_64-linux-gnu",
                         WS_LIST("--target=aarch64-linux-gnu", "-ffixed-x18", "-mtp=tpidrro_el0"),
                         "")),
    WS_PER_PROCESSOR("-mcx16", "-mno-outline-atomics", "-pipe"),
    "-c",
    "-fno-stack-protector",
    "-fuse-init-array",
    "-fno-c++-static-destructors",
    "-fno-asynchronous-unwind-tables",
};

// Leaving the C++ library out shortens the link.
static const char* const link_flags[] = {"-shared", "-nodefaultlibs", "-lm", "-lc", "-lgcc"};

// NVRTC's options that mean nothing here, without their dashes.
static const char* const gpu_options[] = {"arch",
                                          "gpu-architecture",
                                          "use_fast_math",
                                          "ftz",
                                          "prec-div",
                                          "prec-sqrt",
                                          "maxrregcount",
                                          "lineinfo",
                                          "generate-line-info",
                                          "G",
                                          "device-debug",
                                          "restrict",
                                          "default-device",
                                          "fmad",
                                          "device-as-default-execution-space",
                                          "extra-device-vectorization",
                                          "Xptxas",
                                          "ptxas-options",
                                          "dopt",
                                          "disable-warnings",
                                          "expt-relaxed-constexpr",
                                          "diag-suppress"};

static bool try_compiler(const char* name, const char* origin, ws_text_t* path, ws_text_t* log) {
  if (!ws_process_find(name, path)) {
    ws_text_printf(log, "tried %s (%s): no such program\n", name, origin);
    return false;
  }
  ws_text_printf(log, "found the compiler %s\n", path->data);
  return true;
}

// The Python package adds the folder of the ziglang package to these.
static bool find_packaged_zig(ws_text_t* path, ws_text_t* log) {
  ws_text_t folders = {0};
  ws_library_list_added(&folders);
  bool is_found = false;
  for (size_t at = 0; at < folders.size && !is_found; at += strlen(folders.data + at) + 1) {
    char name[WS_MAX_PATH];
    snprintf(name, sizeof name, "%s/zig", folders.data + at);
    is_found = ws_process_find(name, path);
  }
  ws_text_free(&folders);
  if (is_found) ws_text_printf(log, "found the compiler %s\n", path->data);
  return is_found;
}

bool ws_cpu_compiler_find(ws_text_t* path, ws_text_t* log) {
  const char* chosen = ws_environment("WARPSMITH_CXX");
  if (chosen) return try_compiler(chosen, "WARPSMITH_CXX", path, log);
  // Only Linux's own compilers make ELF.
  const char* names[] = {
      WS_PER_SYSTEM(WS_LIST(ws_environment("CXX"), "c++", "g++", "clang++"), NULL, NULL)};
  for (size_t i = 0; i < WS_COUNT_OF(names); i++)
    if (names[i] && try_compiler(names[i], "on PATH", path, log)) return true;
  return find_packaged_zig(path, log) || try_compiler("zig", "on PATH", path, log);
}

ws_status_t ws_cpu_compiler_identify(ws_cpu_compiler_t* compiler, ws_text_t* identity) {
  const char* path = compiler->path.data;
  ws_file_info_t file = {0};
  ws_file_info(path, &file);
  ws_text_printf(identity, "%s %" PRIu64 " %" PRId64 "\n", path, file.size, file.modified);
  for (size_t i = 0; i < WS_COUNT_OF(common_flags); i++) ws_text_append(identity, common_flags[i]);
  for (size_t i = 0; i < WS_COUNT_OF(gcc_flags); i++) ws_text_append(identity, gcc_flags[i]);
  compiler->is_zig = WS_PER_SYSTEM(strcmp(ws_path_name(path), "zig") == 0, true, true);
  for (size_t i = 0; compiler->is_zig && i < WS_COUNT_OF(zig_flags); i++)
    ws_text_append(identity, zig_flags[i]);
  const size_t start = identity->size;
  bool succeeded;  // the path may be a wrapper's, which stays as it is when the compiler changes
  const char *const of_zig[] = {path, "clang", "--version", NULL}, *const of_others[] = {
                                                                       path, "--version", NULL};
  WS_TRY(ws_process_run(compiler->is_zig ? of_zig : of_others, identity, &succeeded));
  WS_TRY(ws_text_status(identity));
  compiler->is_clang = strstr(identity->data + start, "clang version");
  return WS_OK;
}

static bool is_gpu_option(const char* option) {
  const char* name = option + strspn(option, "-");
  const size_t length = strcspn(name, "= ");
  for (size_t i = 0; i < WS_COUNT_OF(gpu_options); i++)
    if (strlen(gpu_options[i]) == length && ws_string_starts_with(name, gpu_options[i]))
      return true;
  return false;
}

static void add_user_option(ws_strings_t* command, const char* option) {
  static const char* const spellings[][2] = {
      {"--include-path=", "-I"}, {"--undefine-macro=", "-U"}, {"--pre-include=", "-include"}};
  ws_text_t text = {0};
  for (size_t i = 0; i < WS_COUNT_OF(spellings); i++)
    if (ws_string_starts_with(option, spellings[i][0]))
      ws_text_printf(&text, "%s%s", spellings[i][1], option + strlen(spellings[i][0]));
  if (strstr(option, "-fmad=false")) ws_text_append(&text, "-ffp-contract=off");
  if (text.size || text.failed)
    ws_strings_add_text(command, &text);
  else if (!is_gpu_option(option) && !strstr(option, "-std="))  // the prelude needs C++17
    ws_strings_add(command, option);
}

// One compile, in a folder of its own.
typedef struct build_t {
  const ws_cpu_compiler_t* compiler;
  const ws_source_t* source;  // the unit at hand
  size_t unit, first_kernel;  // its number, and that of its first kernel
  const char* folder;
  // Old code counts on a warp's lanes running in step, and says so with volatile shared memory.
  bool is_in_step;
  bool avoids_vectors;
  ws_strings_t command;
} build_t;

#define ADD(build, ...)                                                              \
  ws_strings_add_all(&(build)->command, WS_COUNT_OF(((const char*[]){__VA_ARGS__})), \
                     (const char*[]){__VA_ARGS__})

typedef struct path_t {
  char text[WS_MAX_PATH];
} path_t;

static path_t path_of(const build_t* build, const char* name) {
  path_t path;
  snprintf(path.text, sizeof path.text, "%s/%s", build->folder, name);
  return path;
}

typedef struct name_t {
  char text[32];
} name_t;

static name_t object_name(size_t unit) {
  name_t name;
  snprintf(name.text, sizeof name.text, "unit%zu.o", unit);
  return name;
}

// Frees the text.
static ws_status_t write_file(const build_t* build, const char* name, ws_text_t* text) {
  ws_status_t status = ws_text_status(text);
  if (!status) status = ws_file_write_all(path_of(build, name).text, text->data, text->size);
  ws_text_free(text);
  return status;
}

// Zig's only compiles.
static void begin_command(build_t* build) {
  ADD(build, build->compiler->path.data);
  if (build->compiler->is_zig) {
    ADD(build, "clang");
    ws_strings_add_all(&build->command, WS_COUNT_OF(zig_flags), zig_flags);
  }
  ws_strings_add_all(&build->command, WS_COUNT_OF(common_flags), common_flags);
  if (!build->compiler->is_clang)
    ws_strings_add_all(&build->command, WS_COUNT_OF(gcc_flags), gcc_flags);
  if (build->avoids_vectors) ADD(build, "-fno-tree-vectorize");
}

// Ends the command with its output, runs it, and reads that.
static ws_status_t run(build_t* build, const char* name, ws_text_t* content) {
  const path_t output = path_of(build, name);
  ADD(build, "-o", output.text);
  ws_text_t log = {0};
  bool succeeded = false;
  ws_status_t status = ws_strings_status(&build->command);
  if (!status) status = ws_process_run(build->command.items, &log, &succeeded);
  if (!status && succeeded) status = ws_file_read_all(output.text, content);
  if (!succeeded ? !status : status == WS_ERROR_NO_FILE)
    status = WS_FAIL(WS_ERROR_COMPILE, "%s",
                     log.size ? log.data : "the C++ compiler failed, and printed nothing");
  ws_strings_free(&build->command);
  ws_text_free(&log);
  return status;
}

// `zig c++` would first spend minutes on a C++ library, so its linker is called directly. The C
// library's functions are found on loading.
static void begin_link(build_t* build) {
  if (build->compiler->is_zig)
    ADD(build, build->compiler->path.data, "ld.lld", "-shared", "-Bsymbolic", "-znow", "-znorelro",
        "--no-dependent-libraries", "--threads=1");
  else
    begin_command(build);
}

// Ends a command that begin_command began and that names one source, and begins the link of that.
// Other compilers than Zig do both in one command.
static ws_status_t go_on_to_link(build_t* build) {
  if (!build->compiler->is_zig) return WS_OK;
  ws_text_t object = {0};
  const ws_status_t status = run(build, "last.o", &object);
  ws_text_free(&object);
  begin_link(build);
  ADD(build, path_of(build, "last.o").text);
  return status;
}

static ws_status_t link_library(build_t* build, ws_text_t* binary) {
  if (!build->compiler->is_zig)
    ws_strings_add_all(&build->command, WS_COUNT_OF(link_flags), link_flags);
  return run(build, "kernel.so", binary);
}

static bool is_instrumented(const build_t* build) {
  return build->source->is_checked || build->is_in_step;
}

static ws_status_t write_headers(const build_t* build) {
  ws_headers_t headers;
  ws_cuda_headers_list(NULL, &headers);
  for (int i = 0; i < headers.count; i++) {
    ws_text_t text = {0};
    ws_text_printf(&text, "#line 1 \"" WS_CPU_HEADER_PREFIX "%s\"\n%s", headers.names[i],
                   headers.contents[i]);
    WS_TRY(write_file(build, headers.names[i], &text));
  }
  return WS_OK;
}

// What CUDA declares, after the files that built-in programs have too.
static void append_cuda(const build_t* build, ws_text_t* text) {
  ws_text_printf(text,
                 "#define WS_ROUND_ZERO %d\n#define WS_ROUND_UP %d\n#define WS_ROUND_DOWN %d\n",
                 FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD);
  if (is_instrumented(build)) ws_text_append(text, "#define WS_INSTRUMENTED\n");
  if (build->source->is_checked) ws_text_append(text, "#define WS_CHECK\n");
  if (build->source->is_linked) ws_text_append(text, "#define WS_LINKED\n");
  ws_embedded_append(text, "cpu/cuda_abi.h");
  ws_embedded_append(text, "cpu/cuda_types.h");
  ws_embedded_append(text, "cpu/cuda_threads.h");
  if (is_instrumented(build)) ws_embedded_append(text, "cpu/cuda_hooks.h");
  ws_embedded_append(text, "cpu/cuda_memory.h");
  ws_embedded_append(text, "cpu/cuda_math.h");
  ws_embedded_append(text, "cpu/cuda_intrinsics.h");
}

static ws_status_t write_cuda_program(const build_t* build) {
  const ws_source_t* source = build->source;
  ws_text_t text = {0};
  const char* const files[] = {"cpu/abi.h", "cpu/entry.h", "cpu/libm.h"};
  for (size_t i = 0; i < WS_COUNT_OF(files); i++) ws_embedded_append(&text, files[i]);
  append_cuda(build, &text);
  if (source->is_linked) {
    ws_embedded_append(&text, "cpu/cuda_children.h");
    ws_cpu_rewrite_launches(source->text, &text);
  } else {
    ws_text_append(&text, source->text);
  }
  ws_cuda_source_append_probes(&text, &source->kernels);
  if (source->is_linked && !source->kernels.count) ws_embedded_append(&text, "cuda/signature.h");
  if (source->kernels.count || source->is_linked) ws_embedded_append(&text, "cpu/cuda_launch.h");
  for (size_t i = 0; i < source->kernels.count; i++) {
    const char* kernel = source->kernels.items[i];
    ws_text_printf(&text, "WS_CUDA_ENTRY(%zu, R\"ws(%.*s)ws\", ", build->first_kernel + i,
                   (int)ws_cuda_source_name_length(kernel), kernel);
    ws_cuda_source_append_address(&text, kernel);
    ws_text_append(&text, ")\n");
  }
  return write_file(build, "kernel.cpp", &text);
}

static void add_instrumentation(build_t* build) {
  const bool is_clang = build->compiler->is_clang;
  // Clang's driver refuses the sanitizer where it has no library for it, and none is needed.
  if (is_instrumented(build) && build->compiler->is_zig) ADD(build, "-Xclang");
  if (is_instrumented(build))
    ADD(build, "-fsanitize=thread", is_clang ? "-mllvm" : "--param",
        is_clang ? "-tsan-instrument-func-entry-exit=0" : "tsan-instrument-func-entry-exit=0");
  if (build->is_in_step)
    ADD(build, is_clang ? "-mllvm" : "--param",
        is_clang ? "-tsan-distinguish-volatile" : "tsan-distinguish-volatile=1");
  // Optimisation would merge accesses of different lines, and move them out of their order.
  if (is_instrumented(build))
    ADD(build, is_clang ? "-O0" : "-Og", "-fno-inline", "-fno-stack-protector");
  if (build->source->is_checked)
    ADD(build, "-fsanitize=alignment", "-g", "-gdwarf-4", "-gz=none", "-fdata-sections",
        "-fno-builtin-printf", "-fno-builtin-memcpy", "-fno-builtin-memmove",
        "-fno-builtin-memset");
}

static void begin_cuda_command(build_t* build, const char* file) {
  const ws_strings_t* options = &build->source->options;
  begin_command(build);
  ADD(build, "-c", "-iquote.", "-nostdinc", "-Wno-narrowing");  // as lax as NVRTC
  // The second takes tests of y and z out of the loop along x, also in a kernel of some length.
  // The third keeps the tests of a guard apart, so that each can be taken out, or split the loop.
  if (!build->compiler->is_clang)
    ADD(build, "-fno-extern-tls-init", "--param=max-unswitch-insns=200",
        "--param=logical-op-non-short-circuit=0");
  for (size_t i = 0; i < options->count; i++) {
    const bool is_value = i && *options->items[i] != '-' && is_gpu_option(options->items[i - 1]);
    if (!is_value) add_user_option(&build->command, options->items[i]);
  }
  add_instrumentation(build);
  ADD(build, "-I", build->folder, path_of(build, file).text);
}

static ws_status_t write_checked_code(build_t* build) {
  begin_cuda_command(build, "kernel.cpp");
  ADD(build, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes");
  ws_text_t code = {0}, checked = {0};
  const ws_status_t status = run(build, "kernel.ll", &code);
  if (!status) ws_cpu_check_copies(ws_text_string(&code), &checked);
  ws_text_free(&code);
  return status ? status : write_file(build, "checked.ll", &checked);
}

static ws_status_t compile_cuda(build_t* build, ws_text_t* object) {
  WS_TRY(write_cuda_program(build));
  const bool checks_copies = build->source->is_checked && build->compiler->is_clang;
  if (checks_copies) WS_TRY(write_checked_code(build));
  begin_cuda_command(build, checks_copies ? "checked.ll" : "kernel.cpp");
  WS_TRY(run(build, object_name(build->unit).text, object));
  return ws_elf_is_whole(object) ? WS_OK
                                 : WS_FAIL(WS_ERROR_COMPILE, "the C++ compiler made no ELF object");
}

static bool is_initialiser(const char* symbol) { return ws_string_starts_with(symbol, "_ZTH"); }

// Each extern __shared__ array is an undefined variable of a thread. Clang also refers to a
// function that would initialise it, and only a system's own linker and loader do without that.
static void list_dynamic_shared(const build_t* build, const ws_text_t* object,
                                ws_strings_t* names) {
  ws_elf_symbol_t symbol;
  for (size_t i = 0; ws_elf_symbol(object, i, &symbol); i++)
    if (!symbol.is_defined &&
        (symbol.is_thread_local || (build->compiler->is_zig && is_initialiser(symbol.name))) &&
        !ws_strings_contain(names, symbol.name))
      ws_strings_add(names, symbol.name);
}

// Defines them all at one place.
static ws_status_t write_dynamic_shared(const build_t* build, const ws_strings_t* names) {
  const int gap = build->source->is_checked ? WS_CPU_GAP : 0;
  ws_text_t assembly = {0};
  for (const char* const* name = names->items; *name; name++)
    if (is_initialiser(*name))
      ws_text_printf(&assembly, ".weak %s\n.hidden %s\n%s: ret\n", *name, *name, *name);
  ws_text_printf(&assembly, ".section .tbss.ws, \"awT\", %%nobits\n.balign 1024\n.space %d\n",
                 gap + 1024);
  for (const char* const* name = names->items; *name; name++)
    if (!is_initialiser(*name))
      ws_text_printf(&assembly, ".globl %s\n.hidden %s\n%s:\n", *name, *name, *name);
  ws_text_printf(&assembly, ".space %d\n.section .note.GNU-stack, \"\", %%progbits\n",
                 WS_CPU_MAX_SHARED + gap);
  return write_file(build, "shared.s", &assembly);
}

static ws_status_t prepare_for_check(const build_t* build, ws_text_t* object) {
  ws_elf_symbol_t symbol;
  for (size_t i = 0; ws_elf_symbol(object, i, &symbol); i++)
    if (!symbol.is_defined && strcmp(symbol.name, "malloc") == 0)
      return WS_FAIL(WS_ERROR_COMPILE, "its source allocates memory with malloc or new");
  ws_elf_space_variables(object, WS_CPU_GAP);
  return ws_file_write_all(path_of(build, object_name(build->unit).text).text, object->data,
                           object->size);
}

static ws_status_t build_unit(build_t* build, ws_strings_t* dynamic_shared) {
  if (ws_cuda_source_may_include(build->source)) WS_TRY(write_headers(build));
  ws_text_t object = {0};
  ws_status_t status = compile_cuda(build, &object);
  if (status == WS_ERROR_COMPILE && strstr(ws_last_error(), "tsan-distinguish-volatile")) {
    build->is_in_step = false;  // GCC before 11
    status = compile_cuda(build, &object);
  }
  if (!status && build->source->is_checked) status = prepare_for_check(build, &object);
  if (!status) list_dynamic_shared(build, &object, dynamic_shared);
  ws_text_free(&object);
  return status ? status : ws_strings_status(dynamic_shared);
}

static ws_status_t link_cuda(build_t* build, const ws_strings_t* dynamic_shared,
                             ws_text_t* binary) {
  if (dynamic_shared->count) {
    WS_TRY(write_dynamic_shared(build, dynamic_shared));
    begin_command(build);
    ADD(build, path_of(build, "shared.s").text);
    WS_TRY(go_on_to_link(build));
  } else {
    begin_link(build);
  }
  for (size_t i = 0; i < build->unit; i++) ADD(build, path_of(build, object_name(i).text).text);
  if (!build->source->is_linked) return link_library(build, binary);
  if (!build->compiler->is_zig) ADD(build, "-Wl,-z,defs");
  const ws_status_t status = link_library(build, binary);
  return status == WS_ERROR_COMPILE ? WS_ERROR_NOT_FOUND : status;
}

static ws_status_t build_cuda(build_t* build, ws_text_t* binary) {
  bool has_volatile = false, has_shared = false;
  for (const ws_source_t* unit = build->source; unit; unit = unit->next) {
    has_volatile |= ws_source_has_token(unit->text, "volatile");
    has_shared |= ws_source_has_token(unit->text, "__shared__");
  }
  build->is_in_step = has_volatile && has_shared;
  ws_strings_t dynamic_shared = {0};
  ws_status_t status = WS_OK;
  for (const ws_source_t* unit = build->source; unit && !status; unit = unit->next) {
    build->source = unit;
    status = build_unit(build, &dynamic_shared);
    build->unit++;
    build->first_kernel += unit->kernels.count;
  }
  if (!status) status = link_cuda(build, &dynamic_shared, binary);
  ws_strings_free(&dynamic_shared);
  return status;
}

static ws_status_t build_builtin(build_t* build, ws_text_t* binary) {
  const char* text = build->source->text;
  WS_TRY(ws_file_write_all(path_of(build, "kernel.cpp").text, text, strlen(text)));
  if (build->source->has_user_code) {
    ws_text_t cuda = {0};
    append_cuda(build, &cuda);
    WS_TRY(write_file(build, "ws_cuda.h", &cuda));
    WS_TRY(write_headers(build));
  }
  begin_command(build);
  ADD(build, "-ffp-contract=off");
  // Takes the tests of a number, such as an exponent, out of a long loop.
  if (!build->compiler->is_clang) ADD(build, "--param=max-unswitch-insns=800");
  // A second, narrower vector loop for the last few elements takes a third of the time to compile.
  if (!build->compiler->is_clang && build->source->has_long_loops)
    ADD(build, "--param=vect-epilogues-nomask=0");
  if (build->source->has_user_code) ADD(build, "-iquote.", "-nostdinc", "-I", build->folder);
  for (size_t i = 0; i < build->source->options.count; i++)
    add_user_option(&build->command, build->source->options.items[i]);
  ADD(build, path_of(build, "kernel.cpp").text);
  WS_TRY(go_on_to_link(build));
  return link_library(build, binary);
}

static ws_status_t compile(const ws_cpu_compiler_t* compiler, const ws_source_t* source,
                           bool avoids_vectors, ws_text_t* binary) {
  ws_text_t folder = {0};
  ws_status_t status = ws_folder_create_temporary(&folder);
  if (!status) {
    build_t build = {.compiler = compiler,
                     .source = source,
                     .folder = folder.data,
                     .avoids_vectors = avoids_vectors};
    status = (source->is_builtin ? build_builtin : build_cuda)(&build, binary);
    ws_strings_free(&build.command);
    ws_folder_remove(folder.data);
  }
  ws_text_free(&folder);
  return status;
}

// GCC 12 crashes on some loops that it has vectorised for AVX-512, such as a running maximum of
// bytes.
ws_status_t ws_cpu_compile(const ws_cpu_compiler_t* compiler, const ws_source_t* source,
                           ws_text_t* binary) {
  const ws_status_t status = compile(compiler, source, false, binary);
  return status == WS_ERROR_COMPILE && strstr(ws_last_error(), "internal compiler error")
             ? compile(compiler, source, true, binary)
             : status;
}
