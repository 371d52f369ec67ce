// Whether a kernel's threads wait for one another. The three compilers have no common way to say,
// so this follows names through the text, without the preprocessor. A doubt counts as yes.
#include <string.h>

#include "base/token.h"
#include "module/declarations.h"
#include "module/module.h"
#include "runtime/compile/includes.h"

enum { UNKNOWN, INDEPENDENT, COOPERATIVE };

static bool is_cooperative_word(ws_token_t token) {
  // clang-format off
  static const char* const prefixes[] = {
      "__syncthreads", "__syncwarp", "__shfl", "__ballot", "__all_sync", "__any_sync", "__uni_sync",
      "__match_a", "__reduce_", "__activemask", "__barrier_", "mma_sync",
      // Cooperative groups, and CUB.
      "this_thread_block", "this_cluster", "coalesced_threads", "BlockReduce", "BlockScan",
      "BlockLoad", "BlockStore", "BlockRadix", "BlockMerge", "BlockExchange", "BlockHistogram",
      "BlockShuffle", "BlockAdjacent", "BlockDiscontinuity", "WarpReduce", "WarpScan", "WarpLoad",
      "WarpStore", "WarpMerge", "WarpExchange",
      // OpenCL C.
      "async_work_group_", "wait_group_events", "work_group_a", "work_group_b", "work_group_reduce",
      "work_group_scan", "sub_group_a", "sub_group_b", "sub_group_reduce", "sub_group_scan",
      "sub_group_shuffle", "intel_sub_group_"};
  // clang-format on
  static const char* const instructions[] = {"bar.",   "barrier.", "shfl.",  "vote.",
                                             "match.", "redux.",   ".sync.", "activemask"};
  for (size_t i = 0; i < WS_COUNT_OF(prefixes); i++)
    if (ws_string_starts_with(token.start, prefixes[i])) return true;
  for (size_t i = 0; *token.start == '"' && i < WS_COUNT_OF(instructions); i++)
    if (ws_bytes_contain(token.start, token.length, instructions[i], strlen(instructions[i])))
      return true;
  return ws_token_is(token, "barrier");
}

static void keep(void* value) { (void)value; }

// Adds the names in a part of the text. True at the first that is cooperative.
static bool read_names(const char* at, const char* end, ws_map_t* names, bool* has_grown) {
  for (ws_token_t token; (token = ws_token_next(&at)).length && token.start < end;) {
    if (is_cooperative_word(token)) return true;
    if (!ws_token_is_identifier(token) || ws_map_find(names, token.start, token.length)) continue;
    if (ws_map_add(names, token.start, token.length, keep, &(void*){names})) return true;
    *has_grown = true;
  }
  return false;
}

static const char* skip_block(const char* at) {
  int depth = 1;
  for (ws_token_t token; depth && (token = ws_token_next(&at)).length;)
    depth += ws_token_is(token, "{") - ws_token_is(token, "}");
  return at;
}

static const char* skip_line(const char* at) {
  while (*(at += strcspn(at, "\n")) && (at[-1] == '\\' || (at[-1] == '\r' && at[-2] == '\\'))) at++;
  return at;
}

typedef struct search_t {
  ws_token_t kernel;
  ws_map_t names;  // those that the kernel reaches
  bool has_grown, has_kernel;
} search_t;

static bool is_reached(const search_t* search, ws_token_t token) {
  return ws_map_find(&search->names, token.start, token.length);
}

// Reads each macro, function and type whose name is reached. True if one is cooperative.
static bool sweep(const char* at, search_t* search) {
  bool is_wanted = false, is_kernel = false, is_global = false, is_scope = false,
       follows_struct = false;
  bool is_alias = false;
  int parentheses = 0;
  for (ws_token_t token; (token = ws_token_next(&at)).length;) {
    if (ws_token_is(token, "#")) {
      const char* end = skip_line(at);
      if (ws_token_is(ws_token_next(&at), "define") && is_reached(search, ws_token_peek(at)) &&
          read_names(at, end, &search->names, &search->has_grown))
        return true;
      at = end;
      continue;
    }
    is_alias |= ws_token_is(token, "typedef") || ws_token_is(token, "using");
    if (is_alias && is_cooperative_word(token)) return true;
    parentheses += ws_token_is(token, "(") - ws_token_is(token, ")");
    const bool is_called = ws_token_is_identifier(token) && !parentheses &&
                           (follows_struct || strchr("(<", *ws_token_peek(at).start));
    const bool is_keyword =
        ws_string_starts_with(token.start, "__") || ws_token_is(token, "template");
    is_wanted |=
        ws_token_is(token, "operator") || (is_called && !is_keyword && is_reached(search, token));
    is_kernel |= is_called && ws_tokens_equal(token, search->kernel);
    is_global |= ws_token_is(token, "__global__");
    follows_struct = ws_token_is(token, "struct") || ws_token_is(token, "class");
    is_scope |= ws_token_is(token, "namespace") ||
                (*token.start == '"' && ws_token_is(ws_token_peek(at), "{"));
    if (ws_token_is(token, "{") && !is_scope) {
      const char* end = skip_block(at);
      search->has_kernel |= is_kernel;
      // A type's methods are reached through the type, or by their own names.
      for (ws_token_t inner; !is_wanted && (inner = ws_token_next(&at)).start < end;)
        is_wanted = ws_token_is(inner, "__device__");
      if (((is_wanted && !is_global) || is_kernel) &&
          read_names(token.start, end, &search->names, &search->has_grown))
        return true;
      at = end;
    }
    if (strchr("{};", *token.start))
      is_wanted = is_kernel = is_global = is_alias = is_scope = false;
  }
  return false;
}

static bool cooperates(const char* text, const char* kernel) {
  search_t search = {.kernel = ws_declarations_base_name(kernel)};
  // A template's arguments may name functions and types too.
  bool found = read_names(kernel, kernel + strlen(kernel), &search.names, &search.has_grown);
  while (!found && search.has_grown) {
    search.has_grown = false;
    found = sweep(text, &search);
  }
  if (!found && !search.has_kernel)  // a macro makes it
    found = read_names(text, text + strlen(text), &search.names, &search.has_grown);
  ws_map_free(&search.names, keep);
  return found;
}

ws_status_t ws_kernel_cooperates(ws_kernel_t* kernel, bool* out_cooperates) {
  if (kernel->cooperation == UNKNOWN) {
    const ws_module_t* module = kernel->module;
    ws_text_t text = {0};
    ws_text_append(&text, ws_text_string(&module->text));
    const ws_source_t source = {.text = ws_text_string(&module->text), .options = module->options};
    const bool is_seen =
        !ws_module_is_binary(module) && !module->is_linked && ws_includes_read(&source, &text);
    const ws_status_t status = ws_text_status(&text);
    if (!status)
      kernel->cooperation =
          !is_seen || cooperates(text.data, kernel->signature.name) ? COOPERATIVE : INDEPENDENT;
    ws_text_free(&text);
    WS_TRY(status);
  }
  *out_cooperates = kernel->cooperation == COOPERATIVE;
  return WS_OK;
}
