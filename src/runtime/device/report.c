// The report on devices and back ends, as text and as JSON.
#include <inttypes.h>
#include <string.h>

#include "runtime/device/current.h"

static void append_indented(ws_text_t* text, const char* lines) {
  for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
    length = strcspn(lines, "\n");
    ws_text_printf(text, "\n    %.*s", (int)length, lines);
  }
}

void ws_backend_explain(const ws_loaded_backend_t* loaded, ws_text_t* text) {
  ws_text_append(text, loaded->probe.problem);
  append_indented(text, ws_text_string(&loaded->probe.log));
  ws_text_printf(text, "\n  remedy: %s", loaded->probe.remedy);
}

static void write_backend_text(const ws_loaded_backend_t* loaded, const ws_device_t* chosen,
                               ws_text_t* text) {
  ws_text_printf(text, "\n%s: %s", loaded->backend->kind,
                 loaded->device_count ? "available" : "unavailable");
  for (size_t i = 0; i < loaded->device_count; i++) {
    const ws_device_t* device = &loaded->devices[i];
    ws_text_printf(text, "\n  %-9s %s, %d compute units, %.1f GiB%s", device->id,
                   device->target->name, device->target->compute_units,
                   (double)device->target->total_memory / (1 << 30),
                   device == chosen ? " (default)" : "");
  }
  if (loaded->probe.problem) {
    ws_text_append(
        text, loaded->probe.gpu_unusable ? "\n  a GPU is present but cannot be used: " : "\n  ");
    ws_backend_explain(loaded, text);
  } else {
    append_indented(text, ws_text_string(&loaded->probe.log));
  }
  ws_text_append(text, "\n");
}

// Starts an item of a JSON list or, given a name, of an object.
static void begin_item(ws_text_t* text, const char* name) {
  if (text->size && !strchr("[{", text->data[text->size - 1])) ws_text_append(text, ", ");
  if (name) ws_text_printf(text, "\"%s\": ", name);
}

static void write_string(ws_text_t* text, const char* name, const char* value) {
  begin_item(text, name);
  if (value)
    ws_text_quote(text, value);
  else
    ws_text_append(text, "null");
}

static void write_literal(ws_text_t* text, const char* name, const char* literal) {
  begin_item(text, name);
  ws_text_append(text, literal);
}

static void write_attribute(void* context, const char* name, int64_t number, const char* value) {
  if (value) {
    write_string(context, name, value);
    return;
  }
  begin_item(context, name);
  ws_text_printf(context, "%" PRId64, number);
}

static void write_backend_json(const ws_loaded_backend_t* loaded, ws_text_t* text) {
  write_literal(text, loaded->backend->kind, "{");
  write_literal(text, "available", loaded->device_count ? "true" : "false");
  write_literal(text, "gpu_unusable", loaded->probe.gpu_unusable ? "true" : "false");
  write_string(text, "problem", loaded->probe.problem);
  write_string(text, "log", ws_text_string(&loaded->probe.log));
  write_string(text, "remedy", loaded->probe.remedy);
  ws_text_append(text, "}");
}

static ws_status_t write_devices_json(size_t count, ws_device_t* const* devices, ws_text_t* text) {
  write_literal(text, "devices", "[");
  for (size_t i = 0; i < count; i++) {
    write_literal(text, NULL, "{");
    write_string(text, "id", devices[i]->id);
    write_string(text, "kind", devices[i]->backend->kind);
    write_string(text, "name", devices[i]->target->name);
    write_literal(text, "is_gpu", devices[i]->target->is_gpu ? "true" : "false");
    write_literal(text, "attributes", "{");
    WS_TRY(ws_device_attributes(devices[i], write_attribute, text));
    ws_text_append(text, "}}");
  }
  ws_text_append(text, "]");
  return WS_OK;
}

static ws_status_t write_report(bool as_json, ws_text_t* text) {
  size_t count;
  ws_device_t* const* devices;
  WS_TRY(ws_device_list(&count, &devices));
  ws_device_t* chosen = NULL;
  const char* no_default = ws_device_default(&chosen) ? ws_last_error() : NULL;
  if (as_json) {
    ws_text_append(text, "{");
    write_string(text, "version", ws_version());
    write_string(text, "default_device", chosen ? chosen->id : NULL);
    write_string(text, "default_device_error", no_default);
    WS_TRY(write_devices_json(count, devices, text));
    write_literal(text, "backends", "{");
  } else {
    ws_text_printf(text, "Warpsmith %s\n", ws_version());
    if (no_default) ws_text_printf(text, "There is no default device. %s\n", no_default);
  }
  for (int i = 0; i < WS_BACKEND_COUNT; i++) {
    const ws_loaded_backend_t* loaded;
    WS_TRY(ws_backend_load(i, &loaded));
    if (as_json)
      write_backend_json(loaded, text);
    else
      write_backend_text(loaded, chosen, text);
  }
  if (as_json) ws_text_append(text, "}}\n");
  return ws_text_status(text);
}

ws_status_t ws_info_report(ws_report_format_t format, char** out_text) {
  WS_REQUIRE(out_text);
  if (format != WS_REPORT_TEXT && format != WS_REPORT_JSON)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no format of report", (int)format);
  ws_text_t text = {0};
  const ws_status_t status = write_report(format == WS_REPORT_JSON, &text);
  if (status)
    ws_text_free(&text);
  else
    *out_text = text.data;
  return status;
}
