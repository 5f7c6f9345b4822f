#include "recording/writer.h"

#include "base/destination.h"
#include "base/error.h"
#include "base/forks.h"
#include "plan/plan.h"
#include "recording/events.h"

#include <errno.h>

enum {
    /* The writer looks for work, since waking it would cost every frame a system call. */
    INTERVAL_NS = 20 * GPULAP_MILLISECOND,
    /* Room enough that the backlog's ordinary ebb and flow allocates nothing. */
    USUAL_FRAMES = LAP_IN_BROWSER ? 1 : 1 << 11,
    USUAL_SPANS = LAP_IN_BROWSER ? 1 << 8 : 1 << 15,
    USUAL_WORKLOADS = USUAL_SPANS / 4,
    MAX_FRAMES = 1 << 16,
    MAX_ITEMS = LAP_MAX_FRAME_SPANS
};

typedef struct queued_frame {
    /* Its items are in the backlog, and only their counts hold. The library keeps no accounts. */
    lap_frame frame;
    gpulap_info info;
} queued_frame;

typedef struct backlog {
    LAP_ARRAY(queued_frame) frames;
    lap_spans spans;
    lap_counters counters;
    lap_graph_runs runs;
    lap_workloads workloads;
} backlog;

struct lap_writer {
    uint32_t generation;
    lap_worker worker;
    lap_mutex mutex; /* Guards `filling`, and is never held during a write. */
    backlog filling, draining;
    uint64_t frames_skipped;
    gpulap_info final_info;
    lap_events events;
    lap_entry_set entries;
    lap_destination destination;
};

static bool make_room(backlog *queue, const gpulap_allocator *allocator, size_t frames,
                      size_t spans, size_t counters, size_t runs, size_t workloads) {
    return frames <= MAX_FRAMES && spans <= MAX_ITEMS && counters <= MAX_ITEMS &&
           LAP_RESERVE(allocator, queue->frames, frames) &&
           LAP_RESERVE(allocator, queue->spans, spans) &&
           LAP_RESERVE(allocator, queue->counters, counters) &&
           LAP_RESERVE(allocator, queue->runs, runs) &&
           LAP_RESERVE(allocator, queue->workloads, workloads);
}

static int write_out(void *user, const char *bytes, size_t length) {
    lap_destination *to = user;
    int failure = lap_begin_destination(to);
    if (!failure && fwrite(bytes, 1, length, to->file) != length)
        failure = errno ? errno : EIO;
    return failure;
}

static void drain(void *user, bool last) {
    lap_writer *writer = user;
    lap_lock(&writer->mutex);
    backlog full = writer->filling;
    writer->filling = writer->draining;
    lap_unlock(&writer->mutex);

    backlog rest = full;
    for (size_t index = 0; index < full.frames.count && !writer->events.output.failure; index++) {
        lap_frame frame = full.frames.items[index].frame;
        frame.spans.items = rest.spans.items;
        frame.counters.items = rest.counters.items;
        frame.runs.items = rest.runs.items;
        frame.workloads.items = rest.workloads.items;
        lap_put_frame(&writer->events, &frame, &full.frames.items[index].info);
        rest.spans.items += frame.spans.count;
        rest.counters.items += frame.counters.count;
        rest.runs.items += frame.runs.count;
        rest.workloads.items += frame.workloads.count;
    }
    if (last)
        lap_put_end(&writer->events, &writer->final_info, true);
    /* An earlier recording stays until there is a frame on the disk to replace it. */
    lap_output *output = &writer->events.output;
    if (writer->destination.file || full.frames.count > 0) {
        lap_output_flush(output);
        if (!output->failure)
            output->failure = lap_publish_destination(&writer->destination);
    }
    full.frames.count = full.spans.count = full.counters.count = full.workloads.count = 0;
    lap_empty_runs(&full.runs);
    writer->draining = full;
}

static void free_backlog(backlog *queue, const gpulap_allocator *allocator) {
    lap_free(allocator, queue->frames.items);
    lap_free(allocator, queue->spans.items);
    lap_free(allocator, queue->counters.items);
    lap_free(allocator, queue->runs.items);
    lap_free(allocator, queue->workloads.items);
}

static void free_writer(lap_writer *writer) {
    const gpulap_allocator *allocator = writer->events.allocator;
    free_backlog(&writer->filling, allocator);
    free_backlog(&writer->draining, allocator);
    lap_free(allocator, writer->events.placements.items);
    lap_mutex_free(&writer->mutex);
    lap_free(allocator, writer);
}

lap_writer *lap_writer_open(const char *path, const gpulap_info *info,
                            const gpulap_allocator *allocator, gpulap_error *error) {
    lap_writer *writer = lap_allocate(allocator, sizeof *writer);
    if (!writer)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    writer->generation = lap_generation;
    writer->events.allocator = allocator;
    writer->events.entries = &writer->entries;
    lap_mutex_init(&writer->mutex);
    if (!make_room(&writer->filling, allocator, USUAL_FRAMES, USUAL_SPANS, USUAL_SPANS,
                   USUAL_FRAMES, USUAL_WORKLOADS) ||
        !make_room(&writer->draining, allocator, USUAL_FRAMES, USUAL_SPANS, USUAL_SPANS,
                   USUAL_FRAMES, USUAL_WORKLOADS) ||
        !LAP_RESERVE(allocator, writer->events.placements, USUAL_SPANS)) {
        free_writer(writer);
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    }
    int failure = lap_claim_destination(&writer->destination, path);
    if (failure) {
        lap_fail(error, GPULAP_ERROR_FILE, "cannot create the recording '%.300s': %s", path,
                 lap_destination_failure(failure));
        free_writer(writer);
        return NULL;
    }
    writer->events.output.write = write_out;
    writer->events.output.user = &writer->destination;
    lap_put_header(&writer->events, info, NULL);
    if (!lap_worker_start(&writer->worker, INTERVAL_NS, drain, writer)) {
        lap_finish_destination(&writer->destination, 0);
        free_writer(writer);
        return lap_fail(error, GPULAP_ERROR_MEMORY, "cannot start the recording's thread");
    }
    return writer;
}

static gpulap_info with_own_losses(const lap_writer *writer, gpulap_info info) {
    info.frames_skipped += writer->frames_skipped;
    return info;
}

void lap_writer_add(lap_writer *writer, const lap_frame *frame, const gpulap_info *info) {
    /* The program may have forked in on_frame. */
    if (!LAP_OWN(writer))
        return;
    backlog *queue = &writer->filling;
    lap_lock(&writer->mutex);
    if (make_room(queue, writer->events.allocator, queue->frames.count + 1,
                  queue->spans.count + frame->spans.count,
                  queue->counters.count + frame->counters.count,
                  queue->runs.count + frame->runs.count,
                  queue->workloads.count + frame->workloads.count)) {
        queue->frames.items[queue->frames.count++] =
            (queued_frame){*frame, with_own_losses(writer, *info)};
        for (size_t index = 0; index < frame->spans.count; index++)
            queue->spans.items[queue->spans.count++] = frame->spans.items[index];
        for (size_t index = 0; index < frame->counters.count; index++)
            queue->counters.items[queue->counters.count++] = frame->counters.items[index];
        for (size_t index = 0; index < frame->workloads.count; index++)
            queue->workloads.items[queue->workloads.count++] = frame->workloads.items[index];
        for (size_t index = 0; index < frame->runs.count; index++) {
            queue->runs.items[queue->runs.count++] = frame->runs.items[index];
            lap_plan_retain(frame->runs.items[index].plan);
        }
    } else {
        writer->frames_skipped++;
    }
    lap_unlock(&writer->mutex);
    if (LAP_IN_BROWSER)
        drain(writer, false);
}

gpulap_error lap_writer_close(lap_writer *writer, const gpulap_info *info) {
    writer->final_info = with_own_losses(writer, *info);
    lap_worker_stop(&writer->worker);
    lap_destination *to = &writer->destination;
    int failure = lap_finish_destination(to, writer->events.output.failure);
    gpulap_error outcome = {0};
    if (failure)
        lap_fail(&outcome, GPULAP_ERROR_FILE, "%s: %s",
                 to->written
                     ? "the recording is cut short"
                     : "the recording could not be written, so the earlier recording was kept",
                 lap_destination_failure(failure));
    else if (to->displaced)
        lap_fail(&outcome, GPULAP_ERROR_FILE,
                 "another program wrote to the recording's path, so this one is in '%.300s'",
                 to->written);
    else if (!to->written)
        lap_fail(&outcome, GPULAP_OK,
                 "there was no frame to record, so the earlier recording was kept");
    free_writer(writer);
    return outcome;
}
