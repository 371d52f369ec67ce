// Each parser on the fuzzer's corpus, and on seeded damage to it. The sanitizers watch.
#include "../fuzz/targets.h"
#include "base/os/file.h"
#include "check.h"

enum { ROUNDS = 3000 };

typedef struct trial_t {
  const char* name;
  bool (*target)(const char* data, size_t size);
  int accepted, refused;
} trial_t;

// A file whose name starts with "good" must be accepted as it is.
static void try_file(void* context, const char* path, const ws_file_info_t* info) {
  static const char alphabet[] = "{}()[]<>'\",:;/*\\ \t\n\f09-LOV\xc3";
  trial_t* trial = context;
  ws_text_t whole = {0};
  OK(ws_file_read_all(path, &whole));
  CHECK(whole.size == info->size && whole.size > 0);
  CHECK(trial->target(whole.data, whole.size) || !strstr(strrchr(path, '/'), "/good"));
  for (int round = 0; round < ROUNDS; round++) {
    const int64_t size = round % 4 ? (int64_t)whole.size : 1 + pick((int64_t)whole.size);
    char* damaged = exact_string(whole.data, (size_t)size);
    for (int64_t edits = pick(4); edits > 0; edits--)
      damaged[pick(size)] = alphabet[pick(sizeof alphabet)];
    ++*(trial->target(damaged, (size_t)size) ? &trial->accepted : &trial->refused);
    free(damaged);
  }
  ws_text_free(&whole);
}

int main(void) {
  trial_t trials[] = {
      {"npy_header", fuzz_npy_header, 0, 0},     {"signature", fuzz_signature, 0, 0},
      {"declarations", fuzz_declarations, 0, 0}, {"snippet", fuzz_snippet, 0, 0},
      {"indexed", fuzz_indexed, 0, 0},           {"ptx", fuzz_ptx, 0, 0},
      {"cache_entry", fuzz_cache_entry, 0, 0},   {"elf", fuzz_elf, 0, 0},
      {"opencl_log", fuzz_opencl_log, 0, 0},     {"includes", fuzz_includes, 0, 0},
  };
  const int folder_length = (int)(strrchr(__FILE__, '/') - __FILE__);
  for (trial_t* trial = trials; trial < trials + WS_COUNT_OF(trials); trial++) {
    char folder[WS_MAX_PATH];
    snprintf(folder, sizeof folder, "%.*s/../fuzz/corpus/%s", folder_length, __FILE__, trial->name);
    ws_folder_visit(folder, try_file, trial);
    printf("%s: %d accepted, %d refused\n", trial->name, trial->accepted, trial->refused);
    CHECK(trial->accepted > 0 && trial->refused > 0);
  }
  return 0;
}
