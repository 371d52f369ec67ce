// libFuzzer's entry point. tests/fuzz/run builds it once for each target.
#include "targets.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_npy_header
#endif

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FUZZ_TARGET((const char*)data, size);
  return 0;
}
