#include "cli/record/collector.h"

#include "cli/record/folder.h"
#include "cli/record/overlap.h"
#include "recording/events.h"
#include "recording/format.h"
#include "recording/pieces.h"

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

/* One device's frames, on their way from its channel to its part of the recording. */
typedef struct lap_source {
    lap_collector *collector;
    lap_receiver receiver;
    lap_pieces pieces;
    lap_inspector *live;
    const char *program;
    bool begun;
    bool settled;           /* Its last message said that it had sent all that it had. */
    bool whole;             /* The last that was written of it is an end. */
    bool closed;            /* Its channel is. */
    bool has_enough;        /* Its program is being ended on purpose. */
    uint64_t next_frame;    /* 0 until one comes. */
    int64_t first_frame_ns; /* When that was. */
    lap_events events;
    lap_guarded *guarded;
    struct lap_source *next_ended;
} lap_source;

static void fail(lap_collector *collector, int failure) {
    if (!collector->failure)
        collector->failure = failure;
}

void lap_collector_start(lap_collector *collector) {
    lap_names_init(&collector->names, &heap);
    lap_start_sentry(&collector->sentry, LAP_FOLDER_VARIABLE, collector->folder);
}

/* What the program sent, with what only the command can know. */
static const gpulap_info *info_of(lap_source *source) {
    gpulap_info *info = &source->receiver.info;
    const lap_sharing_verdict *verdict = source->guarded ? &source->guarded->verdict : NULL;
    lap_receive_faults(&source->receiver, source->closed && !source->whole);
    info->window_ended |= source->has_enough;
    info->sharing = verdict ? verdict->sharing : GPULAP_SHARING_UNCHECKED;
    bool shared = info->sharing == GPULAP_SHARING_SHARED;
    info->shared_fraction = shared ? verdict->fraction : 0;
    info->rivals = shared && *verdict->rivals
                       ? lap_intern(&source->collector->names, verdict->rivals, SIZE_MAX)
                       : NULL;
    return info;
}

static void guard(lap_source *source) {
    const lap_ring *ring = source->receiver.ring;
    source->guarded = lap_guard_device(
        &source->collector->sentry,
        (lap_guarded){.process = ring->process_space == lap_process_space() ? ring->process : 0,
                      .name = source->receiver.info.device,
                      .software = source->receiver.info.software,
                      .made_ns = ring->opened_ns});
}

static void end_part(lap_source *source) {
    lap_put_end(&source->events, info_of(source), false);
    source->whole = true;
}

static bool begin_part(lap_source *source) {
    lap_collector *collector = source->collector;
    collector->too_many_parts |= !source->begun && collector->parts == LAP_MAX_PARTS;
    if (source->begun || collector->failure || collector->parts == LAP_MAX_PARTS)
        return source->begun && !collector->failure;
    fail(collector, lap_begin_destination(&collector->destination));
    if (collector->failure)
        return false;
    source->begun = true;
    source->program =
        lap_intern(&collector->names, source->receiver.ring->program, LAP_MAX_NAME_BYTES);
    source->events.output.file = collector->destination.file;
    source->events.part = collector->parts++;
    guard(source);
    lap_put_header(&source->events, info_of(source), source->program);
    return true;
}

static void record_frame(void *user, const lap_frame *frame) {
    lap_source *source = user;
    /* A device with no frame is not worth a part of the recording. */
    if ((!source->begun && lap_is_tail(frame)) || !begin_part(source))
        return;
    lap_put_frame(&source->events, frame, info_of(source));
    source->whole = false;
    if (source->guarded && !lap_is_tail(frame))
        lap_guard_frame(source->guarded, &frame->view);
    lap_collector *collector = source->collector;
    if (source->next_frame == 0)
        source->first_frame_ns = lap_now();
    source->next_frame = frame->view.number + 1;
    if (source->live) {
        lap_inspector_add(source->live, frame);
        collector->latest = source;
    }
}

/* Before another source writes, so that their events do not mix. */
static void flush(lap_source *source) {
    if (source->begun)
        lap_output_flush(&source->events.output);
    fail(source->collector, source->events.output.failure);
}

static void drain(lap_source *source) {
    lap_receiver *receiver = &source->receiver;
    /* No more than is there now: a fast sender must not keep the command from its other work. */
    uint64_t end = receiver->ring->written;
    while (receiver->ring->read < end && lap_receive(receiver)) {
        source->settled = receiver->settles;
        if (receiver->settles) {
            lap_release_pieces(&source->pieces);
            if ((source->begun || receiver->info.frames_unsampled) && begin_part(source))
                end_part(source);
        } else if (!lap_take_piece(&source->pieces, &receiver->frame)) {
            fail(source->collector, ENOMEM);
        }
    }
    flush(source);
    source->collector->damaged |= receiver->damaged;
    receiver->ring->unheard = source->collector->failure || receiver->damaged;
}

static void free_source(lap_source *source) {
    lap_close_faults(&source->receiver);
    free(source);
}

static void close_source(lap_source *source) {
    lap_collector *collector = source->collector;
    lap_release_pieces(&source->pieces);
    source->has_enough |= collector->has_enough;
    if (source->has_enough && source->begun)
        end_part(source);
    flush(source);
    if (collector->latest == source)
        collector->latest = NULL;
    collector->device_unheard |= (source->receiver.ring->has_work || source->receiver.damaged) &&
                                 !source->begun && !source->settled && !source->has_enough;
    lap_receiver_close(&source->receiver);
    source->closed = true;
    lap_inspector_destroy(source->live);
    lap_free(&heap, source->events.placements.items);
    if (source->begun) {
        source->next_ended = collector->ended;
        collector->ended = source;
    } else {
        free_source(source);
    }
}

static bool has_news(const gpulap_info *info, const gpulap_info *written) {
    return info->sharing != written->sharing || info->sharing == GPULAP_SHARING_SHARED ||
           info->errors_watched != written->errors_watched ||
           info->validation_errors != written->validation_errors ||
           info->memory_errors != written->memory_errors ||
           info->device_lost != written->device_lost;
}

/* The last verdict on sharing comes after a part has ended, and so may errors. */
static void conclude_parts(lap_collector *collector) {
    lap_stop_sentry(&collector->sentry);
    for (lap_source *source; (source = collector->ended); free_source(source)) {
        collector->ended = source->next_ended;
        const gpulap_info *info = info_of(source);
        if (collector->failure || !has_news(info, &source->events.written))
            continue;
        if (source->whole)
            end_part(source);
        else
            lap_put_state(&source->events, info);
        flush(source);
    }
    lap_sentry_free(&collector->sentry);
}

static void open_source(lap_collector *collector, const char *path) {
    lap_source *source = calloc(1, sizeof *source);
    if (source && LAP_RESERVE(&heap, collector->sources, collector->sources.count + 1) &&
        lap_receiver_open(&source->receiver, path, &collector->names)) {
        source->collector = collector;
        source->pieces =
            (lap_pieces){.handle = record_frame, .user = source, .names = &collector->names};
        source->events.allocator = &heap;
        source->live =
            collector->keeps_live_figures ? lap_inspector_create(LIVE_WINDOW, &heap) : NULL;
        collector->sources.items[collector->sources.count++] = source;
    } else {
        fail(collector, errno);
        free(source);
    }
    unlink(path);
}

static int is_channel(const struct dirent *entry) {
    return strncmp(entry->d_name, LAP_CHANNEL_PREFIX, strlen(LAP_CHANNEL_PREFIX)) == 0;
}

void lap_collect_sent(lap_collector *collector) {
    struct dirent **entries = NULL;
    int count = scandir(collector->folder, &entries, is_channel, alphasort);
    for (int index = 0; index < count; index++) {
        open_source(collector, lap_path_in(collector->folder, entries[index]->d_name).text);
        free(entries[index]);
    }
    free(entries);
    size_t kept = 0;
    for (size_t index = 0; index < collector->sources.count; index++) {
        lap_source *source = collector->sources.items[index];
        bool ended = lap_sender_has_gone(&source->receiver);
        drain(source);
        if (ended)
            close_source(source);
        else
            collector->sources.items[kept++] = source;
    }
    collector->sources.count = kept;
    lap_review_sharing(&collector->sentry);
}

static bool window_is_recorded(const lap_source *source, lap_window window) {
    return source->next_frame > 0 &&
           ((window.frames && source->next_frame >= window.skip + window.frames) ||
            (window.duration_ns && lap_now() - source->first_frame_ns >= window.duration_ns));
}

bool lap_take_finished_program(lap_collector *collector, lap_window window, pid_t *process) {
    lap_source **sources = collector->sources.items;
    size_t first = 0, count = collector->sources.count;
    while (first < count &&
           (sources[first]->has_enough || !window_is_recorded(sources[first], window)))
        first++;
    if (first == count)
        return false;
    const lap_ring *found = sources[first]->receiver.ring;
    for (size_t index = 0; index < count; index++) {
        const lap_ring *ring = sources[index]->receiver.ring;
        sources[index]->has_enough |=
            ring->process == found->process && ring->process_space == found->process_space;
    }
    *process =
        found->process > 1 && found->process_space == lap_process_space() ? found->process : 0;
    return true;
}

bool lap_live_report(lap_collector *collector, lap_part_report *report) {
    lap_source *source = collector->latest;
    if (!source)
        return false;
    *report = (lap_part_report){.program = source->program, .complete = true};
    report->summary = lap_inspector_summary(source->live, info_of(source));
    return report->summary != NULL;
}

void lap_collector_finish(lap_collector *collector, int wait_status) {
    lap_collect_sent(collector);
    for (size_t index = 0; index < collector->sources.count; index++)
        close_source(collector->sources.items[index]);
    lap_free(&heap, collector->sources.items);
    conclude_parts(collector);
    lap_names_free(&collector->names);
    collector->devices_missing =
        collector->too_many_parts || collector->device_unheard ||
        access(lap_path_in(collector->folder, LAP_WHOLE_FILE).text, F_OK) != 0;
    FILE *file = collector->destination.file;
    if (!file)
        return;
    bool signalled = WIFSIGNALED(wait_status);
    if (!collector->failure &&
        fprintf(file,
                "{\"name\":\"gpulap_exit\",\"ph\":\"M\",\"pid\":1,\"args\":{\"%s\":%d%s}}\n]\n",
                signalled ? "signal" : "status",
                signalled ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status),
                collector->devices_missing ? ",\"devices_missing\":true" : "") < 0)
        fail(collector, errno);
    if (!collector->failure)
        lap_supersede_own_recording(&collector->destination);
    collector->failure = lap_finish_destination(&collector->destination, collector->failure);
}
