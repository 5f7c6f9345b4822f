#include "query.h"

static uint32_t stir(uint32_t x) {
    x = (x ^ x >> 16) * 0x7FEB352DU;
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

static uint32_t score(uint32_t value) {
    for (uint32_t round = 0; round < 32; round++)
        value = stir(value + round);
    return value % SCALE;
}

void make_records(record *records) {
    for (uint32_t index = 0; index < RECORD_COUNT; index++)
        records[index] = (record){stir(2 * index + 1) % SCALE, stir(2 * index + 2)};
}

answer answer_on_cpu(const record *records, query asked) {
    answer found = {0};
    for (const record *next = records; next < records + RECORD_COUNT; next++) {
        if (next->key >= asked.key_limit)
            continue;
        found.candidates++;
        if (score(next->value) >= asked.score_limit)
            continue;
        found.demand = ++found.matches;
        if (found.demand > asked.capacity) {
            found.overflow++;
        } else {
            found.checksum += next->value * found.demand;
            found.histogram[next->value % BIN_COUNT]++;
        }
    }
    return found;
}
