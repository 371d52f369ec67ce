// Logs of drivers that ignore #line.
#include "backend/opencl/log.h"
#include "check.h"

int main(void) {
  const char source[] = "one\n#line 1 \"mine.cl\"\nthree\nfour\n#line 70\nsix";
  ws_text_t log = {0};
  ws_opencl_log_relocate("<kernel>:1:2: a\n<kernel>:4:8: b\n<kernel>:6:1: c", source, &log);
  CHECK(strcmp(ws_text_string(&log), "<kernel>:1:2: a\nmine.cl:2:8: b\nmine.cl:70:1: c") == 0);
  ws_text_free(&log);
  return 0;
}
