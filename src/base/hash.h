// A fast 64-bit hash, for tables and checksums. It does not resist an adversary.
#ifndef WS_BASE_HASH_H
#define WS_BASE_HASH_H

#include <stdint.h>
#include <string.h>

// A bijection for each `word`, so a change within one word always changes the hash.
static inline uint64_t ws_hash_step(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
  return hash ^ (hash >> 29);
}

static inline uint64_t ws_hash(const void* data, size_t size) {
  const unsigned char* bytes = data;
  uint64_t hash = ws_hash_step(1, size), word;
  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = ws_hash_step(hash, word);
  }
  for (word = 0; size > 0; size--) word = word << 8 | bytes[size - 1];
  return ws_hash_step(ws_hash_step(hash, word), 0);
}

#endif
