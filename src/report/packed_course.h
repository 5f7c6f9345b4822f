/* A course in about 7 bytes for each point, instead of 32. A long run has a point for each pass in
 * each frame, which would otherwise be most of a report's memory. */
#ifndef LAP_REPORT_PACKED_COURSE_H
#define LAP_REPORT_PACKED_COURSE_H

#include "report/course.h"

/* Starts empty when zeroed. Its owner frees `bytes.items`. */
typedef struct lap_packed_course {
    LAP_ARRAY(uint8_t) bytes;
    size_t count;
    uint64_t last_frame;
} lap_packed_course;

/* Moves all of the course's points to the end of the packed ones. False when out of memory, and
 * then nothing has changed. */
bool lap_pack_course(lap_packed_course *packed, lap_course *course,
                     const gpulap_allocator *allocator);

/* Copies the packed points to the end of a course, which must have room for them. */
void lap_unpack_course(const lap_packed_course *packed, lap_course *course);

#endif
