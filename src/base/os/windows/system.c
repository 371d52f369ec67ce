#include "base/os/system.h"

#include <cpuid.h>
#include <string.h>
#include <wchar.h>

#include "base/os/windows/intern.h"
#include "base/os/windows/win32.h"

const char* ws_environment(const char* name) {
  wchar_t key[128];
  if (!MultiByteToWideChar(CP_UTF8, 0, name, -1, key, WS_COUNT_OF(key))) return NULL;
  const DWORD count = GetEnvironmentVariableW(key, NULL, 0);
  wchar_t* wide = count ? calloc(count, sizeof *wide) : NULL;
  ws_text_t value = {0};
  if (wide && GetEnvironmentVariableW(key, wide, count) < count) ws_text_append_wide(&value, wide);
  free(wide);
  return ws_intern(&value);
}

bool ws_stderr_is_watched(void) {
  DWORD mode;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double ws_clock_seconds(void) {
  LARGE_INTEGER now, frequency;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&frequency);
  return (double)now.QuadPart / (double)frequency.QuadPart;
}

// Sleep itself counts in ticks of 16 ms.
void ws_sleep(double seconds) {
  enum { HIGH_RESOLUTION = 2 };
  const LARGE_INTEGER due = {.QuadPart = -(LONGLONG)(seconds * 1e7)};
  HANDLE timer =
      due.QuadPart ? CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS) : NULL;
  if (timer && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
    WaitForSingleObject(timer, INFINITE);
  else
    Sleep((DWORD)(seconds * 1e3));
  if (timer) CloseHandle(timer);
}

// A mask describes one group of up to 64 processors. A whole one means that none is barred.
int ws_processor_count(void) {
  DWORD_PTR allowed = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  return allowed && allowed != all ? __builtin_popcountll(allowed)
                                   : (int)WS_MAX(1, GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

// The features are the words in which CPUID lists them.
void ws_processor_describe(ws_text_t* name, ws_text_t* features) {
  unsigned words[13] = {0}, *at = words;
  for (unsigned leaf = 0x80000002; leaf <= 0x80000004; leaf++, at += 4)
    __get_cpuid(leaf, at, at + 1, at + 2, at + 3);
  const char* brand = (const char*)words + strspn((const char*)words, " ");
  size_t length = strlen(brand);
  while (length && brand[length - 1] == ' ') length--;
  ws_text_printf(name, "%.*s", length ? (int)length : 3, length ? brand : "CPU");
  __get_cpuid(1, words, words + 1, words + 2, words + 3);
  ws_text_printf(features, "%08x %08x %08x", words[0], words[2], words[3]);
  if (__get_cpuid_count(7, 0, words, words + 1, words + 2, words + 3))
    ws_text_printf(features, " %08x %08x %08x", words[1], words[2], words[3]);
}

uint64_t ws_physical_memory(void) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

bool ws_gpu_is_installed(int vendor) {
  DISPLAY_DEVICEW device = {.cb = sizeof device};
  for (DWORD i = 0; EnumDisplayDevicesW(NULL, i, &device, 0); i++) {
    const wchar_t* field = wcsstr(device.DeviceID, L"VEN_");
    if (field && wcstol(field + 4, NULL, 16) == vendor) return true;
  }
  return false;
}
