#include "backend/cpu/copies.h"

#include <stdlib.h>
#include <string.h>

// Up to the next comma or closing bracket outside brackets, since an address may be an expression.
static const char* end_of_operand(const char* at) {
  for (int depth = 0; *at && (depth || !strchr(",)", *at)); at++)
    depth += (*at == '(') - (*at == ')');
  return at;
}

// Such a line is:
//   call void @llvm.memcpy.p0.p0.i64(ptr align 16 %9, ptr align 4 %4, i64 16, i1 false), !dbg !7
static void check_copy(const char* line, ws_text_t* checked) {
  const char *place = strstr(line, ", !dbg "), *operand = strchr(line, '(');
  for (int side = 0; side < 2 && place && operand && *operand; side++) {
    const char *type = operand + 1, *end = end_of_operand(type), *mark = strstr(type, " align ");
    operand = end;
    if (!mark || mark > end) continue;
    char* address;
    const long long alignment = strtoll(mark + strlen(" align "), &address, 10);
    if (alignment > 1)
      ws_text_printf(checked, "  call void @ws_check_alignment(%.*s%.*s, i64 %lld)%s\n",
                     (int)(mark - type), type, (int)(end - address), address, alignment, place);
  }
}

void ws_cpu_check_copies(const char* code, ws_text_t* checked) {
  ws_text_t line = {0};
  while (*code) {
    const size_t length = strcspn(code, "\n");
    if (ws_string_starts_with(code, "  call void @llvm.memcpy.")) {
      ws_text_truncate(&line, 0);
      ws_text_write(&line, code, strcspn(code, "\r\n"));
      check_copy(ws_text_string(&line), checked);
    }
    const size_t whole = length + (code[length] == '\n');
    ws_text_write(checked, code, whole);
    code += whole;
  }
  checked->failed |= line.failed;
  ws_text_free(&line);
}
