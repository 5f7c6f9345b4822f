#include "cli/record/channels.h"

#include "channel/receiver.h"
#include "cli/record/folder.h"
#include "cli/record/overlap.h"
#include "measured/bandwidth.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIVE_WINDOW = 120
};

static const gpulap_allocator heap = {0};

/* The device at the far end of one channel. */
typedef struct lap_heard_device {
    lap_channels *channels;
    lap_receiver receiver;
    lap_collected_device collected;
    lap_inspector *live;
    bool closed;            /* Its channel is. */
    bool has_enough;        /* Its program is being ended on purpose. */
    int64_t first_frame_ns; /* When its first frame came. */
    lap_guarded *guarded;
    lap_bandwidth bandwidth;
    struct lap_heard_device *next_closed;
} lap_heard_device;

/* Its program's id, or 0 if that is of another pid namespace. */
static pid_t process_of(const lap_heard_device *device) {
    const lap_ring *ring = device->receiver.ring;
    return ring->process_space == lap_process_space() ? ring->process : 0;
}

static int begin_part(lap_collected_device *collected) {
    lap_heard_device *device = collected->user;
    int failure = lap_begin_destination(&device->channels->destination);
    device->bandwidth = lap_recall_bandwidth(collected->info.device);
    if (!failure)
        device->guarded = lap_guard_device(
            &device->channels->sentry, (lap_guarded){.process = process_of(device),
                                                     .name = collected->info.device,
                                                     .software = collected->info.software,
                                                     .made_ns = device->receiver.ring->opened_ns});
    return failure;
}

static void amend_info(lap_collected_device *collected, gpulap_info *info) {
    const lap_heard_device *device = collected->user;
    const lap_sharing_verdict *verdict = device->guarded ? &device->guarded->verdict : NULL;
    lap_receive_faults(&device->receiver, info, device->closed && !collected->complete);
    info->window_ended |= device->has_enough;
    info->copy_bandwidth = device->bandwidth.bytes_per_second;
    info->cache_bytes = device->bandwidth.cache_bytes;
    info->sharing = verdict ? verdict->sharing : GPULAP_SHARING_UNCHECKED;
    bool shared = info->sharing == GPULAP_SHARING_SHARED;
    info->shared_fraction = shared ? verdict->fraction : 0;
    info->rivals = shared && *verdict->rivals
                       ? lap_intern(&collected->collector->names, verdict->rivals, SIZE_MAX)
                       : NULL;
}

static void add_frame(lap_collected_device *collected, const lap_frame *frame) {
    lap_heard_device *device = collected->user;
    if (device->guarded && !lap_is_tail(frame))
        lap_guard_frame(device->guarded, &frame->view);
    if (collected->next_frame == 0)
        device->first_frame_ns = lap_now();
    if (device->live) {
        lap_inspector_add(device->live, frame);
        device->channels->latest = device;
    }
}

static int write_text(void *destination, const char *bytes, size_t length) {
    if (fwrite(bytes, 1, length, ((lap_destination *)destination)->file) == length)
        return 0;
    return errno ? errno : EIO;
}

void lap_channels_start(lap_channels *channels) {
    lap_collector_init(&channels->collector, (lap_collector_hooks){.begin_part = begin_part,
                                                                   .amend_info = amend_info,
                                                                   .add_frame = add_frame,
                                                                   .write = write_text,
                                                                   .user = &channels->destination});
    lap_start_sentry(&channels->sentry, LAP_FOLDER_VARIABLE, channels->folder);
}

static void open_channel(lap_channels *channels, const char *path) {
    lap_heard_device *device = calloc(1, sizeof *device);
    if (device && LAP_RESERVE(&heap, channels->open, channels->open.count + 1) &&
        lap_receiver_open(&device->receiver, path, &channels->collector)) {
        device->channels = channels;
        lap_open_collected_device(&device->collected, &channels->collector,
                                  (lap_label){device->receiver.ring->program, LAP_MAX_NAME_BYTES},
                                  device);
        device->live =
            channels->keeps_live_figures ? lap_inspector_create(LIVE_WINDOW, &heap) : NULL;
        channels->open.items[channels->open.count++] = device;
    } else {
        lap_note_collector_failure(&channels->collector, errno);
        free(device);
    }
    unlink(path);
}

static void free_device(lap_heard_device *device) {
    lap_close_faults(&device->receiver);
    free(device);
}

static void close_channel(lap_heard_device *device) {
    lap_channels *channels = device->channels;
    lap_collected_device *collected = &device->collected;
    lap_close_collected_device(collected);
    device->has_enough |= channels->has_enough;
    if (device->has_enough)
        lap_end_part(collected);
    lap_flush_part(collected);
    if (channels->latest == device)
        channels->latest = NULL;
    channels->damaged |= device->receiver.damaged || collected->damaged;
    channels->device_unheard |= (device->receiver.ring->has_work || device->receiver.damaged) &&
                                !collected->is_part && !collected->settled && !device->has_enough;
    lap_receiver_close(&device->receiver);
    device->closed = true;
    lap_inspector_destroy(device->live);
    if (collected->is_part) {
        device->next_closed = channels->closed;
        channels->closed = device;
    } else {
        free_device(device);
    }
}

static int is_channel(const struct dirent *entry) {
    return strncmp(entry->d_name, LAP_CHANNEL_PREFIX, strlen(LAP_CHANNEL_PREFIX)) == 0;
}

void lap_collect_sent(lap_channels *channels) {
    struct dirent **entries = NULL;
    int count = scandir(channels->folder, &entries, is_channel, alphasort);
    for (int index = 0; index < count; index++) {
        open_channel(channels, lap_path_in(channels->folder, entries[index]->d_name).text);
        free(entries[index]);
    }
    free(entries);
    size_t kept = 0;
    for (size_t index = 0; index < channels->open.count; index++) {
        lap_heard_device *device = channels->open.items[index];
        /* Asked first, so that nothing can be sent between the last reading and the answer. */
        bool gone = lap_sender_has_gone(&device->receiver);
        lap_receive(&device->receiver, &device->collected);
        if (gone)
            close_channel(device);
        else
            channels->open.items[kept++] = device;
    }
    channels->open.count = kept;
    lap_review_sharing(&channels->sentry);
}

static bool window_is_recorded(const lap_heard_device *device, lap_window window) {
    uint64_t next_frame = device->collected.next_frame;
    return next_frame > 0 &&
           ((window.frames && next_frame >= window.skip + window.frames) ||
            (window.duration_ns && lap_now() - device->first_frame_ns >= window.duration_ns));
}

bool lap_take_finished_program(lap_channels *channels, lap_window window, pid_t *process) {
    lap_heard_device **devices = channels->open.items;
    size_t first = 0, count = channels->open.count;
    while (first < count &&
           (devices[first]->has_enough || !window_is_recorded(devices[first], window)))
        first++;
    if (first == count)
        return false;
    const lap_ring *found = devices[first]->receiver.ring;
    for (size_t index = 0; index < count; index++) {
        const lap_ring *ring = devices[index]->receiver.ring;
        devices[index]->has_enough |=
            ring->process == found->process && ring->process_space == found->process_space;
    }
    pid_t id = process_of(devices[first]);
    *process = id > 1 ? id : 0;
    return true;
}

bool lap_live_report(lap_channels *channels, lap_part_report *report) {
    lap_heard_device *device = channels->latest;
    if (!device)
        return false;
    *report = (lap_part_report){.program = device->collected.program, .complete = true};
    report->summary = lap_inspector_summary(device->live, lap_collected_info(&device->collected));
    return report->summary != NULL;
}

/* The last verdict on sharing comes after a part has ended, and so may errors. */
static void conclude_parts(lap_channels *channels) {
    lap_stop_sentry(&channels->sentry);
    for (lap_heard_device *device; (device = channels->closed); free_device(device)) {
        channels->closed = device->next_closed;
        lap_update_part(&device->collected);
        lap_flush_part(&device->collected);
    }
    lap_sentry_free(&channels->sentry);
}

void lap_channels_finish(lap_channels *channels, int wait_status) {
    lap_collector *collector = &channels->collector;
    lap_collect_sent(channels);
    for (size_t index = 0; index < channels->open.count; index++)
        close_channel(channels->open.items[index]);
    lap_free(&heap, channels->open.items);
    conclude_parts(channels);
    channels->devices_missing =
        collector->too_many_parts || channels->device_unheard ||
        access(lap_path_in(channels->folder, LAP_WHOLE_FILE).text, F_OK) != 0;
    bool signalled = WIFSIGNALED(wait_status);
    lap_end_recording(
        collector, (lap_program_end){signalled ? "signal" : "status",
                                     signalled ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status),
                                     channels->devices_missing});
    lap_collector_free(collector);
    if (channels->unwanted)
        lap_abandon_destination(&channels->destination);
    if (!channels->destination.file)
        return;
    if (!collector->failure)
        lap_supersede_own_recording(&channels->destination);
    collector->failure = lap_finish_destination(&channels->destination, collector->failure);
}
