/* CPU scopes and counters, kept apart by thread until the frame ends. */
#ifndef LAP_CPU_LOG_H
#define LAP_CPU_LOG_H

#include "base/names.h"
#include "timeline/frame.h"

#include <gpulap/profiler.h>

enum {
    LAP_CPU_LOGS = 64
};

typedef struct lap_cpu_record {
    const char *name;
    int64_t begin_ns, end_ns;
    uint32_t thread;
    gpulap_activity activity;
    bool needs_submit; /* It is kept only if its frame has one. */
    /* Found when the frame ends. */
    int32_t parent;
    uint32_t depth, first_descendant;
} lap_cpu_record;

/* Where each name's counter is in a list, by the name's number. An entry holds only if the list has
 * that name there, so emptying the list empties this too. */
typedef struct lap_counter_places {
    uint16_t of[LAP_MAX_NAMES];
} lap_counter_places;

/* Threads share one only if their numbers are equal modulo LAP_CPU_LOGS. */
typedef struct lap_cpu_log {
    lap_mutex mutex;
    LAP_ARRAY(lap_cpu_record) records;
    lap_counters counters; /* Which add up. */
    lap_counters peaks;
    lap_counter_places *places;
    uint64_t unrecorded;
    char apart[64]; /* From the cache lines of other threads' logs. */
} lap_cpu_log;

void lap_cpu_logs_init(gpulap_profiler *profiler);
void lap_cpu_logs_free(gpulap_profiler *profiler);

/* A scope that began when lap_elapsed gave this. The name is one that the profiler interned. */
gpulap_cpu_scope lap_cpu_scope_from(const gpulap_profiler *profiler, const char *name,
                                    int64_t elapsed_ns);

/* Ends a wait that comes between two frames. It counts only if a submit follows, so that the one
 * after the last frame makes no frame of its own. The profiler may be NULL. */
void lap_end_wait_for_frame(gpulap_profiler *profiler, gpulap_cpu_scope scope);

/* As gpulap_count, but keeps the greatest amount in the frame. */
gpulap_status lap_count_peak(gpulap_profiler *profiler, const char *name, double amount);

/* Moves all that is logged to the frame, or drops it if there is none. With the profiler's lock. */
void lap_cpu_logs_drain(gpulap_profiler *profiler, lap_frame *frame);

#endif
