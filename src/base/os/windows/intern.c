#include "base/os/windows/intern.h"

#include <string.h>

#include "base/os/thread.h"

typedef struct kept_t {
  struct kept_t* next;
  char string[];
} kept_t;

const char* ws_intern(ws_text_t* text) {
  static ws_mutex_t lock = WS_MUTEX_INIT;
  static kept_t* all;
  kept_t* kept = NULL;
  if (text->size && !text->failed) {
    ws_mutex_lock(&lock);
    for (kept = all; kept && strcmp(kept->string, text->data) != 0;) kept = kept->next;
    if (!kept && (kept = malloc(sizeof *kept + text->size + 1))) {
      memcpy(kept->string, text->data, text->size + 1);
      kept->next = all;
      all = kept;
    }
    ws_mutex_unlock(&lock);
  }
  ws_text_free(text);
  return kept ? kept->string : NULL;
}
