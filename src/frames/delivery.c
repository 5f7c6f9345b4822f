#include "frames/delivery.h"

#include "job/job.h"

void lap_frames_add_sink(lap_frames *frames, lap_sink sink) {
    frames->sinks[frames->sink_count++] = sink;
}

void lap_frames_drop_runs(const lap_frames *frames, const lap_graph_runs *runs,
                          gpulap_reason reason) {
    for (size_t index = 0; runs->count > 0 && index < frames->sink_count; index++)
        if (frames->sinks[index].drop_runs)
            frames->sinks[index].drop_runs(frames->sinks[index].user, runs, reason);
}

static void publish(lap_frames *frames, lap_unfinished_frame *ended, const gpulap_info *info) {
    lap_frame *frame = &ended->frame;
    bool bare = frame->unsampled && frame->piece == LAP_WHOLE;
    if (bare) {
        lap_frames_drop_runs(frames, &frame->runs, GPULAP_REASON_NOT_SAMPLED);
        lap_strip_frame(frame);
    } else {
        if (lap_can_bracket(frames))
            lap_review_brackets(frames, frame, ended->brackets);
        lap_frame_total(frame, !ended->resolved_early, &frames->scratch,
                        &frames->options.allocator);
        lap_weigh_stamps(frames, frame);
    }
    /* Until its results were seen, its work may have shared the GPU with the next job's. */
    if (lap_frozen_since(ended->freeze_mark))
        lap_mark_frozen(frame);
    for (size_t index = 0; index < frames->sink_count; index++)
        frames->sinks[index].add(frames->sinks[index].user, frame, info);
    if (frames->options.on_frame && !bare)
        frames->options.on_frame(frames->options.user, &frame->view);
}

static void recycle_first(lap_frames *frames) {
    lap_unfinished_frame *first = frames->first_ended;
    lap_empty_runs(&first->frame.runs);
    frames->first_ended = first->next;
    frames->ended_count--;
    first->next = frames->free_frames;
    frames->free_frames = first;
}

/* Frames that on_frame ends wait for the next call, so that this ends. */
uint64_t lap_frames_deliver(lap_frames *frames) {
    bool ours = lap_take_role(&frames->delivering_thread);
    lap_lock(&frames->mutex);
    size_t budget = ours ? frames->ended_count : 0;
    lap_unfinished_frame *first;
    while ((first = frames->first_ended) && budget-- > 0 && first->unanswered + first->held == 0) {
        gpulap_info info = lap_frames_info(frames);
        lap_unlock(&frames->mutex);
        publish(frames, first, &info);
        frames->settled = false;
        lap_lock(&frames->mutex);
        recycle_first(frames);
    }
    uint64_t undelivered = first ? first->frame.view.number : frames->frame_number;
    lap_unlock(&frames->mutex);
    if (ours)
        frames->delivering_thread = 0;
    return undelivered;
}

bool lap_frames_are_delivered(lap_frames *frames, uint64_t end) {
    lap_lock(&frames->mutex);
    bool delivered = !frames->first_ended || frames->first_ended->frame.view.number >= end;
    lap_unlock(&frames->mutex);
    return delivered;
}

static void settle_sinks(lap_frames *frames, bool last) {
    gpulap_info info = lap_frames_describe(frames);
    for (size_t index = 0; index < frames->sink_count; index++)
        if (frames->sinks[index].settle)
            frames->sinks[index].settle(frames->sinks[index].user, &info, last);
}

void lap_frames_settle(lap_frames *frames) {
    if ((frames->timed && !frames->exiting) || !lap_take_role(&frames->delivering_thread))
        return;
    lap_lock(&frames->mutex);
    bool over = frames->sampler.turn == LAP_TURN_OVER && !frames->current;
    bool due = (over || frames->exiting) && !frames->first_ended && !frames->settled;
    frames->settled |= due;
    lap_unlock(&frames->mutex);
    if (due)
        settle_sinks(frames, false);
    frames->delivering_thread = 0;
}

void lap_frames_close_sinks(lap_frames *frames) {
    settle_sinks(frames, true);
}
