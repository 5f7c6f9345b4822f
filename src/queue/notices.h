/* How processes of different users tell each other things without a file that they all write.
 *
 * A notice is a read lock on a range of some file that they can all open. The range's place and
 * length spell the message. Nobody can change another's notice, and the kernel takes it down when
 * its owner is gone. */
#ifndef LAP_QUEUE_NOTICES_H
#define LAP_QUEUE_NOTICES_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Every release must read these alike. */
typedef enum lap_notice_kind {
    /* See card.c. The first belongs to the open file, and so to all who inherit it. The others
     * belong to one process, which loses them if it closes any descriptor of that file. */
    LAP_HOLDS = 1,
    LAP_NAMES_HOLDER,
    LAP_WAITS,
    /* See admission.c. */
    LAP_ASKS,
    LAP_ADMITS,
    /* See nesting.c and cycles.c. */
    LAP_KEEPS,
    LAP_WANTS
} lap_notice_kind;

enum {
    LAP_TOPIC_BITS = 21,
    LAP_AUTHOR_BITS = 18,
    LAP_VALUE_BITS = 40
};

#define LAP_ANY_TOPIC UINT32_MAX
#define LAP_LOW_BITS(number, count) ((number) & ((UINT64_C(1) << (count)) - 1))

/* Of those with the same kind, topic and author, a reader sees only one. */
typedef struct lap_notice {
    lap_notice_kind kind;
    uint32_t topic, author;
    uint64_t value;
    pid_t pid; /* Its process, as the kernel tells a reader; or 0 if that cannot see it. */
} lap_notice;

/* An author that no other process is likely to pick. */
uint32_t lap_new_author(void);

/* None of these blocks. */
bool lap_post_notice(int file, lap_notice notice);
void lap_retract_notices(int file, lap_notice_kind kind);

typedef struct lap_notice_reader {
    int file;
    lap_notice_kind kind;
    int64_t from, until;
} lap_notice_reader;

/* Leaves out the LAP_HOLDS of this open file. A lock that is no notice hides those under it, and
 * reads as one with every bit of its author and value set. */
lap_notice_reader lap_read_notices(int file, lap_notice_kind kind, uint32_t topic);
bool lap_next_notice(lap_notice_reader *reader, lap_notice *notice);

#endif
