/* A page is watched from outside, as native capture watches a program, and its animation-frame
 * tick stands where a present does. */
#include "web/watching.h"

#include "frames/boundaries.h"
#include "frames/delivery.h"
#include "frames/watched.h"
#include "profiler/profiler.h"
#include "profiler/progress.h"
#include "watch/watcher.h"
#include "web/backend.h"
#include "web/log.h"
#include "web/wasm.h"

#include <string.h>

enum {
    /* Ticks that TypeScript may put off telling of. Their frames all end, and take memory, at once.
     */
    LONGEST_REST = 64,
    /* More than the frames that can await their results. */
    KEPT_RESTS = 2048
};

gpulap_profiler *lap_web_profiler;

static lap_watcher watcher;

lap_framing *lap_web_framing(void) {
    return &watcher.framing;
}
static bool ended_by_itself;   /* The program did, before its window of frames. */
static lap_frame_range hidden; /* Frames that were open while the tab was hidden. */
static struct frame_rest {
    uint64_t frame;
    int64_t ns;
} rests[KEPT_RESTS];

static int64_t *rest_of(uint64_t frame) {
    struct frame_rest *rest = &rests[frame % KEPT_RESTS];
    if (rest->frame != frame)
        *rest = (struct frame_rest){.frame = frame};
    return &rest->ns;
}

/* The window also closes at the program's own end, and a comparison must not take that for a cut.
 */
static gpulap_info amended(gpulap_info info) {
    info.window_ended &= !ended_by_itself;
    return info;
}

static void add_frame(void *user, const lap_frame *frame, const gpulap_info *info) {
    (void)user;
    lap_message message = {.kind = LAP_MESSAGE_FRAME, .info = amended(*info), .frame = *frame};
    uint64_t number = frame->view.number;
    message.frame.rest_ns = *rest_of(number);
    if (frame->ended_by == LAP_BY_PRESENT) {
        message.frame.ended_by = LAP_BY_TICK;
        if (frame->piece == LAP_WHOLE && number >= hidden.begin && number < hidden.end)
            message.frame.view.cpu_ns = GPULAP_NO_TIME;
    }
    lap_log_message(&message);
}

/* TypeScript decides whether a part is complete, so this logs only the state. */
static void settle(void *user, const gpulap_info *info, bool last) {
    (void)user, (void)last;
    lap_log_message(&(lap_message){.kind = LAP_MESSAGE_STATE, .info = amended(*info)});
}

static bool read_rule(const char *name, lap_boundary *rule) {
    lap_boundary named = lap_boundary_named(name);
    *rule = !*name                 ? LAP_BY_CALL
            : named == LAP_BY_CALL ? LAP_BY_CALLS_ALONE
            : named == LAP_BY_TICK ? LAP_BY_PRESENT
                                   : named;
    return !*name || (named <= LAP_BY_TICK && named != LAP_BY_PRESENT);
}

/* Returns why it could not, or NULL. An empty text or a zero selects the default. */
LAP_EXPORT(const char *, start, const char *detail, const char *frame_on, uint32_t every,
           double overhead, uint32_t skip, uint32_t frames, bool keeps_source, bool sees_all) {
    static gpulap_error error;
    gpulap_options options = {.every = every, .overhead = overhead, .keep_detail = *detail};
    lap_boundary rule;
    if (*detail && !gpulap_detail_from_name(detail, &options.detail))
        return "detail must be dispatches, spans, laps, frame or fence";
    if (!read_rule(frame_on, &rule))
        return "frameOn must be tick, wait, readback, submit or call";
    lap_web_profiler =
        lap_profiler_create(&lap_web_backend, options, sizeof *lap_web_profiler, &error);
    if (!lap_web_profiler)
        return error.message;
    lap_web_profiler->frames.info.errors_watched = true;
    lap_web_profiler->frames.catalog.omits_source = !keeps_source;
    lap_web_profiler->frames.ledger.totals.watched = sees_all;
    lap_frames_add_sink(&lap_web_profiler->frames, (lap_sink){.add = add_frame, .settle = settle});
    lap_framing_start(&watcher.framing, &lap_web_profiler->frames,
                      (lap_window){.skip = skip, .frames = frames}, rule);
    lap_web_profiler->frames.info.host = GPULAP_HOST_JAVASCRIPT;
    return NULL;
}

/* Before endLastFrame, unless it is the user who chose when to stop. */
LAP_EXPORT(void, sawOwnEnd, void) {
    ended_by_itself = lap_web_profiler->frames.sampler.turn != LAP_TURN_OVER;
}

LAP_EXPORT(void, endLastFrame, void) {
    lap_framing_saw_exit(&watcher.framing);
    lap_frames_end(&lap_web_profiler->frames, LAP_BY_EXIT);
    lap_frames_close_window(&lap_web_profiler->frames);
}

/* It frees nothing: the module's memory goes as a whole. */
LAP_EXPORT(void, stop, void) {
    lap_profiler_close(lap_web_profiler, 0);
    lap_web_profiler = NULL;
}

/* Whether each pass of the open frame gets two stamps, which its own encoder resolves. */
static bool is_plain(const lap_frames *frames) {
    return frames->current && frames->info.detail == GPULAP_DETAIL_SPANS &&
           !frames->references.open && !frames->info.late_resolve;
}

/* How many frames, from the open one on, are sure to be all plain or all untimed. */
static uint32_t frames_of_rest(const lap_frames *frames) {
    const lap_framing *framing = &watcher.framing;
    bool by_tick = framing->chosen == LAP_BY_CALL ? framing->has_surface && !framing->undecided
                                                  : framing->chosen == LAP_BY_PRESENT;
    if (!by_tick || (frames->timed && !is_plain(frames)))
        return 0;
    uint64_t more = lap_sampler_rest(&frames->sampler);
    if (frames->timed)
        more = LAP_MIN(lap_sampler_run(&frames->sampler), lap_frames_before_reference(frames));
    return 1 + (uint32_t)LAP_MIN(more, LONGEST_REST);
}

/* Takes in the answers that have come, and logs the frames that are ready. Returns 1 if the open
 * frame is being timed, plus 2 if fences stand in for stamps, plus 4 for each frame of rest. */
LAP_EXPORT(uint32_t, catchUp, void) {
    gpulap_profiler *profiler = lap_web_profiler;
    if (profiler->frames.fenced || lap_completion_needs_polls(profiler->completion))
        gpulap_poll(profiler);
    lap_catch_up(profiler);
    return profiler->frames.timed + 2U * profiler->frames.fenced +
           4 * frames_of_rest(&profiler->frames);
}

LAP_EXPORT(double, framesEnded, void) {
    return (double)lap_web_profiler->frames.frame_number;
}

LAP_EXPORT(double, framesLogged, void) {
    return (double)lap_frames_deliver(&lap_web_profiler->frames);
}

/* Frames that wait only for the tick period to be confirmed wait no longer. */
LAP_EXPORT(void, hurry, void) {
    gpulap_flush(lap_web_profiler, 0);
}

LAP_EXPORT(bool, isOver, void) {
    return lap_web_profiler->frames.sampler.turn == LAP_TURN_OVER;
}

LAP_EXPORT(void, logState, void) {
    gpulap_info info = lap_frames_info(&lap_web_profiler->frames);
    settle(NULL, &info, false);
}

LAP_EXPORT(double, elapsed, void) {
    return (double)lap_frames_elapsed(&lap_web_profiler->frames);
}

LAP_EXPORT(void, endCpu, const char *name, double begin_ns, gpulap_activity activity) {
    gpulap_cpu_scope scope = lap_cpu_scope_from(
        &lap_web_profiler->frames,
        lap_frames_name(&lap_web_profiler->frames, lap_whole_label(name)), (int64_t)begin_ns);
    gpulap_end_activity(lap_web_profiler, scope, activity);
}

LAP_EXPORT(void, sawAnimation, void) {
    lap_framing_saw_surface(&watcher.framing);
}

/* A page that keeps up waits for most of each frame, and a budget that counted the wait would take
 * a far larger share of its work. */
LAP_EXPORT(void, idleSince, double began_ns, bool shown) {
    gpulap_profiler *profiler = lap_web_profiler;
    lap_frames_note_idle(&profiler->frames, (int64_t)began_ns);
    if (shown && profiler->frames.timed)
        lap_web_endCpu("until the next tick", began_ns, GPULAP_ACTIVITY_WAIT);
}

/* Adds to the time in the open frame during which the page had nothing to draw. */
LAP_EXPORT(void, addRest, double ms) {
    *rest_of(lap_web_profiler->frames.frame_number) += (int64_t)(ms * GPULAP_MILLISECOND);
}

LAP_EXPORT(void, sawTick, void) {
    lap_framing_end_if_read_back(&watcher.framing);
    lap_framing_saw_present(&watcher.framing);
}

LAP_EXPORT(void, sawWait, void) {
    lap_framing_saw_wait(&watcher.framing);
}

LAP_EXPORT(void, sawReadback, void) {
    lap_framing_saw_readback(&watcher.framing);
}

LAP_EXPORT(void, endIfReadBack, void) {
    lap_framing_end_if_read_back(&watcher.framing);
}

/* The tab was hidden, or shown again. */
LAP_EXPORT(void, sawVisibility, void) {
    uint64_t open = lap_web_profiler->frames.frame_number;
    if (lap_frames_deliver(&lap_web_profiler->frames) >= hidden.end)
        hidden.begin = open;
    hidden.end = open + 1;
}

LAP_EXPORT(void, endFrame, void) {
    lap_framing_saw_call(&watcher.framing);
}

LAP_EXPORT(gpulap_status, count, const char *name, double amount) {
    return gpulap_count(lap_web_profiler, name, amount);
}

LAP_EXPORT(void, countUploads, double bytes) {
    lap_watcher_count(&watcher, GPULAP_UPLOADED_BYTES, bytes);
}

LAP_EXPORT(void, countMapped, double bytes) {
    lap_watcher_count(&watcher, LAP_MAPPED_BYTES, bytes);
}

/* Of encoders that the profiler was not told of, ahead of their submit. */
LAP_EXPORT(void, noteUnsampled, uint32_t passes, uint32_t encoders) {
    lap_submit_unsampled(lap_web_profiler, (lap_load){.passes = passes, .encoders = encoders});
}

/* For a submit in an unsampled frame that has only those. Returns whether it began a timed one. */
LAP_EXPORT(bool, sawUnsampledSubmit, uint32_t passes) {
    /* It is a submit even if its encoders were empty. */
    lap_submit_unsampled(lap_web_profiler, (lap_load){0});
    lap_watcher_count_work(&watcher, (lap_work_counts){.passes = passes});
    lap_framing_saw_submit(&watcher.framing, passes);
    return lap_web_profiler->frames.timed;
}

/* The watcher stands in for a queue, so that the backend can tell this submit from gpulap's own.
 * Returns whether there is anything to catch up with. */
LAP_EXPORT(bool, submit, size_t count, const void *commands, uint32_t passes, uint32_t dispatches,
           uint32_t draws, uint32_t uncounted_draws) {
    gpulap_profiler *profiler = lap_web_profiler;
    uint64_t frame = profiler->frames.frame_number;
    lap_web_hold_clock(!profiler->frames.fenced);
    gpulap_cpu_scope scope = lap_watcher_begin_call(&watcher, "submit", GPULAP_ACTIVITY_OTHER);
    lap_watcher_count_work(&watcher, (lap_work_counts){passes, dispatches, draws, uncounted_draws});
    lap_submit(profiler, &watcher, count, commands, NULL);
    gpulap_end_cpu(profiler, scope);
    lap_framing_saw_submit(&watcher.framing, passes);
    lap_web_hold_clock(false);
    return profiler->frames.frame_number != frame || profiler->frames.fenced ||
           !watcher.framing.has_surface;
}

LAP_EXPORT(double, takeTicket, void) {
    return (double)gpulap_take_ticket(lap_web_profiler->completion);
}

LAP_EXPORT(gpulap_work, testTicket, double ticket) {
    return gpulap_test(lap_web_profiler->completion, (gpulap_ticket)ticket);
}

LAP_EXPORT(gpulap_work, queueState, void) {
    return gpulap_queue_state(lap_web_profiler->completion);
}

LAP_EXPORT(void, loseDevice, void) {
    gpulap_completion_lose_device(lap_web_profiler->completion);
}
