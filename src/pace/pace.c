#include "pace/pace.h"

#include "base/error.h"
#include "base/lives.h"
#include "base/memory.h"
#include "base/platform.h"
#include "frames/delivery.h"
#include "job/job.h"
#include "job/pgpu.h"
#include "profiler/profiler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TURN_WORK_NS (50 * GPULAP_MILLISECOND)
#define TURN_WALL_NS (400 * GPULAP_MILLISECOND)

enum {
    USUAL_FPS = 60,
    MAX_AWAITED = LAP_RECENT_FRAMES / 2
};

/* A frame whose GPU time the profiler has yet to deliver. */
typedef struct awaited_frame {
    lap_frame_range frames;
    int64_t fallback_ns;
} awaited_frame;

struct gpulap_pace {
    gpulap_pace_options options;
    int64_t period_ns; /* 0 without a cap. */
    int64_t boundary_ns, last_turn_ns;
    lap_mark start, mark;
    int64_t sum_ns, longest_ns;
    uint64_t frames, frames_told;

    uint64_t profiler_life;
    uint64_t profiler_frames; /* Those that are accounted for. */
    uint64_t first_awaited, next_awaited;
    awaited_frame awaited[MAX_AWAITED];
    gpulap_drain extra_drain;
};

static void read_environment(gpulap_pace_options *options) {
    const char *uncapped = getenv("PFX_UNCAPPED");
    if (options->fps == 0 && !(uncapped && strcmp(uncapped, "1") == 0))
        options->fps = USUAL_FPS;
    if (options->turn_wall_ns == 0)
        options->turn_wall_ns = lap_parse_milliseconds(getenv("PFX_TURN_WALL_MS"));
}

gpulap_pace *gpulap_pace_create_sized(const gpulap_pace_options *given, size_t size,
                                      gpulap_error *error) {
    gpulap_pace_options options;
    if (!lap_take_options(&options, sizeof options, given, size, error))
        return NULL;
    const gpulap_frame_clock *clock = &options.clock;
    int functions = !!clock->now + !!clock->sleep + !!clock->turn + !!clock->frozen;
    if (functions != 0 && functions != 4)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "a clock needs now, sleep, turn and frozen");
    if (options.turn_wall_ns < 0)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "turn_wall_ns is negative");
    if (functions == 0 && LAP_IN_BROWSER && options.fps > 0 && isfinite(options.fps))
        return lap_fail(
            error, GPULAP_ERROR_WOULD_BLOCK,
            "a frame cap has to sleep, which a browser cannot do: leave fps at 0, or give a clock");
    if (functions == 0)
        options.clock = lap_system_clock;
    if (functions == 0 && !LAP_IN_BROWSER)
        read_environment(&options);
    if (options.turn_wall_ns <= 0)
        options.turn_wall_ns = TURN_WALL_NS;
    gpulap_pace *pace = lap_allocate(&options.allocator, sizeof *pace);
    if (!pace)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "no memory for a pace");
    pace->options = options;
    pace->profiler_life = lap_life_of(options.profiler, LAP_PROFILER_LIFE);
    lap_begin_life(pace, LAP_PACE_LIFE);
    if (options.fps > 0)
        pace->period_ns = llround(fmin((double)GPULAP_SECOND / options.fps, 1e18));
    pace->start = pace->mark = lap_mark_now(clock);
    pace->boundary_ns = pace->last_turn_ns = pace->start.at_ns;
    if (options.profiler)
        pace->profiler_frames = options.profiler->frames.frame_number;
    return pace;
}

const gpulap_pace_options *lap_pace_options(const gpulap_pace *pace) {
    return &pace->options;
}

const gpulap_frame_clock *lap_pace_clock(const gpulap_pace *pace) {
    return pace ? &pace->options.clock : &lap_system_clock;
}

static void count_work(gpulap_pace *pace, int64_t work_ns) {
    if (work_ns <= 0)
        return;
    pace->sum_ns += LAP_MIN(work_ns, INT64_MAX - pace->sum_ns);
    pace->longest_ns = LAP_MAX(pace->longest_ns, work_ns);
}

/* Each entry to a pace starts with this. Frames that were awaited count their CPU times. */
static void let_go_if_destroyed(gpulap_pace *pace) {
    if (!pace->options.profiler ||
        lap_life_of(pace->options.profiler, LAP_PROFILER_LIFE) == pace->profiler_life)
        return;
    pace->options.profiler = NULL;
    for (; pace->first_awaited < pace->next_awaited; pace->first_awaited++)
        count_work(pace, pace->awaited[pace->first_awaited % MAX_AWAITED].fallback_ns);
}

/* Counts the frames whose times have come, and gives up on the oldest past `most` others. */
static void count_awaited(gpulap_pace *pace, uint64_t most) {
    gpulap_profiler *profiler = pace->options.profiler;
    for (; pace->first_awaited < pace->next_awaited; pace->first_awaited++) {
        const awaited_frame *oldest = &pace->awaited[pace->first_awaited % MAX_AWAITED];
        if (pace->next_awaited - pace->first_awaited <= most &&
            (LAP_OWN(profiler) && !lap_frames_are_delivered(&profiler->frames, oldest->frames.end)))
            return;
        int64_t gpu_ns =
            LAP_OWN(profiler) ? lap_recent_work(&profiler->recent, oldest->frames) : GPULAP_NO_TIME;
        count_work(pace, gpu_ns > 0 ? gpu_ns : oldest->fallback_ns);
    }
}

static lap_frame_range claim_profiler_frames(gpulap_pace *pace) {
    lap_frame_range frames = {pace->profiler_frames, pace->profiler_frames};
    if (pace->options.profiler)
        frames.end = pace->profiler_frames = pace->options.profiler->frames.frame_number;
    return frames;
}

static void drain(void *user) {
    gpulap_pace *pace = user;
    gpulap_profiler *profiler = pace->options.profiler;
    const gpulap_drain others[] = {pace->extra_drain, pace->options.drain};
    for (size_t index = 0; index < LAP_COUNT(others); index++)
        if (others[index].wait)
            others[index].wait(others[index].user);
    if (!profiler)
        return;
    /* A flush does not wait for frames that were not sampled. */
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    gpulap_wait(completion, gpulap_take_ticket(completion), LAP_PACE_PATIENCE_NS);
    gpulap_flush(profiler, LAP_PACE_PATIENCE_NS);
}

static void tell_progress(gpulap_pace *pace, lap_mark now) {
    const gpulap_tally *tally = &pace->options.tally;
    double seconds = (double)lap_unfrozen_ns(pace->start, now) / GPULAP_SECOND;
    pace->frames_told = pace->frames;
    if (tally->sink.progress)
        tally->sink.progress(tally->sink.user, pace->frames, tally->planned,
                             seconds > 0 ? (double)pace->frames / seconds : 0);
}

/* At the end there is no reason to wait for the GPU to come back. */
static lap_mark take_turn(gpulap_pace *pace, bool last) {
    const gpulap_frame_clock *clock = &pace->options.clock;
    if (clock->turn) {
        drain(pace);
        clock->turn(clock->user, pace->sum_ns, pace->longest_ns);
    } else if (last) {
        lap_job_report(pace->sum_ns, pace->longest_ns);
    } else {
        gpulap_turn(pace->sum_ns, pace->longest_ns, (gpulap_drain){drain, pace});
    }
    pace->sum_ns = pace->longest_ns = 0;
    lap_mark now = lap_mark_now(clock);
    pace->last_turn_ns = now.at_ns;
    tell_progress(pace, now);
    return now;
}

static bool turn_is_due(const gpulap_pace *pace, lap_mark now) {
    return pace->sum_ns >= TURN_WORK_NS ||
           now.at_ns - pace->last_turn_ns >= pace->options.turn_wall_ns;
}

/* Returns whether it slept. */
static bool keep_to_cap(gpulap_pace *pace) {
    const gpulap_frame_clock *clock = &pace->options.clock;
    if (pace->period_ns == 0)
        return false;
    int64_t now_ns = clock->now(clock->user), due_ns = pace->boundary_ns + pace->period_ns;
    pace->boundary_ns = LAP_MAX(due_ns, now_ns);
    if (due_ns <= now_ns)
        return false;
    /* Unmarked, the sleep would pass for the program's CPU time, and so for its limit. */
    gpulap_cpu_scope sleep = gpulap_begin_cpu(pace->options.profiler, "frame cap");
    clock->sleep(clock->user, due_ns - now_ns);
    if (LAP_OWN(pace->options.profiler))
        lap_end_wait_for_frame(&pace->options.profiler->frames, sleep);
    return true;
}

static void end_frame(gpulap_pace *pace, lap_mark now, int64_t cpu_ns, int64_t gpu_ns) {
    let_go_if_destroyed(pace);
    int64_t fallback_ns = lap_unfrozen_ns(pace->mark, now);
    if (cpu_ns != GPULAP_NO_TIME)
        fallback_ns = LAP_MIN(cpu_ns, fallback_ns);
    /* The first frame's CPU time goes on compiling pipelines. */
    if (pace->frames++ == 0)
        fallback_ns = 0;
    lap_frame_range frames = claim_profiler_frames(pace);
    if (gpu_ns > 0 || frames.begin == frames.end)
        count_work(pace, gpu_ns > 0 ? gpu_ns : fallback_ns);
    else
        pace->awaited[pace->next_awaited++ % MAX_AWAITED] = (awaited_frame){frames, fallback_ns};
    count_awaited(pace, MAX_AWAITED - 1);

    bool turned = turn_is_due(pace, now);
    if (turned)
        take_turn(pace, false);
    pace->mark = keep_to_cap(pace) || turned ? lap_mark_now(&pace->options.clock) : now;
}

void gpulap_pace_frame(gpulap_pace *pace, int64_t (*draw)(void *user), void *user) {
    lap_mark began = lap_mark_now(lap_pace_clock(pace));
    int64_t gpu_ns = draw ? draw(user) : GPULAP_NO_TIME;
    if (!pace)
        return;
    lap_mark now = lap_mark_now(&pace->options.clock);
    end_frame(pace, now, lap_unfrozen_ns(began, now), gpu_ns);
}

void gpulap_pace_after_gpu(gpulap_pace *pace, int64_t cpu_ns, int64_t gpu_ns) {
    if (pace)
        end_frame(pace, lap_mark_now(&pace->options.clock), cpu_ns, gpu_ns);
}

void gpulap_pace_after(gpulap_pace *pace, int64_t cpu_ns) {
    gpulap_pace_after_gpu(pace, cpu_ns, GPULAP_NO_TIME);
}

void lap_pace_add_work(gpulap_pace *pace, int64_t work_ns, gpulap_drain extra_drain) {
    let_go_if_destroyed(pace);
    claim_profiler_frames(pace);
    count_awaited(pace, MAX_AWAITED);
    count_work(pace, work_ns);
    pace->extra_drain = extra_drain;
    lap_mark now = lap_mark_now(&pace->options.clock);
    pace->mark = turn_is_due(pace, now) ? take_turn(pace, false) : now;
    pace->extra_drain = (gpulap_drain){0};
}

void gpulap_pace_finish(gpulap_pace *pace, bool ok) {
    if (!pace)
        return;
    let_go_if_destroyed(pace);
    if (ok)
        gpulap_flush(pace->options.profiler, LAP_PACE_PATIENCE_NS);
    count_awaited(pace, 0);
    if (pace->sum_ns > 0)
        take_turn(pace, true);
    else if (pace->frames != pace->frames_told)
        tell_progress(pace, lap_mark_now(&pace->options.clock));
    gpulap_sink sink = pace->options.tally.sink;
    gpulap_allocator allocator = pace->options.allocator;
    lap_end_life(pace, LAP_PACE_LIFE);
    lap_free(&allocator, pace);
    if (sink.end)
        sink.end(sink.user, ok);
}
