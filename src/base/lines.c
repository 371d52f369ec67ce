#include "base/lines.h"

#include <string.h>

#include "base/elf.h"

// The opcodes of a line program that matter here, as the DWARF standard numbers them.
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS };
enum { MAX_NAMES = 256 };

typedef struct reader_t {
  const unsigned char *at, *end;
} reader_t;

static uint64_t read_fixed(reader_t* reader, int size) {
  uint64_t value = 0;
  for (int i = 0; i < size && reader->at < reader->end; i++)
    value |= (uint64_t)*reader->at++ << 8 * i;
  return value;
}

static int64_t read_leb(reader_t* reader, bool is_signed) {
  uint64_t value = 0, byte;
  int shift = 0;
  do {
    byte = read_fixed(reader, 1);
    value |= (byte & 127) << shift;
    shift += 7;
  } while (byte & 128 && shift < 63);
  return (int64_t)(is_signed && byte & 64 ? value | ~UINT64_C(0) << shift : value);
}

static void skip(reader_t* reader, uint64_t size) {
  reader->at += WS_MIN(size, (uint64_t)(reader->end - reader->at));
}

static const char* read_string(reader_t* reader) {
  const char* string = (const char*)reader->at;
  const size_t room = (size_t)(reader->end - reader->at), length = strnlen(string, room);
  skip(reader, length + 1);
  return length < room ? string : "";
}

typedef struct unit_t {
  uint64_t step;  // the least size of an instruction
  int line_base, line_range, opcode_base;
  const unsigned char* operand_counts;
  const char *folders[MAX_NAMES], *files[MAX_NAMES];
  size_t folder_of[MAX_NAMES];
} unit_t;

static bool read_header(reader_t* reader, unit_t* unit) {
  const uint64_t version = read_fixed(reader, 2), size = read_fixed(reader, 4);
  reader_t header = *reader;
  skip(reader, size);
  header.end = reader->at;
  unit->step = read_fixed(&header, 1);
  skip(&header, version >= 4 ? 2 : 1);
  unit->line_base = (int)(read_fixed(&header, 1) ^ 128) - 128;
  unit->line_range = (int)read_fixed(&header, 1);
  unit->opcode_base = (int)read_fixed(&header, 1);
  if (!unit->opcode_base) return false;
  unit->operand_counts = header.at - 1;
  skip(&header, (uint64_t)unit->opcode_base - 1);
  const char* name;
  for (size_t i = 1; *(name = read_string(&header)); i++)
    if (i < MAX_NAMES) unit->folders[i] = name;
  for (size_t i = 1; i < MAX_NAMES && *(name = read_string(&header)); i++) {
    unit->files[i] = name;
    unit->folder_of[i] = (size_t)read_leb(&header, false) % MAX_NAMES;
    read_leb(&header, false);
    read_leb(&header, false);
  }
  return version <= 4 && unit->line_range && header.at - unit->operand_counts > unit->opcode_base;
}

typedef struct row_t {
  uint64_t address;
  size_t file;
  int line;
  bool is_last;  // of its sequence
} row_t;

// Runs one instruction of the line program. True if it makes a row.
static bool step(reader_t* reader, const unit_t* unit, row_t* row) {
  const int opcode = (int)read_fixed(reader, 1);
  if (opcode >= unit->opcode_base || opcode == CONST_ADD_PC) {
    const int adjusted = (opcode == CONST_ADD_PC ? 255 : opcode) - unit->opcode_base;
    row->address += (uint64_t)(adjusted / unit->line_range) * unit->step;
    if (opcode != CONST_ADD_PC) row->line += unit->line_base + adjusted % unit->line_range;
    return opcode != CONST_ADD_PC;
  }
  switch (opcode) {
    case EXTENDED: {
      const uint64_t size = (uint64_t)read_leb(reader, false);
      reader_t operands = *reader;
      skip(reader, size);
      const uint64_t kind = read_fixed(&operands, 1);
      if (kind == SET_ADDRESS) row->address = read_fixed(&operands, 8);
      return row->is_last = kind == END_SEQUENCE;
    }
    case ADVANCE_PC: row->address += (uint64_t)read_leb(reader, false) * unit->step; break;
    case ADVANCE_LINE: row->line += (int)read_leb(reader, true); break;
    case SET_FILE: row->file = (size_t)read_leb(reader, false) % MAX_NAMES; break;
    case FIXED_ADVANCE_PC: row->address += read_fixed(reader, 2); break;
    default:
      for (int i = 0; i < unit->operand_counts[opcode]; i++) read_leb(reader, false);
  }
  return opcode == COPY;
}

static void write_path(const unit_t* unit, size_t file, ws_text_t* path) {
  const char* folder = unit->folders[unit->folder_of[file]];
  if (folder && strcmp(folder, ".") != 0) ws_text_printf(path, "%s/", folder);
  ws_text_append(path, unit->files[file] ? unit->files[file] : "");
}

static int search_unit(reader_t reader, uint64_t address, bool (*is_skipped)(const char* file),
                       ws_text_t* file) {
  unit_t unit = {0};
  if (!read_header(&reader, &unit)) return 0;
  bool is_kept[MAX_NAMES] = {false};
  for (size_t i = 1; i < MAX_NAMES && unit.files[i]; i++) {
    ws_text_t path = {0};
    write_path(&unit, i, &path);
    is_kept[i] = !is_skipped(ws_text_string(&path));
    ws_text_free(&path);
  }
  const row_t first = {.file = 1, .line = 1};
  row_t row = first, found = {0};
  while (reader.at < reader.end) {
    if (!step(&reader, &unit, &row)) continue;
    if (row.address > address && found.line) {
      write_path(&unit, found.file, file);
      return found.line;
    }
    if (row.address <= address && row.line && is_kept[row.file]) found = row;
    if (row.is_last) row = first, found.line = 0;
  }
  return 0;
}

int ws_lines_find(const ws_text_t* library, uint64_t address, bool (*is_skipped)(const char* file),
                  ws_text_t* file) {
  const ws_elf_section_t section = ws_elf_section(library, ".debug_line");
  if (!section.content) return 0;
  reader_t reader = {section.content, (const unsigned char*)section.content + section.size};
  int line = 0;
  while (!line && reader.at < reader.end) {
    const uint64_t size = read_fixed(&reader, 4);
    reader_t unit = reader;
    skip(&reader, size);
    unit.end = reader.at;
    line = search_unit(unit, address, is_skipped, file);
  }
  return line;
}
