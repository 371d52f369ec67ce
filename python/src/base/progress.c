// A line on the terminal while the library compiles or checks kernels for a long time.
//
// The line is drawn at the cursor, which does not move, and is erased before the call that waited
// returns. So the program's own output never meets it. No Python runs here.
#include "base/progress.h"
// After Python.h, which chooses what the system's headers declare.
#include <stdio.h>

#include "base/os/system.h"
#include "base/os/thread.h"

static const double patience = 0.7;       // the seconds of work before the line appears
static const double longest_gap = 1;      // work that is further apart starts a new spell
static const double tick_period = 0.1;    // of the spinner
static const double least_period = 2e-3;  // between two drawings, to spare a slow terminal

// A spell is a run of compiles and checks with only short gaps.
static struct {
  int running[WS_ACTIVITY_CHECK + 1];
  unsigned begun[WS_ACTIVITY_CHECK + 1];
  double busy_seconds, changed_at, drawn_at;
  bool is_shown, has_ticker;
  char kernel[48];
} spell;
static ws_mutex_t lock = WS_MUTEX_INIT;

static bool is_busy(void) {
  return spell.running[WS_ACTIVITY_COMPILE] || spell.running[WS_ACTIVITY_CHECK];
}

static void advance(void) {
  const double now = ws_clock_seconds();
  if (is_busy()) spell.busy_seconds += now - spell.changed_at;
  spell.changed_at = now;
}

static void draw(void) {
  if (spell.busy_seconds < patience || spell.changed_at < spell.drawn_at + least_period ||
      !ws_stderr_is_watched())
    return;
  char text[128];
  if (spell.running[WS_ACTIVITY_COMPILE])
    snprintf(text, sizeof text, "compiling kernel %u", spell.begun[WS_ACTIVITY_COMPILE]);
  else
    snprintf(text, sizeof text, "checking %s, launch %u", spell.kernel,
             spell.begun[WS_ACTIVITY_CHECK]);
  // Save the cursor, turn wrapping off, write, clear the rest, and put both back.
  fprintf(stderr, "\0337\033[?7l%c warpsmith: %s (%.0f s)\033[K\033[?7h\0338",
          "-\\|/"[(uint64_t)(spell.busy_seconds / tick_period) % 4], text, spell.busy_seconds);
  fflush(stderr);
  spell.is_shown = true;
  spell.drawn_at = spell.changed_at;
}

static void erase(void) {
  if (!spell.is_shown) return;
  fputs("\033[K", stderr);
  fflush(stderr);
  spell.is_shown = false;
}

static void forget_spell(void) { memset(&spell, 0, sizeof spell); }

static void tick_until_idle(void) {
  for (bool is_over = false; !is_over;) {
    ws_sleep(tick_period);
    ws_mutex_lock(&lock);
    if (is_busy()) {
      advance();
      draw();
    } else if (ws_clock_seconds() > spell.changed_at + longest_gap) {
      forget_spell();
      is_over = true;
    }
    ws_mutex_unlock(&lock);
  }
}

void show_progress(ws_activity_t activity, const char* kernel, bool has_ended) {
  ws_mutex_lock(&lock);
  advance();
  if (has_ended) {
    spell.running[activity] -= spell.running[activity] > 0;
    erase();
  } else if (spell.has_ticker || (ws_stderr_is_watched() && ws_thread_start(tick_until_idle))) {
    spell.has_ticker = true;
    spell.running[activity]++;
    spell.begun[activity]++;
    if (kernel) snprintf(spell.kernel, sizeof spell.kernel, "%s", kernel);
    draw();
  }
  ws_mutex_unlock(&lock);
}

// A daemon thread may still be compiling.
static void erase_for_good(void) {
  ws_mutex_lock(&lock);
  erase();
  spell.drawn_at = INFINITY;
  ws_mutex_unlock(&lock);
}

bool progress_init(void) {
  const char *setting = ws_environment("WARPSMITH_PROGRESS"), *terminal = ws_environment("TERM");
  if ((setting && strcmp(setting, "0") == 0) || (terminal && strcmp(terminal, "dumb") == 0))
    return false;
  ws_process_at_fork(forget_spell);
  Py_AtExit(erase_for_good);
  return true;
}
