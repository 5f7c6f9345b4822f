/* A summary of the caller's own, with its own copies of the names. */
#include "library/inspector.h"

#include <math.h>
#include <string.h>

typedef struct snapshot {
    lap_summary summary;
    gpulap_allocator allocator;
    char *names;
} snapshot;

/* With no place to copy to, it only measures. */
typedef struct copier {
    char *to;
    size_t used;
} copier;

static void copy_name(copier *copy, const char **name) {
    size_t size = *name ? strlen(*name) + 1 : 0;
    if (copy->to && size)
        *name = memcpy(copy->to + copy->used, *name, size);
    copy->used += size;
}

static size_t copy_names(lap_summary *summary, char *to) {
    copier copy = {to, 0};
    copy_name(&copy, &summary->info.device);
    copy_name(&copy, &summary->info.driver);
    copy_name(&copy, &summary->info.backend);
    for (size_t index = 0; index < summary->view.scope_count; index++)
        copy_name(&copy, &summary->scopes.items[index].name);
    for (size_t index = 0; index < summary->view.counter_count; index++)
        copy_name(&copy, &summary->counters.items[index].name);
    for (size_t index = 0; index < summary->graph_counters.count; index++)
        copy_name(&copy, &summary->graph_counters.items[index].name);
    for (size_t index = 0; index < summary->view.hitch_count; index++) {
        copy_name(&copy, &summary->hitches[index].scope);
        for (size_t at = 0; at < GPULAP_HITCH_PIPELINES; at++)
            copy_name(&copy, &summary->hitches[index].pipelines[at]);
    }
    return copy.used;
}

const gpulap_summary *lap_summarise_shared(gpulap_inspector *inspector, lap_summary *own) {
    gpulap_info info = {LAP_UNKNOWN_DEVICE};
    if (inspector->frames)
        info = lap_frames_describe(inspector->frames);
    lap_lock(&inspector->mutex);
    lap_summary *into = own ? own : &inspector->core->live;
    into->counts_from_start = true;
    const gpulap_summary *summary = lap_summarise_into(inspector->core, &info, into);
    lap_unlock(&inspector->mutex);
    return summary;
}

const gpulap_summary *gpulap_take_snapshot(gpulap_inspector *inspector) {
    const gpulap_allocator *allocator =
        LAP_OWN(inspector) ? inspector->core->sampling.allocator : NULL;
    snapshot *taken = allocator ? lap_allocate(allocator, sizeof *taken) : NULL;
    if (!taken)
        return NULL;
    taken->allocator = *allocator;
    if (lap_summarise_shared(inspector, &taken->summary))
        taken->names = lap_allocate(allocator, copy_names(&taken->summary, NULL));
    if (!taken->names) {
        gpulap_free_snapshot(&taken->summary.view);
        return NULL;
    }
    copy_names(&taken->summary, taken->names);
    return &taken->summary.view;
}

void gpulap_free_snapshot(const gpulap_summary *summary) {
    snapshot *taken = (snapshot *)summary;
    if (!taken)
        return;
    gpulap_allocator allocator = taken->allocator;
    lap_summary_free(&taken->summary, &allocator);
    lap_free(&allocator, taken->names);
    lap_free(&allocator, taken);
}
