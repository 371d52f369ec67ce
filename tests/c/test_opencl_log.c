// The logs of NVIDIA's driver, which ignores #line and remarks on every kernel.
#include "backend/opencl/log.h"
#include "check.h"

int main(void) {
  const char source[] = "one\n#line 1 \"mine.cl\"\nthree\nfour\n#line 70\nsix";
  ws_text_t log = {0};
  ws_opencl_log_relocate("<kernel>:1:2: a\n<kernel>:4:8: b\n<kernel>:6:1: c", source, &log);
  CHECK(strcmp(ws_text_string(&log), "<kernel>:1:2: a\nmine.cl:2:8: b\nmine.cl:70:1: c") == 0);
  ws_text_truncate(&log, 0);
  ws_text_append(&log,
                 "a\n(): Warning: Function k is a kernel, so overriding noinline attribute.\nb");
  ws_opencl_log_drop_noise(&log);
  CHECK(strcmp(ws_text_string(&log), "a\nb") == 0);
  ws_text_free(&log);
  return 0;
}
