// The double's device memory, and sharing it between processes. With FAKE_CUDA_SHARES, each
// allocation maps a file in that folder, behind a header that says which.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fake_cuda.h"

#ifdef _WIN32
void* fake_allocate(size_t size) { return calloc(size, 1); }
void fake_free(void* data) { free(data); }
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HEADER_BYTES = 256, INVALID_HANDLE = 400 };

// It is also the handle. An event's has no size.
typedef struct header_t {
  long process, number;
  size_t size;
} header_t;

static header_t* header_of(void* data) { return (header_t*)((char*)data - HEADER_BYTES); }

static void* map(header_t header, int flags) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%ld-%ld", getenv("FAKE_CUDA_SHARES"), header.process,
           header.number);
  const size_t size = HEADER_BYTES + header.size;
  const int file = open(path, O_RDWR | flags, 0600);
  if (file < 0) return NULL;
  char* start = ftruncate(file, (off_t)size)
                    ? MAP_FAILED
                    : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return start == MAP_FAILED ? NULL : (char*)memcpy(start, &header, sizeof header) + HEADER_BYTES;
}

void* fake_allocate(size_t size) {
  static _Atomic long count;
  return getenv("FAKE_CUDA_SHARES") ? map((header_t){getpid(), ++count, size}, O_CREAT)
                                    : calloc(size, 1);
}

void fake_free(void* data) {
  if (getenv("FAKE_CUDA_SHARES"))
    munmap(header_of(data), HEADER_BYTES + header_of(data)->size);
  else
    free(data);
}

static int write_handle(ws_cuda_ipc_handle_t* handle, header_t header) {
  memcpy(handle, &header, sizeof header);
  return fake_enter();
}

// As with the driver, a process cannot open its own.
static int read_handle(const ws_cuda_ipc_handle_t* handle, header_t* header) {
  TRY(fake_enter());
  memcpy(header, handle, sizeof *header);
  return !header->process              ? INVALID_HANDLE
         : header->process == getpid() ? INVALID_CONTEXT
                                       : SUCCESS;
}

int cuIpcGetMemHandle(ws_cuda_ipc_handle_t* handle, uint64_t address) {
  return getenv("FAKE_CUDA_SHARES") ? write_handle(handle, *header_of(fake_pointer(address)))
                                    : INVALID_VALUE;
}

int cuIpcOpenMemHandle_v2(uint64_t* address, ws_cuda_ipc_handle_t handle, unsigned flags) {
  header_t header;
  TRY(read_handle(&handle, &header));
  return (*address = (uintptr_t)map(header, 0)) ? SUCCESS : INVALID_HANDLE;
}

int cuMemGetAddressRange_v2(uint64_t* start, size_t* size, uint64_t address) {
  *start = address;
  return ANSWER(size, header_of(fake_pointer(address))->size);
}

int cuIpcCloseMemHandle(uint64_t address) {
  fake_free(fake_pointer(address));
  return SUCCESS;
}

int cuIpcGetEventHandle(ws_cuda_ipc_handle_t* handle, void* event) {
  return write_handle(handle, (header_t){.process = getpid()});
}

// Work is done when it is queued, so the two ends have nothing to tell each other.
int cuIpcOpenEventHandle(void** event, ws_cuda_ipc_handle_t handle) {
  header_t header;
  TRY(read_handle(&handle, &header));
  return cuEventCreate(event, 0);
}
#endif
