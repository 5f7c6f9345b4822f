#include "channel/channel.h"

#include "base/forks.h"
#include "channel/file_limit.h"
#include "channel/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct sender {
    uint32_t generation;
    lap_ring *ring;
    uint64_t frames_skipped, spans_skipped;
    bool sent_names;
    lap_entry_set entries;             /* Those that were sent. */
    lap_numbered_entries owed_shaders; /* In no order: those that went without their code. */
} sender;

/* A frame leaves this much free, so that there is always room to settle. */
static const size_t spare_bytes = 8 * sizeof(lap_message);

/* Shaders' code leaves this much, so that it does not crowd out frames. */
static const size_t frames_bytes = LAP_RING_BYTES / 4;

static const gpulap_allocator heap = {0};

static lap_byte_range free_range(lap_ring *ring, size_t keep_free) {
    return lap_ring_range(ring, ring->written, ring->read + LAP_RING_BYTES - keep_free);
}

static bool publish(lap_ring *ring, size_t length) {
    atomic_store_explicit(&ring->written, ring->written + length, memory_order_release);
    return length > 0;
}

static bool send_with_code(lap_ring *ring, const lap_entry *entry) {
    bool bulky = entry->kind == LAP_ENTRY_SHADER && *entry->code;
    return publish(
        ring, lap_encode_entry(entry, true, free_range(ring, bulky ? frames_bytes : spare_bytes)));
}

static bool send_entry(void *user, const lap_entry *entry) {
    sender *to = user;
    if (send_with_code(to->ring, entry))
        return true;
    if (entry->kind != LAP_ENTRY_SHADER ||
        !LAP_RESERVE(&heap, to->owed_shaders, to->owed_shaders.count + 1) ||
        !publish(to->ring, lap_encode_entry(entry, false, free_range(to->ring, spare_bytes))))
        return false;
    to->owed_shaders.items[to->owed_shaders.count++] = entry;
    return true;
}

static void send_owed_code(sender *to) {
    lap_numbered_entries *owed = &to->owed_shaders;
    while (owed->count > 0 && send_with_code(to->ring, owed->items[owed->count - 1]))
        owed->count--;
}

static bool send_message(sender *to, lap_message *message, size_t keep_free) {
    message->omits_names = to->sent_names;
    message->info.frames_skipped += to->frames_skipped;
    message->info.spans_skipped += to->spans_skipped;
    bool sent = publish(to->ring, lap_encode_message(message, free_range(to->ring, keep_free)));
    to->sent_names |= sent;
    return sent;
}

static void add(void *user, const lap_frame *frame, const gpulap_info *info) {
    sender *to = user;
    /* The program may have forked in a callback. */
    if (!LAP_OWN(to))
        return;
    send_owed_code(to);
    lap_take_new_setups(&to->entries, &frame->workloads, send_entry, to);
    /* An initialiser would zero it all first, which adds a fifth to the cost of an empty frame. */
    lap_message message;
    message.kind = LAP_MESSAGE_FRAME;
    message.info = *info;
    message.frame = *frame;
    message.supplied = NULL;
    lap_frame *sent = &message.frame;
    sent->spans.count = LAP_MIN(frame->spans.count, LAP_MAX_SENT_SPANS);
    sent->counters.count = LAP_MIN(frame->counters.count, LAP_MAX_SENT_COUNTERS);
    to->spans_skipped += frame->spans.count - sent->spans.count;
    to->spans_skipped += frame->counters.count - sent->counters.count;
    to->frames_skipped += !send_message(to, &message, spare_bytes);
}

static void settle(void *user, const gpulap_info *info, bool last) {
    sender *to = user;
    /* A forked child shares the ring, and must leave it alone. */
    if (to->ring->process == getpid()) {
        send_owed_code(to);
        send_message(to, &(lap_message){.kind = LAP_MESSAGE_SETTLED, .info = *info}, 0);
        to->ring->closed = last;
    }
    if (last) {
        munmap(to->ring, sizeof *to->ring);
        lap_free(&heap, (void *)to->owed_shaders.items);
        free(to);
    }
}

void lap_channel_expect_frames(lap_sink sink) {
    ((sender *)sink.user)->ring->has_work = true;
}

bool lap_channel_is_heard(lap_sink sink) {
    return !((sender *)sink.user)->ring->unheard;
}

/* Its space is taken now: a full disk would otherwise be a SIGBUS later. */
static void *map_new_file(char *path, size_t size) {
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return NULL;
    int failure = lap_file_may_reach(size) ? posix_fallocate(file, 0, (off_t)size) : EFBIG;
    void *mapped =
        failure ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED && !failure)
        failure = errno;
    close(file);
    if (failure)
        unlink(path);
    errno = failure;
    /* Touching every page now keeps page faults out of frames. */
    return failure ? NULL : memset(mapped, 0, size);
}

lap_faults *lap_faults_open(const char *folder) {
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/" LAP_FAULTS_PREFIX "XXXXXX", folder);
    lap_faults *faults = map_new_file(path, sizeof *faults);
    if (faults)
        memcpy(faults->name, strrchr(path, '/') + 1, sizeof faults->name);
    return faults;
}

bool lap_channel_open(const char *folder, const char *program, const lap_faults *faults,
                      lap_sink *sink) {
    char making[PATH_MAX + 64], made[PATH_MAX + 64];
    snprintf(making, sizeof making, "%s/new-XXXXXX", folder);
    int64_t opened_ns = lap_now();
    sender *to = calloc(1, sizeof *to);
    lap_ring *ring = to ? map_new_file(making, sizeof *ring) : NULL;
    if (!ring) {
        free(to);
        return false;
    }
    snprintf(ring->program, sizeof ring->program, "%s", program);
    snprintf(ring->faults, sizeof ring->faults, "%s", faults ? faults->name : "");
    ring->process = getpid();
    ring->process_space = lap_process_space();
    ring->opened_ns = opened_ns;
    /* The names sort in the order of opening. */
    snprintf(made, sizeof made, "%s/" LAP_CHANNEL_PREFIX "%020" PRId64 "%s", folder, opened_ns,
             strrchr(making, '-'));
    if (rename(making, made) != 0) {
        int failure = errno;
        unlink(making);
        munmap(ring, sizeof *ring);
        free(to);
        errno = failure;
        return false;
    }
    *to = (sender){.generation = lap_generation, .ring = ring};
    *sink = (lap_sink){.add = add, .settle = settle, .user = to};
    return true;
}
