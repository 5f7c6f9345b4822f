#include "frames/cpu_log.h"

#include "base/random.h"
#include "frames/frames.h"
#include "timeline/sort.h"

#include <float.h>
#include <math.h>

void lap_cpu_logs_init(lap_cpu_logs *logs) {
    for (size_t index = 0; index < LAP_CPU_LOGS; index++)
        lap_mutex_init(&logs->items[index].mutex);
}

void lap_cpu_logs_free(lap_cpu_logs *logs, const gpulap_allocator *allocator) {
    for (lap_cpu_log *log = logs->items; log < logs->items + LAP_CPU_LOGS; log++) {
        lap_mutex_free(&log->mutex);
        lap_free(allocator, log->records.items);
        lap_free(allocator, log->counters.items);
        lap_free(allocator, log->peaks.items);
        lap_free(allocator, log->places);
    }
}

static lap_cpu_log *lock_log(lap_frames *frames, uint32_t thread) {
    uint64_t bit = UINT64_C(1) << thread % LAP_CPU_LOGS;
    if (!(frames->cpu_logs.used & bit))
        frames->cpu_logs.used |= bit;
    lap_cpu_log *log = &frames->cpu_logs.items[thread % LAP_CPU_LOGS];
    lap_lock(&log->mutex);
    return log;
}

/* A program may end a scope on the wrong profiler, and the scope has no room to say whose it is. So
 * each counts its scopes' begins from an origin of its own, and another's begin falls outside its
 * life. Steps of the golden ratio keep a thousand origins months apart. */
static uint64_t scope_origin(const lap_frames *frames) {
    return frames->names.serial * LAP_GOLDEN_STEP;
}

gpulap_cpu_scope lap_cpu_scope_from(const lap_frames *frames, const char *name,
                                    int64_t elapsed_ns) {
    return (gpulap_cpu_scope){name, (int64_t)(scope_origin(frames) + (uint64_t)elapsed_ns)};
}

gpulap_cpu_scope lap_begin_cpu_scope(lap_frames *frames, const char *name) {
    name = lap_frames_name(frames, (lap_label){name, SIZE_MAX});
    return lap_cpu_scope_from(frames, name, lap_frames_elapsed(frames));
}

static void end_scope(lap_frames *frames, gpulap_cpu_scope scope, gpulap_activity activity,
                      bool needs_submit) {
    if (!scope.name || (!frames->timed && !lap_is_always_kept(activity)))
        return;
    if ((unsigned)activity > GPULAP_ACTIVITY_STALE_READ)
        activity = GPULAP_ACTIVITY_OTHER;
    int64_t end_ns = lap_frames_elapsed(frames);
    uint64_t begin_ns = (uint64_t)scope.begin_ns - scope_origin(frames);
    if (end_ns < 0 || begin_ns > (uint64_t)end_ns) {
        lap_log_once(frames, LAP_LOG_UNBALANCED);
        return;
    }
    const gpulap_logger *logger = &frames->options.logger;
    if (logger->write && lap_is_refusal(activity, scope.name))
        logger->write(logger->user, scope.name);
    uint32_t thread = lap_thread_number();
    lap_cpu_log *log = lock_log(frames, thread);
    lap_cpu_record *record = log->records.count < LAP_MAX_FRAME_SPANS
                                 ? LAP_PUSH(&frames->options.allocator, log->records)
                                 : NULL;
    if (record)
        *record = (lap_cpu_record){.name = scope.name,
                                   .begin_ns = (int64_t)begin_ns,
                                   .end_ns = end_ns,
                                   .thread = thread,
                                   .activity = activity,
                                   .needs_submit = needs_submit};
    else
        log->unrecorded++;
    lap_unlock(&log->mutex);
}

void lap_end_cpu_scope(lap_frames *frames, gpulap_cpu_scope scope, gpulap_activity activity) {
    end_scope(frames, scope, activity, false);
}

void lap_rename_cpu_scope(lap_frames *frames, gpulap_cpu_scope scope, const char *name) {
    int64_t begin_ns = (int64_t)((uint64_t)scope.begin_ns - scope_origin(frames));
    lap_cpu_log *log = lock_log(frames, lap_thread_number());
    /* The log is in the order that scopes ended. */
    for (size_t at = log->records.count; at-- > 0 && log->records.items[at].end_ns >= begin_ns;) {
        lap_cpu_record *record = &log->records.items[at];
        if (record->name == scope.name && record->begin_ns == begin_ns)
            record->name = name;
    }
    lap_unlock(&log->mutex);
}

void lap_end_wait_for_frame(lap_frames *frames, gpulap_cpu_scope scope) {
    end_scope(frames, scope, GPULAP_ACTIVITY_WAIT, true);
}

static bool add_count(lap_counters *counters, lap_counter_places *places, gpulap_counter amount,
                      bool peak, const gpulap_allocator *allocator) {
    uint16_t *place = &places->of[lap_name_number(amount.name)];
    if (*place < counters->count && counters->items[*place].name == amount.name) {
        double *value = &counters->items[*place].value;
        *value = peak ? fmax(*value, amount.value) : fmin(*value + amount.value, DBL_MAX);
        return true;
    }
    if (!LAP_RESERVE(allocator, *counters, counters->count + 1))
        return false;
    *place = (uint16_t)counters->count++;
    counters->items[*place] = amount;
    return true;
}

static gpulap_status log_count(lap_frames *frames, const char *name, double amount, bool peak) {
    if (!name || !isfinite(amount) || amount < 0)
        return GPULAP_ERROR_ARGUMENT;
    gpulap_counter counter = {lap_intern(&frames->names, name, SIZE_MAX), amount};
    /* Under the one shared name, unlike things would add up. */
    if (lap_name_number(counter.name) == LAP_MAX_NAMES)
        return GPULAP_ERROR_LIMIT;
    const gpulap_allocator *allocator = &frames->options.allocator;
    lap_cpu_log *log = lock_log(frames, lap_thread_number());
    if (!log->places)
        log->places = lap_allocate(allocator, sizeof *log->places);
    bool added = log->places && add_count(peak ? &log->peaks : &log->counters, log->places, counter,
                                          peak, allocator);
    lap_unlock(&log->mutex);
    return added ? GPULAP_OK : GPULAP_ERROR_MEMORY;
}

gpulap_status lap_count_amount(lap_frames *frames, const char *name, double amount) {
    return log_count(frames, name, amount, false);
}

gpulap_status lap_count_peak(lap_frames *frames, const char *name, double amount) {
    return log_count(frames, name, amount, true);
}

static bool ended_before(const void *first, const void *second) {
    const lap_cpu_record *a = first, *b = second;
    return a->thread != b->thread ? a->thread < b->thread : a->end_ns < b->end_ns;
}

/* `outer` ended no sooner than `inner`. */
static bool encloses(const lap_cpu_record *outer, const lap_cpu_record *inner) {
    return outer->thread == inner->thread && outer->begin_ns <= inner->begin_ns &&
           outer->depth + 1 < LAP_MAX_DEPTH;
}

/* Records are in the order that they ended: children first. Spans go parents first, which puts
 * each after its ancestors and after everything that ended before its first descendant. */
static void nest(lap_cpu_record *records, size_t count, lap_spans *spans) {
    lap_sort(records, count, sizeof *records, ended_before);
    int32_t outer = -1;
    for (uint32_t index = (uint32_t)count; index-- > 0;) {
        while (outer >= 0 && !encloses(&records[outer], &records[index]))
            outer = records[outer].parent;
        records[index].parent = outer;
        records[index].depth = outer < 0 ? 0 : records[outer].depth + 1;
        records[index].first_descendant = index;
        outer = (int32_t)index;
    }
    for (const lap_cpu_record *record = records; record < records + count; record++) {
        int32_t parent_span = -1;
        if (record->parent >= 0) {
            /* Hands the subtree's start up the whole line, before any sibling needs it. */
            for (int32_t up = record->parent;
                 up >= 0 && records[up].first_descendant > record->first_descendant;
                 up = records[up].parent)
                records[up].first_descendant = record->first_descendant;
            const lap_cpu_record *parent = &records[record->parent];
            parent_span = (int32_t)(spans->count + parent->first_descendant + parent->depth);
        }
        spans->items[spans->count + record->first_descendant + record->depth] = (gpulap_span){
            .name = record->name,
            .kind = GPULAP_KIND_CPU,
            .activity = record->activity,
            .parent = parent_span,
            .thread = record->thread,
            .reason = GPULAP_REASON_CPU_ONLY,
            .gpu = LAP_NO_TIME,
            .cpu_begin_ns = record->begin_ns,
            .cpu_ns = record->end_ns - record->begin_ns,
        };
    }
    spans->count += count;
}

static void drop_those_that_need_a_submit(lap_cpu_log *log) {
    size_t kept = 0;
    for (size_t index = 0; index < log->records.count; index++)
        if (!log->records.items[index].needs_submit)
            log->records.items[kept++] = log->records.items[index];
    log->records.count = kept;
}

static void move_to_frame(lap_frames *frames, lap_cpu_log *log, lap_frame *frame) {
    if (!frames->submitted)
        drop_those_that_need_a_submit(log);
    const gpulap_allocator *allocator = &frames->options.allocator;
    size_t count = LAP_MIN(log->records.count, LAP_MAX_FRAME_SPANS - frame->spans.count);
    if (!LAP_RESERVE(allocator, frame->spans, frame->spans.count + count))
        count = 0;
    if (count > 0)
        nest(log->records.items, count, &frame->spans);
    uint64_t skipped = log->unrecorded + log->records.count - count;
    for (size_t index = 0; index < log->counters.count; index++)
        skipped += !add_count(&frame->counters, &frames->cpu_logs.frame_places,
                              log->counters.items[index], false, allocator);
    for (size_t index = 0; index < log->peaks.count; index++)
        skipped += !add_count(&frame->counters, &frames->cpu_logs.frame_places,
                              log->peaks.items[index], true, allocator);
    frames->info.spans_skipped += skipped;
    if (skipped)
        lap_log_once(frames, LAP_LOG_SKIPPED);
}

void lap_cpu_logs_drain(lap_frames *frames, lap_frame *frame) {
    lap_cpu_log *log = frames->cpu_logs.items;
    for (uint64_t used = frames->cpu_logs.used; used; used >>= 1, log++) {
        if (!(used & 1))
            continue;
        lap_lock(&log->mutex);
        if (frame)
            move_to_frame(frames, log, frame);
        log->records.count = log->counters.count = log->peaks.count = log->unrecorded = 0;
        lap_unlock(&log->mutex);
    }
}
