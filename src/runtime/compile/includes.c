#include "runtime/compile/includes.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/os/file.h"
#include "base/token.h"

// Paths such as "../a/x.h" can name one file in endless ways.
enum { MAX_FILES = 4096 };

typedef struct walk_t {
  ws_strings_t folders, files;
  bool is_certain;
} walk_t;

static void add_candidate(walk_t* walk, const char* folder, size_t folder_length, const char* name,
                          size_t length) {
  ws_text_t path = {0};
  ws_file_info_t info;
  if (!ws_path_is_absolute(name)) ws_text_printf(&path, "%.*s/", (int)folder_length, folder);
  ws_text_write(&path, name, length);
  walk->is_certain &= !path.failed;
  if (!path.failed && ws_file_info(path.data, &info) && info.is_regular &&
      !ws_strings_contain(&walk->files, path.data))
    ws_strings_add_text(&walk->files, &path);
  ws_text_free(&path);
}

// Compilers differ in where they look first, so every file of that name counts.
static void add_candidates(walk_t* walk, const char* includer, const char* name, size_t length) {
  if (includer)
    add_candidate(walk, includer, (size_t)(ws_path_name(includer) - 1 - includer), name, length);
  for (size_t i = 0; i < walk->folders.count; i++)
    add_candidate(walk, walk->folders.items[i], strlen(walk->folders.items[i]), name, length);
}

static void scan(walk_t* walk, const char* path, const char* text) {
  for (ws_token_t token; (token = ws_token_next(&text)).length;) {
    if (!ws_token_is(token, "#") || !ws_token_is(ws_token_peek(text), "include")) continue;
    ws_token_next(&text);
    const char* open = ws_token_peek(text).start;
    if (*open == '"' || *open == '<')
      add_candidates(walk, path, open + 1, strcspn(open + 1, "\">\n"));
    else
      walk->is_certain = false;
  }
}

// The value of options[i] if it is `flag`, whether the value is joined to it or comes next.
static const char* option_value(const ws_strings_t* options, size_t i, const char* flag) {
  if (!ws_string_starts_with(options->items[i], flag)) return NULL;
  const char* value = options->items[i] + strlen(flag);
  return *value ? value + strspn(value, "= ") : options->items[i + 1];
}

static void read_options(walk_t* walk, const ws_strings_t* options) {
  const char* const folder_flags[] = {"-I", "--include-path", "-isystem", "-iquote"};
  const char* const file_flags[] = {"-include", "--pre-include"};
  const char* value;
  ws_strings_add(&walk->folders, ".");
  for (size_t i = 0; i < options->count; i++)
    for (size_t k = 0; k < WS_COUNT_OF(folder_flags); k++)
      if ((value = option_value(options, i, folder_flags[k])))
        ws_strings_add(&walk->folders, value);
  for (size_t i = 0; i < options->count; i++)
    for (size_t k = 0; k < WS_COUNT_OF(file_flags); k++)
      if ((value = option_value(options, i, file_flags[k])))
        add_candidates(walk, NULL, value, strlen(value));
}

static bool append_files(const ws_source_t* source, bool as_hashes, ws_text_t* text) {
  walk_t walk = {.is_certain = true};
  read_options(&walk, &source->options);
  scan(&walk, NULL, source->text);
  for (size_t i = 0; i < walk.files.count && walk.is_certain; i++) {
    ws_text_t content = {0};
    walk.is_certain = i < MAX_FILES && !ws_file_read_all(walk.files.items[i], &content);
    if (as_hashes)
      ws_text_printf(text, "%s %" PRIx64 "\n", walk.files.items[i],
                     ws_hash(content.data, content.size));
    else
      ws_text_printf(text, "%s\n", ws_text_string(&content));
    scan(&walk, walk.files.items[i], ws_text_string(&content));
    ws_text_free(&content);
  }
  const bool is_certain = walk.is_certain && !walk.folders.failed && !walk.files.failed;
  ws_strings_free(&walk.folders);
  ws_strings_free(&walk.files);
  return is_certain;
}

bool ws_includes_fingerprint(const ws_source_t* source, ws_text_t* key) {
  return append_files(source, true, key);
}

bool ws_includes_read(const ws_source_t* source, ws_text_t* contents) {
  return append_files(source, false, contents);
}
