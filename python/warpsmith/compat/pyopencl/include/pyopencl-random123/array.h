// The counters and keys of the generators in Salmon and others, "Parallel random numbers: as easy
// as 1, 2, 3", under the names that programs know from Random123.
#pragma once

typedef uint uint32_t;
typedef ulong uint64_t;

#define R123_ARRAY(count, bits)              \
  typedef struct r123array##count##x##bits { \
    uint##bits##_t v[count];                 \
  } r123array##count##x##bits;
R123_ARRAY(1, 32)
R123_ARRAY(2, 32)
R123_ARRAY(4, 32)
R123_ARRAY(1, 64)
R123_ARRAY(2, 64)
R123_ARRAY(4, 64)

// All of a generator but name_R, which takes the number of rounds, and which must follow.
#define R123_GENERATOR(name, counter_type, key_type, rounds)                     \
  typedef counter_type name##_ctr_t;                                             \
  typedef key_type name##_key_t;                                                 \
  typedef key_type name##_ukey_t;                                                \
  enum { name##_rounds = rounds };                                               \
  static inline key_type name##keyinit(key_type key) { return key; }             \
  static inline counter_type name##_R(uint count, counter_type x, key_type key); \
  static inline counter_type name(counter_type x, key_type key) { return name##_R(rounds, x, key); }
