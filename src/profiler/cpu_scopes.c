/* The public calls for CPU scopes and counters. */
#include "profiler/profiler.h"

gpulap_cpu_scope gpulap_begin_cpu(gpulap_profiler *profiler, const char *name) {
    return LAP_OWN(profiler) ? lap_begin_cpu_scope(&profiler->frames, name) : (gpulap_cpu_scope){0};
}

void gpulap_end_activity(gpulap_profiler *profiler, gpulap_cpu_scope scope,
                         gpulap_activity activity) {
    if (LAP_OWN(profiler))
        lap_end_cpu_scope(&profiler->frames, scope, activity);
}

void gpulap_end_cpu(gpulap_profiler *profiler, gpulap_cpu_scope scope) {
    gpulap_end_activity(profiler, scope, GPULAP_ACTIVITY_OTHER);
}

gpulap_status gpulap_count(gpulap_profiler *profiler, const char *name, double amount) {
    return LAP_OWN(profiler) ? lap_count_amount(&profiler->frames, name, amount) : GPULAP_OK;
}
