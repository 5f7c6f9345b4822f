/* The question that the example answers, and the CPU's answer to it. */
#ifndef COMPUTE_QUERY_H
#define COMPUTE_QUERY_H

#include <stdint.h>

/* The structs and numbers here are repeated in search.wgsl. */
enum {
    RECORD_COUNT = 1000000,
    BIN_COUNT = 256,
    SCALE = 1 << 24 /* Keys and scores lie below this. */
};

typedef struct record {
    uint32_t key, value;
} record;

/* A record is a candidate if its key is low enough, which is cheap to test. A candidate matches if
 * its score is too, which is dear. The first `capacity` matches are kept. */
typedef struct query {
    uint32_t key_limit, score_limit, capacity;
} query;

typedef struct answer {
    uint32_t candidates, matches;
    uint32_t demand, overflow; /* The places that the matches need, and how many found none. */
    uint32_t checksum;         /* Of the kept values and their order. */
    uint32_t histogram[BIN_COUNT];
} answer;

void make_records(record *records);
answer answer_on_cpu(const record *records, query asked);

#endif
