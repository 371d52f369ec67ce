// Loads the ELF objects that ld.lld links, on a system that does not. They need no other library.
#include "base/os/shared_object.h"

#include <stdatomic.h>
#include <string.h>

#include "base/elf.h"
#include "base/elf_format.h"
#include "base/os/loader/imports.h"
#include "base/os/loader/thread_storage.h"
#include "base/os/platform.h"
#include "base/os/space.h"

#define LARGEST_IMAGE (UINT64_C(1) << 40)

// The processor's number, and its relocations.
enum {
  MACHINE = WS_PER_PROCESSOR(62, 183, 0),
  ABSOLUTE = WS_PER_PROCESSOR(1, 257, 1),
  GLOBAL_DATA = WS_PER_PROCESSOR(6, 1025, 6),
  JUMP_SLOT = WS_PER_PROCESSOR(7, 1026, 7),
  RELATIVE = WS_PER_PROCESSOR(8, 1027, 8),
  TLS_MODULE = 16,
  TLS_OFFSET = 17,
  TLS_DESCRIPTOR = 1031,
};

typedef struct span_t {
  const void* items;
  size_t count;
} span_t;

struct ws_shared_object_t {
  char* base;
  size_t size;
  span_t symbols, names;
  ws_tls_plan_t storage;
  ws_tls_index_t* indices;  // what its TLS descriptors point to
  size_t index_count;
};

static ws_status_t refuse(const char* reason, const char* name) {
  return WS_FAIL(WS_ERROR_COMPILE, "the compiled kernel does not load: %s%s", reason, name);
}

static bool holds(uint64_t whole, uint64_t offset, uint64_t size) {
  return offset <= whole && size <= whole - offset;
}

static span_t segments_of(const ws_text_t* file) {
  const Elf64_Ehdr* header = (const void*)file->data;
  return (span_t){file->data + header->e_phoff, header->e_phnum};
}

// The loaded copy of a section.
static span_t table_of(const ws_shared_object_t* object, const ws_text_t* file, const char* name,
                       size_t item_size) {
  const ws_elf_section_t section = ws_elf_section(file, name);
  if (!holds(object->size, section.address, section.size)) return (span_t){0};
  return (span_t){object->base + section.address, section.size / item_size};
}

static ws_status_t map_segments(ws_shared_object_t* object, const ws_text_t* file) {
  static _Atomic uint64_t serial;
  const span_t segments = segments_of(file);
  const Elf64_Phdr *first = segments.items, *end = first + segments.count;
  for (const Elf64_Phdr* segment = first; segment < end; segment++) {
    if (!holds(file->size, segment->p_offset, segment->p_filesz) ||
        segment->p_filesz > segment->p_memsz ||
        !holds(LARGEST_IMAGE, segment->p_vaddr, segment->p_memsz))
      return refuse("it is damaged", "");
    const uint64_t size = segment->p_type == PT_TLS ? segment->p_filesz : segment->p_memsz;
    object->size = WS_MAX(object->size, segment->p_vaddr + size);
  }
  if (!(object->base = ws_region_map(object->size, false))) return WS_FAIL_HOST_MEMORY();
  for (const Elf64_Phdr* segment = first; segment < end; segment++) {
    char* place = object->base + segment->p_vaddr;
    if (segment->p_type == PT_LOAD)
      memcpy(place, file->data + segment->p_offset, segment->p_filesz);
    if (segment->p_type == PT_TLS)
      object->storage = (ws_tls_plan_t){++serial, place, segment->p_filesz, segment->p_memsz,
                                        WS_MAX(segment->p_align, 1)};
  }
  object->symbols = table_of(object, file, ".dynsym", sizeof(Elf64_Sym));
  object->names = table_of(object, file, ".dynstr", 1);
  return WS_OK;
}

static const char* name_of(const ws_shared_object_t* object, const Elf64_Sym* symbol) {
  const char* names = object->names.items;
  return symbol->st_name < object->names.count && !names[object->names.count - 1]
             ? names + symbol->st_name
             : "";
}

static ws_status_t resolve(const ws_shared_object_t* object, const Elf64_Sym* symbol,
                           uint64_t* out_address) {
  const char* name = name_of(object, symbol);
  *out_address = symbol->st_shndx != SHN_UNDEF         ? (uintptr_t)object->base + symbol->st_value
                 : strcmp(name, "__tls_get_addr") == 0 ? (uintptr_t)ws_tls_find
                                                       : (uintptr_t)ws_import_find(name);
  return *out_address ? WS_OK : refuse("undefined symbol: ", name);
}

static ws_status_t relocate(ws_shared_object_t* object, const Elf64_Rela* relocation) {
  const uint32_t type = ELF64_R_TYPE(relocation->r_info);
  const size_t size = type == TLS_DESCRIPTOR ? 16 : 8;
  if (ELF64_R_SYM(relocation->r_info) >= object->symbols.count ||
      !holds(object->size, relocation->r_offset, size))
    return refuse("it is damaged", "");
  const Elf64_Sym* symbol =
      (const Elf64_Sym*)object->symbols.items + ELF64_R_SYM(relocation->r_info);
  uint64_t words[2];
  switch (type) {
    case ABSOLUTE:
    case GLOBAL_DATA:
    case JUMP_SLOT:
      WS_TRY(resolve(object, symbol, words));
      words[0] += relocation->r_addend;
      break;
    case RELATIVE: words[0] = (uintptr_t)object->base + relocation->r_addend; break;
    case TLS_MODULE: words[0] = (uintptr_t)&object->storage; break;
    case TLS_OFFSET: words[0] = symbol->st_value + relocation->r_addend; break;
#ifdef __aarch64__
    case TLS_DESCRIPTOR:
      object->indices[object->index_count] =
          (ws_tls_index_t){&object->storage, symbol->st_value + relocation->r_addend};
      words[0] = (uintptr_t)ws_tls_resolve;
      words[1] = (uintptr_t)&object->indices[object->index_count++];
      break;
#endif
    default: return refuse("an unknown kind of relocation, for ", name_of(object, symbol));
  }
  memcpy(object->base + relocation->r_offset, words, size);
  return WS_OK;
}

static ws_status_t relocate_all(ws_shared_object_t* object, const ws_text_t* file) {
  const span_t tables[] = {table_of(object, file, ".rela.dyn", sizeof(Elf64_Rela)),
                           table_of(object, file, ".rela.plt", sizeof(Elf64_Rela))};
  object->indices = ws_calloc(tables[0].count + tables[1].count + 1, sizeof *object->indices);
  if (!object->indices) return WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < WS_COUNT_OF(tables); i++)
    for (size_t j = 0; j < tables[i].count; j++)
      WS_TRY(relocate(object, (const Elf64_Rela*)tables[i].items + j));
  return WS_OK;
}

// No page is ever both writable and executable.
static ws_status_t protect_code(const ws_shared_object_t* object, const ws_text_t* file) {
  const span_t segments = segments_of(file);
  for (size_t i = 0; i < segments.count; i++) {
    const Elf64_Phdr* segment = (const Elf64_Phdr*)segments.items + i;
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    const uint64_t before = segment->p_vaddr % WS_PER_PROCESSOR(4096, 16384, 4096);
    if (!ws_region_make_code(object->base + segment->p_vaddr - before, before + segment->p_memsz))
      return refuse("the system lets this program make no code of its own", "");
  }
  return WS_OK;
}

ws_status_t ws_shared_object_load(const ws_text_t* file, ws_shared_object_t** out_object) {
  if (!ws_elf_is_whole(file) || ((const Elf64_Ehdr*)(void*)file->data)->e_machine != MACHINE)
    return refuse("it is no ELF file for this processor", "");
  ws_shared_object_t* object = ws_calloc(1, sizeof *object);
  if (!object) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = map_segments(object, file);
  if (!status) status = relocate_all(object, file);
  if (!status) status = protect_code(object, file);
  if (status) {
    ws_shared_object_unload(object);
    return status;
  }
  typedef void (*constructor_t)(void);
  const span_t constructors = table_of(object, file, ".init_array", sizeof(constructor_t));
  for (size_t i = 0; i < constructors.count; i++) ((const constructor_t*)constructors.items)[i]();
  *out_object = object;
  return WS_OK;
}

void ws_shared_object_unload(ws_shared_object_t* object) {
  if (object->base) ws_region_unmap(object->base, object->size);
  free(object->indices);
  free(object);
}

void* ws_shared_object_symbol(ws_shared_object_t* object, const char* name) {
  for (size_t i = 0; i < object->symbols.count; i++) {
    const Elf64_Sym* symbol = (const Elf64_Sym*)object->symbols.items + i;
    if (symbol->st_shndx != SHN_UNDEF && strcmp(name_of(object, symbol), name) == 0)
      return object->base + symbol->st_value;
  }
  return NULL;
}
