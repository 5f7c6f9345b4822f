#include "frames/boundaries.h"

#include "base/random.h"
#include "job/job.h"

enum {
    MAX_ENDED_FRAMES = 1024
};

/* NULL when too many wait for delivery, or out of memory. */
static lap_unfinished_frame *take_frame(lap_frames *frames) {
    if (frames->ended_count == MAX_ENDED_FRAMES)
        return NULL;
    lap_unfinished_frame *taken = frames->free_frames;
    if (taken)
        frames->free_frames = taken->next;
    else
        taken = lap_allocate(&frames->options.allocator, sizeof *taken);
    if (!taken)
        return NULL;
    *taken = (lap_unfinished_frame){.frame = {.view = {.number = frames->frame_number,
                                                       .detail = frames->info.detail,
                                                       .cpu_begin_ns = frames->frame_began_ns,
                                                       .clock = LAP_NO_OFFSET},
                                              .spans = taken->frame.spans,
                                              .counters = taken->frame.counters,
                                              .runs = taken->frame.runs,
                                              .workloads = taken->frame.workloads,
                                              .accounts = taken->frame.accounts}};
    taken->frame.spans.count = taken->frame.counters.count = 0;
    taken->frame.workloads.count = taken->frame.accounts.count = 0;
    taken->stamped = (lap_interval){INT64_MAX, INT64_MIN};
    taken->freeze_mark = frames->freeze_mark;
    return taken;
}

/* One frame in four, from the third. */
static bool is_control(const lap_frames *frames) {
    return frames->info.detail == GPULAP_DETAIL_DISPATCHES && frames->compared_frames > 0 &&
           lap_is_one_in(4, frames->compared_frames);
}

void lap_frames_restart_sampler(lap_frames *frames, lap_window window, int64_t began_ns) {
    frames->sampler = lap_sampler_start(&frames->options, &frames->info, window, began_ns);
}

void lap_frames_open_next(lap_frames *frames) {
    const lap_timing *timing = &frames->timing;
    if (timing->give_up_stamps != GPULAP_MEASURED && !timing->clock.started)
        lap_frames_use_fences(frames, timing->give_up_stamps);
    if (frames->fenced) {
        frames->sampler.detail = GPULAP_DETAIL_FENCE;
    } else if (frames->sampler.detail != frames->info.detail) {
        frames->info.detail = frames->sampler.detail;
        frames->info.fallback = GPULAP_REASON_OVER_BUDGET;
    }
    frames->timed = frames->sampler.turn == LAP_TURN_TIMED || frames->piece == LAP_PIECE;
    frames->in_control_frame = is_control(frames);
    if (frames->timed) {
        lap_choose_reference(frames);
        if (lap_can_bracket(frames))
            lap_choose_probe(frames);
    }
    frames->current = frames->timed ? take_frame(frames) : NULL;
}

static void queue_for_delivery(lap_frames *frames, lap_unfinished_frame *ended,
                               lap_boundary ended_by) {
    lap_turn turn = frames->sampler.turn;
    lap_frame *frame = &ended->frame;
    frame->view.cpu_ns = frames->frame_began_ns - frame->view.cpu_begin_ns;
    frame->ended_by = frames->watched ? ended_by : LAP_BY_CALL;
    frame->piece = frames->piece;
    frame->unwanted = turn == LAP_TURN_EARLY || turn == LAP_TURN_OVER;
    frame->unsampled = turn == LAP_TURN_UNSAMPLED || ended->spoiled;
    if (turn == LAP_TURN_TIMED && frames->piece != LAP_PIECE)
        frames->compared_frames += ended->has_dispatch_spans || frames->compared_frames > 0;
    /* What counts is how its work was encoded, which may have been in an earlier frame. */
    if (ended->has_control_work && !ended->has_dispatch_spans)
        frame->view.detail = GPULAP_DETAIL_SPANS;
    frame->view.reference =
        ended->has_thinned_work && !ended->has_stamped_work && !frame->unsampled;
    if (frames->ended_count++)
        frames->last_ended->next = ended;
    else
        frames->first_ended = ended;
    frames->last_ended = ended;
}

static void close_frame(lap_frames *frames, lap_unfinished_frame *ended, lap_boundary ended_by) {
    frames->freeze_mark = lap_freeze_mark();
    frames->frame_began_ns = lap_frames_elapsed(frames);
    if (ended) {
        queue_for_delivery(frames, ended, ended_by);
    } else if (frames->timed) {
        frames->info.frames_skipped++;
        lap_log_once(frames, LAP_LOG_BEHIND);
    }
    lap_frame *kept = ended ? &ended->frame : NULL;
    if (!LAP_IN_BROWSER && frames->outer_ledger)
        lap_ledger_close_foreign_frame(frames->outer_ledger, kept, kept && !kept->unwanted,
                                       &frames->names, &frames->options.allocator);
    else if (frames->watched)
        lap_ledger_close_frame(&frames->ledger, kept, kept && !kept->unwanted);
    frames->load.reference = ended && ended->frame.view.reference;
    /* What follows a watched program's last pass is no frame, sampled or not. */
    if (!frames->watched || ended_by != LAP_BY_EXIT || frames->has_passes)
        lap_sampler_advance(&frames->sampler, frames->load, ended && ended->spoiled,
                            frames->frame_began_ns - frames->idle_ns);
    frames->load = (lap_load){0};
    frames->submitted = frames->has_passes = false;
    if (frames->piece == LAP_LAST_PIECE)
        frames->piece = LAP_WHOLE;
    frames->frame_number++;
}

bool lap_frames_end(lap_frames *frames, lap_boundary ended_by) {
    lap_lock(&frames->mutex);
    /* An unsampled frame takes no work, but its interval is kept. */
    bool bare =
        !frames->timed && frames->sampler.turn == LAP_TURN_UNSAMPLED && ended_by != LAP_BY_EXIT;
    lap_unfinished_frame *ended = bare ? take_frame(frames) : frames->current;
    lap_cpu_logs_drain(frames, ended ? &ended->frame : NULL);
    bool submitted = frames->submitted;
    if (ended_by != LAP_BY_EXIT || frames->load.passes > 0 ||
        (ended && ended->frame.spans.count + ended->frame.counters.count)) {
        close_frame(frames, ended, ended_by);
        lap_frames_open_next(frames);
    }
    lap_unlock(&frames->mutex);
    return submitted;
}
