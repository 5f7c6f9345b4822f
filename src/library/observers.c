/* The public calls on an inspector and its observers. */
#include "library/inspector.h"

#include "base/lives.h"
#include "plan/plan.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_SAMPLES = 120,
    MAX_SAMPLES = 1 << 16
};

/* The number of an observer that records nothing. */
#define NOT_WATCHED UINT64_MAX

typedef struct lone_inspector {
    gpulap_inspector shared;
    gpulap_allocator allocator;
    lap_names names;
} lone_inspector;

gpulap_inspector *gpulap_inspector_create_sized(const gpulap_inspector_options *options,
                                                size_t size, gpulap_error *error) {
    gpulap_inspector_options ours;
    if (!lap_take_options(&ours, sizeof ours, options, size, error))
        return NULL;
    if (ours.max_samples > MAX_SAMPLES)
        return lap_fail(error, GPULAP_ERROR_LIMIT, "max_samples is above %d", MAX_SAMPLES);
    lone_inspector *lone = lap_allocate(&ours.allocator, sizeof *lone);
    if (lone) {
        lone->allocator = ours.allocator;
        lone->shared.core = lap_inspector_create(
            ours.max_samples ? ours.max_samples : DEFAULT_SAMPLES, &lone->allocator);
    }
    if (!lone || !lone->shared.core) {
        lap_free(&ours.allocator, lone);
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    }
    lap_mutex_init(&lone->shared.mutex);
    lap_names_init(&lone->names, &lone->allocator);
    lone->shared.names = &lone->names;
    lone->shared.generation = lap_generation;
    lap_begin_life(&lone->shared, LAP_INSPECTOR_LIFE);
    return &lone->shared;
}

void gpulap_inspector_destroy(gpulap_inspector *inspector) {
    if (!LAP_OWN(inspector) || inspector->frames)
        return;
    gpulap_allocator allocator = ((lone_inspector *)inspector)->allocator;
    lap_end_life(inspector, LAP_INSPECTOR_LIFE);
    lap_inspector_destroy(inspector->core);
    lap_names_free(inspector->names);
    lap_mutex_free(&inspector->mutex);
    lap_free(&allocator, inspector);
}

/* An observer is a plain value, and may outlive its inspector. */
static bool is_living(const gpulap_inspector *inspector) {
    return lap_life_of(inspector, LAP_INSPECTOR_LIFE) && LAP_OWN(inspector);
}

static void tell(gpulap_inspector *inspector, const char *call, const gpulap_error *unheard) {
    lap_refusal refusal = lap_describe_refusal(call, NULL, unheard);
    lap_tell_refusal(inspector, &refusal);
}

static void tell_of_no_room(gpulap_inspector *inspector) {
    gpulap_error cause;
    lap_fail(&cause, GPULAP_ERROR_LIMIT,
             "some graphs have no figures: out of memory, or past %d graphs", LAP_MAX_GRAPHS);
    tell(inspector, "gpulap_observe", &cause);
}

gpulap_observer gpulap_observe(gpulap_inspector *inspector, const gpulap_plan *plan) {
    gpulap_observer observer = {0};
    if (!LAP_OWN(inspector) || !plan)
        return observer;
    lap_lock(&inspector->mutex);
    const lap_observed_graph *watched = lap_observe_graph(&inspector->core->graphs, plan, true);
    if (watched)
        observer = (gpulap_observer){inspector, watched->observer};
    lap_unlock(&inspector->mutex);
    if (!watched)
        tell_of_no_room(inspector);
    return observer;
}

gpulap_observer lap_safe_observer(gpulap_observer observer, gpulap_inspector *otherwise) {
    return !observer.number || is_living(observer.inspector)
               ? observer
               : (gpulap_observer){otherwise, NOT_WATCHED};
}

/* Unless it returns NULL, the caller must unlock the inspector. */
static lap_observed_graph *lock_watched(gpulap_observer observer) {
    if (!is_living(observer.inspector))
        return NULL;
    lap_lock(&observer.inspector->mutex);
    lap_observed_graph *watched =
        lap_graph_observed_by(&observer.inspector->core->graphs, observer.number);
    if (!watched)
        lap_unlock(&observer.inspector->mutex);
    return watched;
}

void gpulap_detach(gpulap_observer observer) {
    const lap_observed_graph *watched = lock_watched(observer);
    if (watched) {
        lap_forget_graph(&observer.inspector->core->graphs, watched);
        lap_unlock(&observer.inspector->mutex);
    }
}

void gpulap_inspector_clear(gpulap_inspector *inspector) {
    if (LAP_OWN(inspector)) {
        lap_lock(&inspector->mutex);
        lap_forget_graph(&inspector->core->graphs, NULL);
        lap_unlock(&inspector->mutex);
    }
}

static gpulap_status check_counters(lap_names *names, const gpulap_counter *counters, size_t count,
                                    gpulap_error *error) {
    for (size_t index = 0; index < count; index++) {
        gpulap_error cause = {0};
        if (!counters || !counters[index].name || !*counters[index].name)
            lap_fail(&cause, GPULAP_ERROR_ARGUMENT, "counter %zu has no name", index);
        else if (!isfinite(counters[index].value) || counters[index].value < 0)
            lap_fail(&cause, GPULAP_ERROR_ARGUMENT,
                     "counter '%.255s' is %g: it must be finite and not negative",
                     counters[index].name, counters[index].value);
        else if (lap_name_number(lap_intern(names, counters[index].name, SIZE_MAX)) ==
                 LAP_MAX_NAMES)
            lap_fail(&cause, GPULAP_ERROR_LIMIT, "there is no room for the name '%.255s'",
                     counters[index].name);
        if (error)
            *error = cause;
        if (cause.status != GPULAP_OK)
            return cause.status;
    }
    return GPULAP_OK;
}

static gpulap_status record_counters(gpulap_observer observer, const gpulap_counter *counters,
                                     size_t count, gpulap_error *error) {
    gpulap_inspector *inspector = observer.inspector;
    gpulap_status status = check_counters(inspector->names, counters, count, error);
    lap_observed_graph *watched = status == GPULAP_OK ? lock_watched(observer) : NULL;
    if (!watched)
        return status;
    lap_sampling *sampling = &inspector->core->sampling;
    const gpulap_plan *plan = lap_plan_retain(watched->tallies.plan);
    for (size_t index = 0, at = 0; index < count; index++) {
        lap_counter_row *row = lap_counter_row_of(
            &watched->counters, lap_intern(inspector->names, counters[index].name, SIZE_MAX), &at,
            sampling);
        if (row)
            lap_series_add(&row->series, sampling, counters[index].value, counters[index].value);
        else
            status = GPULAP_ERROR_MEMORY;
    }
    lap_unlock(&inspector->mutex);
    for (size_t index = 0; inspector->frames && index < count; index++) {
        lap_counter_name name = lap_name_counter(plan->id, counters[index].name);
        lap_count_peak(inspector->frames, name.text, counters[index].value);
    }
    lap_plan_release(plan);
    if (status != GPULAP_OK)
        lap_fail(error, status, "out of memory");
    return status;
}

gpulap_status gpulap_record_counters(gpulap_observer observer, const gpulap_counter *counters,
                                     size_t count, gpulap_error *error) {
    if (!is_living(observer.inspector))
        return GPULAP_OK;
    gpulap_error unheard;
    gpulap_status status = record_counters(observer, counters, count, error ? error : &unheard);
    if (status != GPULAP_OK && !error)
        tell(observer.inspector, "gpulap_record_counters", &unheard);
    return status;
}

void lap_observe_run(gpulap_observer observer, lap_graph_run *run, lap_node_times nodes,
                     gpulap_reason timed) {
    lap_graphs *graphs = &observer.inspector->core->graphs;
    run->observer = NOT_WATCHED;
    lap_lock(&observer.inspector->mutex);
    lap_observed_graph *watched = observer.number ? lap_graph_observed_by(graphs, observer.number)
                                                  : lap_observe_graph(graphs, run->plan, false);
    if (watched && lap_add_encoding(graphs, watched, run)) {
        for (uint32_t node = 0; node < run->plan->scheduled_count; node++) {
            int64_t cpu_ns = nodes.cpu_ns(nodes.source, node);
            lap_add_node_time(graphs, watched, node, cpu_ns == GPULAP_NO_TIME, cpu_ns);
        }
        run->observer = watched->observer;
        run->number = watched->tallies.encodings;
        lap_kept_timings *report = &watched->timings[run->number % LAP_KEPT_TIMINGS];
        report->number = run->number;
        report->view = (gpulap_timings){
            .pending = timed == GPULAP_MEASURED,
            .whole = {.reason = timed == GPULAP_MEASURED ? GPULAP_REASON_UNFINISHED : timed,
                      .gpu_ns = GPULAP_NO_TIME,
                      .cpu_ns = run->cpu_ns},
            .sum_ns = GPULAP_NO_TIME,
            .clock = LAP_NO_OFFSET};
    }
    lap_unlock(&observer.inspector->mutex);
    if (!watched && !observer.number)
        tell_of_no_room(observer.inspector);
}

bool lap_observer_fits(gpulap_observer observer, const gpulap_plan *plan) {
    const lap_observed_graph *watched = lock_watched(observer);
    bool fits = !watched || strcmp(watched->tallies.plan->id, plan->id) == 0;
    if (watched)
        lap_unlock(&observer.inspector->mutex);
    return fits;
}

typedef struct copied_timings {
    gpulap_timings view;
    gpulap_allocator allocator;
    gpulap_timing nodes[];
} copied_timings;

const gpulap_timings *gpulap_read_timings(gpulap_observer observer, gpulap_encoding_id encoding) {
    bool own = encoding.observer.inspector == observer.inspector &&
               encoding.observer.number == observer.number;
    const lap_observed_graph *watched = own && encoding.number ? lock_watched(observer) : NULL;
    if (!watched)
        return NULL;
    const lap_kept_timings *report = &watched->timings[encoding.number % LAP_KEPT_TIMINGS];
    const gpulap_allocator *allocator = observer.inspector->core->sampling.allocator;
    size_t bytes = report->view.node_count * sizeof(gpulap_timing);
    copied_timings *copy =
        report->number == encoding.number ? lap_allocate(allocator, sizeof *copy + bytes) : NULL;
    if (copy) {
        copy->view = report->view;
        copy->allocator = *allocator;
        if (bytes)
            memcpy(copy->nodes, report->nodes.items, bytes);
    }
    lap_unlock(&observer.inspector->mutex);
    return copy ? &copy->view : NULL;
}

const gpulap_timing *gpulap_timings_node(const gpulap_timings *timings, size_t index) {
    return timings && index < timings->node_count ? &((const copied_timings *)timings)->nodes[index]
                                                  : NULL;
}

void gpulap_free_timings(const gpulap_timings *timings) {
    if (timings) {
        gpulap_allocator allocator = ((const copied_timings *)timings)->allocator;
        lap_free(&allocator, (void *)timings);
    }
}
