#include "profiler/profiler.h"

#include "timeline/sort.h"

#include <float.h>
#include <math.h>

void lap_cpu_logs_init(gpulap_profiler *profiler) {
    for (size_t index = 0; index < LAP_CPU_LOGS; index++)
        lap_mutex_init(&profiler->cpu_logs[index].mutex);
}

void lap_cpu_logs_free(gpulap_profiler *profiler) {
    for (lap_cpu_log *log = profiler->cpu_logs; log < profiler->cpu_logs + LAP_CPU_LOGS; log++) {
        lap_mutex_free(&log->mutex);
        lap_free(&profiler->options.allocator, log->records.items);
        lap_free(&profiler->options.allocator, log->counters.items);
        lap_free(&profiler->options.allocator, log->peaks.items);
        lap_free(&profiler->options.allocator, log->places);
    }
}

static lap_cpu_log *lock_log(gpulap_profiler *profiler, uint32_t thread) {
    uint64_t bit = UINT64_C(1) << thread % LAP_CPU_LOGS;
    if (!(profiler->cpu_logs_used & bit))
        profiler->cpu_logs_used |= bit;
    lap_cpu_log *log = &profiler->cpu_logs[thread % LAP_CPU_LOGS];
    lap_lock(&log->mutex);
    return log;
}

/* A scope has no room to say whose it is, and its name may have been freed, or freed and made
 * again. So each profiler counts its scopes' begins from an origin of its own, and another's begin
 * never falls within its life: steps of the golden ratio keep a thousand origins months apart. */
static uint64_t scope_origin(const gpulap_profiler *profiler) {
    return profiler->names.serial * UINT64_C(0x9E3779B97F4A7C15);
}

gpulap_cpu_scope lap_cpu_scope_from(const gpulap_profiler *profiler, const char *name,
                                    int64_t elapsed_ns) {
    return (gpulap_cpu_scope){name, (int64_t)(scope_origin(profiler) + (uint64_t)elapsed_ns)};
}

gpulap_cpu_scope gpulap_begin_cpu(gpulap_profiler *profiler, const char *name) {
    if (!LAP_OWN(profiler))
        return (gpulap_cpu_scope){0};
    name = lap_name(profiler, (lap_label){name, SIZE_MAX});
    return lap_cpu_scope_from(profiler, name, lap_elapsed(profiler));
}

static void end_scope(gpulap_profiler *profiler, gpulap_cpu_scope scope, gpulap_activity activity,
                      bool needs_submit) {
    if (!LAP_OWN(profiler) || !scope.name || (!profiler->timing && !lap_is_always_kept(activity)))
        return;
    if ((unsigned)activity > GPULAP_ACTIVITY_STALE_READ)
        activity = GPULAP_ACTIVITY_OTHER;
    int64_t end_ns = lap_elapsed(profiler);
    uint64_t begin_ns = (uint64_t)scope.begin_ns - scope_origin(profiler);
    if (end_ns < 0 || begin_ns > (uint64_t)end_ns) {
        lap_log_once(profiler, LAP_LOG_UNBALANCED);
        return;
    }
    const gpulap_logger *logger = &profiler->options.logger;
    if (logger->write && lap_is_refusal(activity, scope.name))
        logger->write(logger->user, scope.name);
    uint32_t thread = lap_thread_number();
    lap_cpu_log *log = lock_log(profiler, thread);
    lap_cpu_record *record = log->records.count < LAP_MAX_FRAME_SPANS
                                 ? LAP_PUSH(&profiler->options.allocator, log->records)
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

void gpulap_end_cpu(gpulap_profiler *profiler, gpulap_cpu_scope scope) {
    end_scope(profiler, scope, GPULAP_ACTIVITY_OTHER, false);
}

void gpulap_end_activity(gpulap_profiler *profiler, gpulap_cpu_scope scope,
                         gpulap_activity activity) {
    end_scope(profiler, scope, activity, false);
}

void lap_end_wait_for_frame(gpulap_profiler *profiler, gpulap_cpu_scope scope) {
    end_scope(profiler, scope, GPULAP_ACTIVITY_WAIT, true);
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

static gpulap_status log_count(gpulap_profiler *profiler, const char *name, double amount,
                               bool peak) {
    if (!LAP_OWN(profiler))
        return GPULAP_OK;
    if (!name || !isfinite(amount) || amount < 0)
        return GPULAP_ERROR_ARGUMENT;
    gpulap_counter counter = {lap_name(profiler, (lap_label){name, SIZE_MAX}), amount};
    /* Under the one shared name, unlike things would add up. */
    if (lap_name_number(counter.name) == LAP_MAX_NAMES)
        return GPULAP_ERROR_LIMIT;
    const gpulap_allocator *allocator = &profiler->options.allocator;
    lap_cpu_log *log = lock_log(profiler, lap_thread_number());
    if (!log->places)
        log->places = lap_allocate(allocator, sizeof *log->places);
    bool added = log->places && add_count(peak ? &log->peaks : &log->counters, log->places, counter,
                                          peak, allocator);
    lap_unlock(&log->mutex);
    return added ? GPULAP_OK : GPULAP_ERROR_MEMORY;
}

gpulap_status gpulap_count(gpulap_profiler *profiler, const char *name, double amount) {
    return log_count(profiler, name, amount, false);
}

gpulap_status lap_count_peak(gpulap_profiler *profiler, const char *name, double amount) {
    return log_count(profiler, name, amount, true);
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

static void move_to_frame(gpulap_profiler *profiler, lap_cpu_log *log, lap_frame *frame) {
    if (!profiler->submitted)
        drop_those_that_need_a_submit(log);
    const gpulap_allocator *allocator = &profiler->options.allocator;
    size_t count = LAP_MIN(log->records.count, LAP_MAX_FRAME_SPANS - frame->spans.count);
    if (!LAP_RESERVE(allocator, frame->spans, frame->spans.count + count))
        count = 0;
    if (count > 0)
        nest(log->records.items, count, &frame->spans);
    uint64_t skipped = log->unrecorded + log->records.count - count;
    for (size_t index = 0; index < log->counters.count; index++)
        skipped += !add_count(&frame->counters, &profiler->counter_places,
                              log->counters.items[index], false, allocator);
    for (size_t index = 0; index < log->peaks.count; index++)
        skipped += !add_count(&frame->counters, &profiler->counter_places, log->peaks.items[index],
                              true, allocator);
    profiler->info.spans_skipped += skipped;
    if (skipped)
        lap_log_once(profiler, LAP_LOG_SKIPPED);
}

void lap_cpu_logs_drain(gpulap_profiler *profiler, lap_frame *frame) {
    lap_cpu_log *log = profiler->cpu_logs;
    for (uint64_t used = profiler->cpu_logs_used; used; used >>= 1, log++) {
        if (!(used & 1))
            continue;
        lap_lock(&log->mutex);
        if (frame)
            move_to_frame(profiler, log, frame);
        log->records.count = log->counters.count = log->peaks.count = log->unrecorded = 0;
        lap_unlock(&log->mutex);
    }
}
