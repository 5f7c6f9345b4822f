#include "channel/receiver.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

void lap_receive_faults(const lap_receiver *receiver, gpulap_info *info, bool cut_short) {
    static const lap_error_tally unwatched;
    const lap_faults *faults = receiver->faults;
    lap_report_errors(faults ? &faults->errors : &unwatched, receiver->decoder.names, info);
    bool any = info->validation_errors || info->memory_errors;
    info->errors_watched = faults && (any || !(cut_short && faults->aborts_unheard));
    info->device_lost |= faults && faults->lost;
}

bool lap_receiver_open(lap_receiver *receiver, const char *path, lap_collector *collector) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    void *ring = mmap(NULL, sizeof(lap_ring), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    int failure = errno;
    close(file);
    errno = failure;
    *receiver = (lap_receiver){.ring = ring, .decoder = lap_decoder_for(collector)};
    if (ring != MAP_FAILED)
        receiver->faults = open_faults(ring, path);
    return ring != MAP_FAILED;
}

void lap_receiver_close(lap_receiver *receiver) {
    receiver->ring->unheard = true;
    munmap(receiver->ring, sizeof *receiver->ring);
    lap_decoder_free(&receiver->decoder);
}

bool lap_sender_has_gone(const lap_receiver *receiver) {
    const lap_ring *ring = receiver->ring;
    return ring->closed || (kill(ring->process, 0) != 0 && errno == ESRCH &&
                            ring->process_space == lap_process_space());
}

void lap_receive(lap_receiver *receiver, lap_collected_device *device) {
    lap_ring *ring = receiver->ring;
    uint64_t end = ring->written;
    lap_byte_range unread = lap_ring_range(ring, receiver->read, end);
    while (!receiver->damaged && receiver->read != end) {
        receiver->damaged = !lap_decode_message(&receiver->decoder, &unread);
        if (receiver->damaged)
            break;
        /* The sender gets the room back first, since writing a large frame is slow. */
        ring->read = receiver->read = end - unread.length;
        lap_collect_message(device, &receiver->decoder.message);
        receiver->damaged = device->damaged;
    }
    lap_flush_part(device);
    ring->unheard = device->collector->failure || receiver->damaged;
}
