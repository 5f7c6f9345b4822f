#include "queue/notices.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/platform.h"

#include <fcntl.h>
#include <unistd.h>

/* Kind, topic and author choose a cell of the file. The lock's start in the cell gives the low half
 * of the value, and its length the high half. */
enum {
    HALF_BITS = LAP_VALUE_BITS / 2,
    CELL_BITS = HALF_BITS + 1,
    TOPIC_SHIFT = CELL_BITS + LAP_AUTHOR_BITS,
    KIND_SHIFT = TOPIC_SHIFT + LAP_TOPIC_BITS
};

_Static_assert(sizeof(off_t) == sizeof(int64_t), "notices need 64-bit file offsets");

static int64_t cell_of(lap_notice_kind kind, uint64_t topic, uint64_t author) {
    return (int64_t)((uint64_t)kind << KIND_SHIFT | topic << TOPIC_SHIFT | author << CELL_BITS);
}

static int64_t last_byte(int64_t offset, int bits) {
    return offset | ((INT64_C(1) << bits) - 1);
}

static bool set_lock(int file, lap_notice_kind kind, short type, int64_t start, int64_t length) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    return fcntl(file, kind == LAP_HOLDS ? F_OFD_SETLK : F_SETLK, &lock) == 0;
}

uint32_t lap_new_author(void) {
    return LAP_LOW_BITS(lap_hash_word((uint64_t)lap_now(), (uint64_t)getpid()), LAP_AUTHOR_BITS);
}

bool lap_post_notice(int file, lap_notice notice) {
    return set_lock(file, notice.kind, F_RDLCK,
                    cell_of(notice.kind, notice.topic, notice.author) +
                        (int64_t)LAP_LOW_BITS(notice.value, HALF_BITS),
                    1 + (int64_t)LAP_LOW_BITS(notice.value >> HALF_BITS, HALF_BITS));
}

void lap_retract_notices(int file, lap_notice_kind kind) {
    set_lock(file, kind, F_UNLCK, cell_of(kind, 0, 0), INT64_C(1) << KIND_SHIFT);
}

lap_notice_reader lap_read_notices(int file, lap_notice_kind kind, uint32_t topic) {
    bool any = topic == LAP_ANY_TOPIC;
    int64_t from = cell_of(kind, any ? 0 : topic, 0);
    return (lap_notice_reader){file, kind, from, last_byte(from, any ? KIND_SHIFT : TOPIC_SHIFT)};
}

/* The kernel shows one lock of a range, and not always its lowest. */
static bool find_lowest_lock(const lap_notice_reader *reader, struct flock *lowest) {
    bool found = false;
    for (int64_t until = reader->until; until >= reader->from; until = lowest->l_start - 1) {
        struct flock lock = {.l_type = F_WRLCK,
                             .l_whence = SEEK_SET,
                             .l_start = reader->from,
                             .l_len = until - reader->from + 1};
        if (fcntl(reader->file, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK)
            break;
        *lowest = lock;
        found = true;
    }
    return found;
}

bool lap_next_notice(lap_notice_reader *reader, lap_notice *notice) {
    struct flock lock;
    if (!find_lowest_lock(reader, &lock))
        return false;
    uint64_t start = (uint64_t)LAP_MAX(lock.l_start, reader->from);
    int64_t end = lock.l_len ? lock.l_start + (lock.l_len - 1) : INT64_MAX;
    bool is_notice = lock.l_start >> CELL_BITS == end >> CELL_BITS;
    uint64_t value = LAP_LOW_BITS(start, HALF_BITS) | (uint64_t)(lock.l_len - 1) << HALF_BITS;
    *notice = (lap_notice){
        .kind = reader->kind,
        .topic = LAP_LOW_BITS(start >> TOPIC_SHIFT, LAP_TOPIC_BITS),
        .author = LAP_LOW_BITS(is_notice ? start >> CELL_BITS : UINT64_MAX, LAP_AUTHOR_BITS),
        .value = LAP_LOW_BITS(is_notice ? value : UINT64_MAX, LAP_VALUE_BITS),
        .pid = is_notice ? LAP_MAX(lock.l_pid, 0) : 0};
    end = last_byte(end, CELL_BITS);
    if (end < reader->until)
        reader->from = end + 1;
    else
        reader->until = 0;
    return true;
}
