/* A point is five numbers in LEB128, which gives a small number few bytes. */
#include "report/packed_course.h"

enum {
    MOST_BYTES_OF_A_POINT = 5 * 10
};

static void put(lap_packed_course *packed, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        packed->bytes.items[packed->bytes.count++] = (uint8_t)(number | 0x80);
    packed->bytes.items[packed->bytes.count++] = (uint8_t)number;
}

static uint64_t take(const uint8_t **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

bool lap_pack_course(lap_packed_course *packed, lap_course *course,
                     const gpulap_allocator *allocator) {
    if (!LAP_RESERVE(allocator, packed->bytes,
                     packed->bytes.count + course->count * MOST_BYTES_OF_A_POINT))
        return false;
    for (size_t index = 0; index < course->count; index++) {
        const lap_point *point = &course->items[index];
        put(packed, point->frame - packed->last_frame);
        put(packed, (uint64_t)(point->low_ns - GPULAP_NO_TIME));
        put(packed, (uint64_t)(point->high_ns - point->low_ns));
        put(packed, point->reason);
        put(packed, point->calls);
        packed->last_frame = point->frame;
    }
    packed->count += course->count;
    course->count = 0;
    return true;
}

void lap_unpack_course(const lap_packed_course *packed, lap_course *course) {
    const uint8_t *at = packed->bytes.items;
    lap_point point = {0};
    for (size_t index = 0; index < packed->count; index++) {
        point.frame += take(&at);
        point.low_ns = (int64_t)take(&at) + GPULAP_NO_TIME;
        point.high_ns = point.low_ns + (int64_t)take(&at);
        point.reason = (gpulap_reason)take(&at);
        point.calls = (uint32_t)take(&at);
        course->items[course->count++] = point;
    }
}
