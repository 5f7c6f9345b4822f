#include <gpulap/pacer.h>

#include "base/error.h"
#include "base/lives.h"
#include "base/memory.h"
#include "base/platform.h"
#include "pace/pace.h"
#include "pace/sizer.h"
#include "profiler/profiler.h"
#include "profiler/progress.h"

#include <string.h>

typedef struct lesson {
    struct lesson *next;
    lap_sizer sizer;
    gpulap_pacer_stats stats;
    char label[];
} lesson;

struct gpulap_pacer {
    gpulap_pacer_options options;
    uint64_t profiler_life, pace_life;
    lesson *lessons;
    LAP_ARRAY(int64_t) times; /* Of the run in progress. */
};

typedef struct flight {
    gpulap_slice slice;
    uint32_t granted;
    lap_frame_range frames;
    gpulap_ticket ticket;
    lap_mark began;
    bool airborne, on_cpu;
    int64_t ns;
} flight;

typedef struct run {
    gpulap_pacer *pacer;
    gpulap_heavy_work work;
    lesson *lesson;
    lap_size_limits limits;
    const gpulap_frame_clock *clock;
    flight latest;
    lap_mark last_landing;
    bool warmed; /* Some slice has been timed on the CPU, pipeline compilation and all. */
    gpulap_status status;
} run;

gpulap_pacer *gpulap_pacer_create_sized(const gpulap_pacer_options *given, size_t size,
                                        gpulap_error *error) {
    gpulap_pacer_options options;
    if (!lap_take_options(&options, sizeof options, given, size, error))
        return NULL;
    if (options.target_ns == 0)
        options.target_ns = 7 * GPULAP_MILLISECOND / 2;
    if (options.ceiling_ns == 0)
        options.ceiling_ns = 6 * GPULAP_MILLISECOND;
    if (options.target_ns < 2 * GPULAP_MILLISECOND || options.target_ns > 6 * GPULAP_MILLISECOND)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "target_ns must be from 2 to 6 ms");
    if (options.ceiling_ns < options.target_ns || options.ceiling_ns > 100 * GPULAP_MILLISECOND)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT,
                        "ceiling_ns must be from the target to 100 ms");
    gpulap_pacer *pacer = lap_allocate(&options.allocator, sizeof *pacer);
    if (!pacer)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "no memory for a pacer");
    pacer->options = options;
    pacer->profiler_life = lap_life_of(options.profiler, LAP_PROFILER_LIFE);
    pacer->pace_life = lap_life_of(options.pace, LAP_PACE_LIFE);
    return pacer;
}

void gpulap_pacer_destroy(gpulap_pacer *pacer) {
    if (!pacer)
        return;
    gpulap_allocator allocator = pacer->options.allocator;
    for (lesson *each = pacer->lessons, *next; each; each = next) {
        next = each->next;
        lap_free(&allocator, each);
    }
    lap_free(&allocator, pacer->times.items);
    lap_free(&allocator, pacer);
}

static lesson *find_lesson(const gpulap_pacer *pacer, const char *label) {
    lesson *found = pacer->lessons;
    while (found && strcmp(found->label, label ? label : "") != 0)
        found = found->next;
    return found;
}

static const gpulap_pacer_stats NO_SLICES = {.p50_ns = GPULAP_NO_TIME,
                                             .p95_ns = GPULAP_NO_TIME,
                                             .p99_ns = GPULAP_NO_TIME,
                                             .max_ns = GPULAP_NO_TIME,
                                             .total_ns = GPULAP_NO_TIME};

static lesson *lesson_for(gpulap_pacer *pacer, const char *label) {
    lesson *found = find_lesson(pacer, label);
    if (found)
        return found;
    size_t length = label ? strlen(label) : 0;
    found = lap_allocate(&pacer->options.allocator, sizeof *found + length + 1);
    if (!found)
        return NULL;
    memcpy(found->label, label ? label : "", length + 1);
    found->stats = NO_SLICES;
    found->stats.size = found->sizer.size = 1;
    found->next = pacer->lessons;
    return pacer->lessons = found;
}

gpulap_status gpulap_pacer_teach(gpulap_pacer *pacer, const char *label, uint32_t size) {
    if (!pacer || size == 0)
        return GPULAP_ERROR_ARGUMENT;
    lesson *taught = lesson_for(pacer, label);
    if (!taught)
        return GPULAP_ERROR_MEMORY;
    taught->sizer = (lap_sizer){.size = size};
    taught->stats.size = size;
    return GPULAP_OK;
}

const gpulap_pacer_stats *gpulap_pacer_find(const gpulap_pacer *pacer, const char *label) {
    const lesson *found = pacer ? find_lesson(pacer, label) : NULL;
    return found ? &found->stats : NULL;
}

static bool submit_blocks(const run *job) {
    return !job->work.wait && !job->pacer->options.profiler;
}

/* The slice after the latest. Its count is 0 past the end. A band keeps its height throughout. */
static flight plan_next(const run *job) {
    const gpulap_heavy_work *work = &job->work;
    const gpulap_slice *last = &job->latest.slice;
    flight next = {.slice = *last, .granted = job->latest.granted, .ns = GPULAP_NO_TIME};
    next.slice.number += last->count > 0;
    next.slice.x += last->width;
    if (last->count == 0 || next.slice.x == work->width) {
        next.granted = work->fixed_size ? work->fixed_size
                                        : lap_allowed_size(job->lesson->sizer.size, &job->limits);
        next.slice.first += last->count;
        next.slice.count = LAP_MIN(next.granted, work->total - next.slice.first);
        next.slice.x = 0;
    }
    next.slice.width = LAP_MIN(work->tile_width, work->width - next.slice.x);
    return next;
}

/* Sizes are learned from like times. A reference frame's is of another kind, and it has none if its
 * passes are fewer than the profiler foresaw, as a last slice's are. */
static void stamp_in_full(gpulap_profiler *profiler) {
    if (!LAP_OWN(profiler))
        return;
    lap_lock(&profiler->frames.mutex);
    profiler->frames.references.open = false;
    lap_unlock(&profiler->frames.mutex);
}

static bool launch(run *job, flight *next) {
    gpulap_profiler *profiler = job->pacer->options.profiler;
    stamp_in_full(profiler);
    next->began = lap_mark_now(job->clock);
    if (!job->work.submit(job->work.user, &next->slice))
        return false;
    if (profiler) {
        next->ticket = gpulap_take_ticket(gpulap_profiler_completion(profiler));
        next->frames.begin = profiler->frames.frame_number;
        gpulap_end_frame(profiler);
        next->frames.end = next->frames.begin + 1;
    }
    next->airborne = !submit_blocks(job);
    next->on_cpu = !next->airborne;
    if (next->on_cpu)
        next->ns = lap_unfrozen_ns(next->began, lap_mark_now(job->clock));
    return true;
}

static int64_t await_profiler(run *job, const flight *slice) {
    gpulap_profiler *profiler = job->pacer->options.profiler;
    gpulap_work work =
        gpulap_wait(gpulap_profiler_completion(profiler), slice->ticket, LAP_PACE_PATIENCE_NS);
    job->status = work == GPULAP_WORK_PENDING
                      ? GPULAP_ERROR_TIMEOUT
                      : lap_flush_until(profiler, slice->frames.end, LAP_PACE_PATIENCE_NS);
    return LAP_OWN(profiler) ? lap_recent_work(&profiler->recent, slice->frames) : GPULAP_NO_TIME;
}

static void land(run *job, flight *slice) {
    if (!slice->airborne || job->status != GPULAP_OK)
        return;
    slice->airborne = false;
    if (job->work.wait)
        slice->ns = job->work.wait(job->work.user, &slice->slice);
    if (slice->ns <= 0 && job->pacer->options.profiler)
        slice->ns = await_profiler(job, slice);
    /* The GPU came to it once it had finished the slice before. */
    lap_mark now = lap_mark_now(job->clock);
    lap_mark from = job->last_landing.at_ns > slice->began.at_ns ? job->last_landing : slice->began;
    job->last_landing = now;
    slice->on_cpu = slice->ns <= 0;
    if (slice->on_cpu)
        slice->ns = lap_unfrozen_ns(from, now);
}

static void land_latest(void *job) {
    land(job, &((run *)job)->latest);
}

static void account_for(run *job, flight *slice) {
    const gpulap_heavy_work *work = &job->work;
    gpulap_pacer *pacer = job->pacer;
    land(job, slice);
    if (job->status != GPULAP_OK)
        return;
    double share = work->width ? (double)slice->slice.width / work->tile_width : 1;
    if (!work->fixed_size)
        lap_learn(&job->lesson->sizer, &job->limits, slice->granted,
                  (lap_measurement){share * slice->slice.count, (double)slice->ns});
    bool is_work = slice->ns > 0 && (!slice->on_cpu || (job->warmed && !submit_blocks(job)));
    job->warmed |= slice->on_cpu;
    job->lesson->stats.slices++;
    int64_t *kept = is_work ? LAP_PUSH(&pacer->options.allocator, pacer->times) : NULL;
    if (kept) {
        *kept = slice->ns;
        job->lesson->stats.timed_on_cpu += slice->on_cpu;
    }
    int64_t work_ns = is_work ? slice->ns : GPULAP_NO_TIME;
    if (work->on_slice)
        work->on_slice(work->user, &slice->slice, work_ns);
    if (pacer->options.pace)
        lap_pace_add_work(pacer->options.pace, work_ns, (gpulap_drain){land_latest, job});
}

static void sum_up(gpulap_pacer_stats *stats, int64_t *times, size_t count) {
    stats->timed = count;
    gpulap_frames sorted;
    if (gpulap_frames_of(times, count, &sorted) != GPULAP_OK)
        return;
    stats->p50_ns = times[(count * 50 - 1) / 100];
    stats->p95_ns = times[(count * 95 - 1) / 100];
    stats->p99_ns = times[(count * 99 - 1) / 100];
    stats->max_ns = sorted.max_ns;
    stats->total_ns = 0;
    for (size_t index = 0; index < count; index++)
        stats->total_ns += LAP_MIN(times[index], INT64_MAX - stats->total_ns);
}

static void run_slices(run *job) {
    for (flight next; job->status == GPULAP_OK && (next = plan_next(job)).slice.count > 0 &&
                      launch(job, &next);) {
        flight before = job->latest;
        job->latest = next;
        if (before.slice.count > 0)
            account_for(job, &before);
    }
    if (job->latest.slice.count > 0)
        account_for(job, &job->latest);
}

static void let_go_of_the_destroyed(gpulap_pacer *pacer) {
    if (lap_life_of(pacer->options.profiler, LAP_PROFILER_LIFE) != pacer->profiler_life)
        pacer->options.profiler = NULL;
    if (lap_life_of(pacer->options.pace, LAP_PACE_LIFE) != pacer->pace_life)
        pacer->options.pace = NULL;
}

static gpulap_status refuse(gpulap_error *error, gpulap_status status, const char *why) {
    lap_fail(error, status, "%s", why);
    return status;
}

gpulap_status gpulap_pacer_run_sized(gpulap_pacer *pacer, const gpulap_heavy_work *given,
                                     size_t size, gpulap_error *error) {
    run job = {.pacer = pacer};
    gpulap_heavy_work *work = &job.work;
    if (!lap_take_options(work, sizeof *work, given, size, error))
        return GPULAP_ERROR_ARGUMENT;
    if (!pacer || !work->submit)
        return refuse(error, GPULAP_ERROR_ARGUMENT, "a run needs a pacer and a submit function");
    if (work->total == 0 || (work->tile_width && work->width == 0))
        return refuse(error, GPULAP_ERROR_ARGUMENT, "the work is empty: its total or width is 0");
    let_go_of_the_destroyed(pacer);
    if (LAP_IN_BROWSER && pacer->options.profiler)
        return refuse(error, GPULAP_ERROR_WOULD_BLOCK,
                      "a run has to wait for the profiler's times, which a browser cannot do");
    job.lesson = lesson_for(pacer, work->label);
    if (!job.lesson)
        return refuse(error, GPULAP_ERROR_MEMORY, "no memory for another label");
    if (work->tile_width == 0 || work->tile_width > work->width)
        work->tile_width = work->width;
    job.limits = (lap_size_limits){
        (double)pacer->options.target_ns, (double)pacer->options.ceiling_ns, LAP_MAX(work->step, 1),
        work->max_size ? LAP_MIN(work->max_size, work->total) : work->total};
    job.clock = lap_pace_clock(pacer->options.pace);
    job.last_landing = lap_mark_now(job.clock);
    job.lesson->stats = NO_SLICES;
    pacer->times.count = 0;
    run_slices(&job);
    sum_up(&job.lesson->stats, pacer->times.items, pacer->times.count);
    job.lesson->stats.size = job.lesson->sizer.size;
    return job.status ? refuse(error, job.status, gpulap_status_text(job.status)) : GPULAP_OK;
}
