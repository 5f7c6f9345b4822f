/* The one hash: 64-bit FNV-1a of bytes, and a mixer for whole numbers and addresses. Neither
 * resists an adversary. */
#ifndef LAP_BASE_HASH_H
#define LAP_BASE_HASH_H

#include "base/random.h"

#include <stddef.h>

/* The hash of nothing. Hashes of bytes reach users' names and files, so they must never change. */
#define LAP_EMPTY_HASH UINT64_C(14695981039346656037)

/* The hash of what `hash` covers, followed by these bytes. */
static inline uint64_t lap_hash_more(uint64_t hash, const void *bytes, size_t length) {
    for (size_t at = 0; at < length; at++)
        hash = (hash ^ ((const unsigned char *)bytes)[at]) * UINT64_C(1099511628211);
    return hash;
}

static inline uint64_t lap_hash_bytes(const void *bytes, size_t length) {
    return lap_hash_more(LAP_EMPTY_HASH, bytes, length);
}

/* Without its terminator. */
static inline uint64_t lap_hash_text(const char *text) {
    uint64_t hash = LAP_EMPTY_HASH;
    while (*text)
        hash = lap_hash_more(hash, text++, 1);
    return hash;
}

/* Mixes in a number, an address or another hash. Any bits of the result can index a table. It is
 * for use within one process. */
static inline uint64_t lap_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * LAP_GOLDEN_STEP;
    return hash ^ hash >> 32;
}

#endif
