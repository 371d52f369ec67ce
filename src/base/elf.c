#include "base/elf.h"

#include <string.h>

#include "base/elf_format.h"
#include "base/integer.h"

static const Elf64_Ehdr* header_of(const ws_text_t* file) { return (void*)file->data; }

static Elf64_Shdr* sections_of(const ws_text_t* file) {
  return (void*)(file->data + header_of(file)->e_shoff);
}

static bool holds(const ws_text_t* file, uint64_t offset, uint64_t size) {
  return offset <= file->size && size <= file->size - offset;
}

bool ws_elf_is_whole(const ws_text_t* file) {
  const Elf64_Ehdr* header = header_of(file);
  if (file->size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
      header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_shoff % _Alignof(Elf64_Shdr) ||
      !holds(file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)) ||
      !holds(file, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr)))
    return false;
  const Elf64_Shdr* sections = sections_of(file);
  for (int i = 0; i < header->e_shnum; i++)  // vendors have their own types, some without content
    if (sections[i].sh_type != SHT_NOBITS && sections[i].sh_type < SHT_LOOS &&
        !holds(file, sections[i].sh_offset, sections[i].sh_size))
      return false;
  return header->e_shstrndx < header->e_shnum;
}

// Empty unless the section has content in the file, at a multiple of `alignment`.
static ws_elf_section_t content_of(const ws_text_t* file, size_t index, size_t alignment) {
  if (index >= header_of(file)->e_shnum) return (ws_elf_section_t){0};
  const Elf64_Shdr* section = &sections_of(file)[index];
  if (section->sh_type == SHT_NOBITS || section->sh_offset % alignment ||
      !holds(file, section->sh_offset, section->sh_size))
    return (ws_elf_section_t){0};
  return (ws_elf_section_t){file->data + section->sh_offset, section->sh_addr, section->sh_size};
}

// Empty unless the table holds the string, and ends with a zero byte.
static const char* string_at(const ws_text_t* file, size_t table, size_t offset) {
  const ws_elf_section_t section = content_of(file, table, 1);
  const char* strings = section.content;
  return offset < section.size && !strings[section.size - 1] ? strings + offset : "";
}

static const char* section_name(const ws_text_t* file, const Elf64_Shdr* section) {
  return string_at(file, header_of(file)->e_shstrndx, section->sh_name);
}

static size_t find_section(const ws_text_t* file, const char* name) {
  size_t index = 0;
  while (index < header_of(file)->e_shnum &&
         strcmp(section_name(file, &sections_of(file)[index]), name) != 0)
    index++;
  return index;
}

ws_elf_section_t ws_elf_section(const ws_text_t* file, const char* name) {
  const size_t index = find_section(file, name);
  if (index == header_of(file)->e_shnum) return (ws_elf_section_t){0};
  const Elf64_Shdr* section = &sections_of(file)[index];
  return section->sh_type == SHT_NOBITS
             ? (ws_elf_section_t){NULL, section->sh_addr, section->sh_size}
             : content_of(file, index, 1);
}

bool ws_elf_symbol(const ws_text_t* file, size_t index, ws_elf_symbol_t* out_symbol) {
  const Elf64_Shdr *sections = sections_of(file), *table = sections + header_of(file)->e_shnum;
  while (table > sections && (--table)->sh_type != SHT_SYMTAB) continue;
  const ws_elf_section_t symbols =
      content_of(file, (size_t)(table - sections), _Alignof(Elf64_Sym));
  if (table->sh_type != SHT_SYMTAB || index >= symbols.size / sizeof(Elf64_Sym)) return false;
  const Elf64_Sym* symbol = (const Elf64_Sym*)symbols.content + index;
  const Elf64_Shdr* home =
      &sections[symbol->st_shndx < header_of(file)->e_shnum ? symbol->st_shndx : 0];
  *out_symbol = (ws_elf_symbol_t){
      .name = string_at(file, table->sh_link, symbol->st_name),
      .value = symbol->st_value,
      .size = symbol->st_size,
      .is_defined = symbol->st_shndx != SHN_UNDEF,
      .is_thread_local = ELF64_ST_TYPE(symbol->st_info) == STT_TLS,
      .is_variable = ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_size &&
                     home->sh_flags & SHF_WRITE &&
                     !ws_string_starts_with(section_name(file, home), ".data.rel.ro"),
  };
  return true;
}

bool ws_elf_holds_address(const ws_text_t* file, const ws_elf_symbol_t* variable) {
  const ws_elf_section_t section =
      content_of(file, find_section(file, ".rela.dyn"), _Alignof(Elf64_Rela));
  const Elf64_Rela* relocations = section.content;
  for (size_t i = 0; i < section.size / sizeof *relocations; i++)
    if (relocations[i].r_offset - variable->value < variable->size) return true;
  return false;
}

// A section with content cannot grow, but can start on a boundary that is wider than it is.
void ws_elf_space_variables(ws_text_t* file, uint64_t gap) {
  Elf64_Shdr* section = sections_of(file);
  for (int i = 0; i < header_of(file)->e_shnum; i++, section++) {
    if (!(section->sh_flags & SHF_WRITE) || !section->sh_size) continue;
    if (section->sh_type == SHT_NOBITS)
      section->sh_size += gap;
    else if (section->sh_type == SHT_PROGBITS)
      section->sh_addralign = UINT64_C(1)
                              << ws_log2_up(WS_MIN(WS_MAX(2 * section->sh_size, 4096), gap));
  }
}
