/* A faulty program can write over its ring, so whatever is used as an index is checked. */
#include "channel/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const gpulap_allocator heap = {0};

/* Their file is beside the ring's. */
static const lap_faults *open_faults(const lap_ring *ring, const char *ring_path) {
    char path[PATH_MAX + sizeof ring->faults];
    const char *slash = strrchr(ring_path, '/');
    if (!slash || strncmp(ring->faults, LAP_FAULTS_PREFIX, strlen(LAP_FAULTS_PREFIX)) != 0)
        return NULL;
    snprintf(path, sizeof path, "%.*s/%.*s", (int)(slash - ring_path), ring_path,
             (int)sizeof ring->faults, ring->faults);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *faults = mmap(NULL, sizeof(lap_faults), PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return faults == MAP_FAILED ? NULL : faults;
}

void lap_close_faults(lap_receiver *receiver) {
    if (receiver->faults)
        munmap((void *)receiver->faults, sizeof *receiver->faults);
}

void lap_receive_faults(lap_receiver *receiver, bool cut_short) {
    const lap_faults *faults = receiver->faults;
    gpulap_info *info = &receiver->info;
    info->validation_errors = faults ? faults->validation_errors : 0;
    info->memory_errors = faults ? faults->memory_errors : 0;
    bool any = info->validation_errors || info->memory_errors;
    info->errors_watched = faults && (any || !(cut_short && faults->aborts_unheard));
    info->device_lost |= faults && faults->lost;
    info->first_error = any && faults->quoted ? lap_intern(receiver->names, faults->first_error,
                                                           sizeof faults->first_error)
                                              : NULL;
}

bool lap_receiver_open(lap_receiver *receiver, const char *path, lap_names *names) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    void *ring = mmap(NULL, sizeof(lap_ring), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    int failure = errno;
    close(file);
    errno = failure;
    *receiver = (lap_receiver){.ring = ring, .names = names};
    if (ring != MAP_FAILED)
        receiver->faults = open_faults(ring, path);
    return ring != MAP_FAILED;
}

void lap_receiver_close(lap_receiver *receiver) {
    receiver->ring->unheard = true;
    munmap(receiver->ring, sizeof *receiver->ring);
    lap_frame_free(&receiver->frame, &heap);
}

bool lap_sender_has_gone(const lap_receiver *receiver) {
    const lap_ring *ring = receiver->ring;
    return ring->closed || (kill(ring->process, 0) != 0 && errno == ESRCH &&
                            ring->process_space == lap_process_space());
}

static void take(const lap_ring *ring, uint64_t *at, void *bytes, size_t count) {
    size_t start = *at % LAP_RING_BYTES, first = LAP_MIN(count, LAP_RING_BYTES - start);
    memcpy(bytes, ring->bytes + start, first);
    memcpy((char *)bytes + first, ring->bytes, count - first);
    *at += count;
}

static const char *take_name(const lap_receiver *receiver, uint64_t *at) {
    unsigned char length;
    char name[UINT8_MAX];
    take(receiver->ring, at, &length, 1);
    take(receiver->ring, at, name, length);
    return lap_intern(receiver->names, name, length);
}

static bool take_frame(lap_receiver *receiver, uint64_t *at, const lap_frame *sent) {
    lap_frame *frame = &receiver->frame;
    gpulap_frame view = sent->view;
    if (view.span_count > LAP_MAX_SENT_SPANS || view.counter_count > LAP_MAX_SENT_COUNTERS ||
        !LAP_RESERVE(&heap, frame->spans, view.span_count) ||
        !LAP_RESERVE(&heap, frame->counters, view.counter_count))
        return false;
    lap_frame taken = *sent;
    taken.spans = frame->spans;
    taken.counters = frame->counters;
    taken.runs = (lap_graph_runs){0};
    *frame = taken;
    frame->spans.count = view.span_count;
    frame->counters.count = view.counter_count;
    bool sound = true;
    for (size_t index = 0; index < view.span_count; index++) {
        gpulap_span *span = &frame->spans.items[index];
        take(receiver->ring, at, span, sizeof *span);
        span->name = take_name(receiver, at);
        sound &= lap_is_sound_span(span, index);
    }
    for (size_t index = 0; index < view.counter_count; index++) {
        gpulap_counter *counter = &frame->counters.items[index];
        take(receiver->ring, at, counter, sizeof *counter);
        counter->name = take_name(receiver, at);
    }
    return sound;
}

bool lap_receive(lap_receiver *receiver) {
    lap_ring *ring = receiver->ring;
    uint64_t start = ring->read, at = start, written = ring->written;
    if (start == written || receiver->damaged)
        return false;
    lap_message message;
    take(ring, &at, &message, sizeof message);
    gpulap_info *info = &message.info;
    receiver->damaged = !lap_is_sound_frame(&message.frame, info) ||
                        !take_frame(receiver, &at, &message.frame) || at != start + message.bytes ||
                        at > written;
    if (receiver->damaged)
        return false;
    ring->read = at;
    info->device = lap_intern(receiver->names, ring->device, sizeof ring->device);
    info->driver = lap_intern(receiver->names, ring->driver, sizeof ring->driver);
    info->backend = lap_intern(receiver->names, ring->backend, sizeof ring->backend);
    info->rivals = info->first_error = NULL;
    receiver->info = *info;
    receiver->settles = message.settles;
    return true;
}
