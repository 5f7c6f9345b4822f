#include "cli/shaders/costs.h"

#include "timeline/sort.h"

#include <math.h>
#include <string.h>

static const gpulap_allocator heap = {0};

typedef struct row {
    const gpulap_scope_summary *scope;
    double share; /* Of the whole recording's GPU time, or NaN. */
    /* Rows within it tell its pipelines apart, so it counts only for shaders that they lack. */
    bool outer;
} row;

static lap_shader_cost *cost_of(lap_shader_costs *costs, const lap_entry *shader) {
    for (size_t index = 0; index < costs->count; index++)
        if (costs->items[index].shader == shader)
            return &costs->items[index];
    lap_shader_cost *added = LAP_PUSH(&heap, *costs);
    if (added)
        *added = (lap_shader_cost){.shader = shader, .share = NAN, .one_stage = true};
    return added;
}

/* A vertex shader is often shared by many pipelines, and is seldom where their time goes. */
static bool is_minor(const lap_entry *pipeline, const lap_entry *stage) {
    return pipeline->part_count > 1 && strcmp(stage->type, "vertex") == 0;
}

static bool does_all_of(const lap_entry *shader, const lap_scope_work *work) {
    for (size_t index = 0; index < work->pipeline_count; index++) {
        const lap_entry *pipeline = work->pipelines[index];
        for (size_t part = 0; part < pipeline->part_count; part++)
            if (lap_shader_of(pipeline->parts[part]) != shader &&
                !is_minor(pipeline, pipeline->parts[part]))
                return false;
    }
    return !work->incomplete;
}

static void add_use(lap_shader_cost *cost, row in, const lap_entry *pipeline,
                    const lap_entry *stage) {
    const lap_scope_work *work = lap_work_of(in.scope);
    double weight = fmax(in.share, 0) / (double)work->pipeline_count;
    cost->one_stage &= !cost->stage || strcmp(cost->stage->type, stage->type) == 0;
    if (!cost->stage || weight > cost->costliest) {
        cost->stage = stage;
        cost->pipeline = pipeline;
        cost->row = in.scope->name;
        cost->costliest = weight;
    }
    cost->weight += is_minor(pipeline, stage) ? weight / 100 : weight;
    if (cost->latest == in.scope)
        return;
    cost->latest = in.scope;
    cost->row_count++;
    cost->share = isnan(in.share) ? cost->share : fmax(cost->share, 0) + in.share;
    cost->estimate |= lap_has_estimated_time(in.scope);
    cost->bound |= !does_all_of(cost->shader, work);
}

static bool add_row(lap_shader_costs *costs, row in) {
    const lap_scope_work *work = lap_work_of(in.scope);
    for (size_t index = 0; index < work->pipeline_count; index++) {
        const lap_entry *pipeline = work->pipelines[index];
        for (size_t part = 0; part < pipeline->part_count; part++) {
            const lap_entry *stage = pipeline->parts[part], *shader = lap_shader_of(stage);
            lap_shader_cost *cost = shader ? cost_of(costs, shader) : NULL;
            if (shader && !cost)
                return false;
            if (cost && !(in.outer && cost->stage))
                add_use(cost, in, pipeline, stage);
        }
    }
    return true;
}

static bool has_pipelines(const gpulap_scope_summary *scope) {
    return scope->work && lap_work_of(scope)->pipeline_count > 0;
}

static bool is_outer(const gpulap_summary *summary, size_t index) {
    const gpulap_scope_summary *scope = gpulap_summary_scope(summary, index), *inner;
    while ((inner = gpulap_summary_scope(summary, ++index)) && inner->depth > scope->depth)
        if (has_pipelines(inner))
            return true;
    return false;
}

/* Roughly all of a device's GPU time. */
static double time_of(const gpulap_summary *summary) {
    return (double)summary->frames_timed * fmax((double)summary->gpu.p50.high_ns, 1);
}

static bool is_costlier(const void *first, const void *second) {
    const lap_shader_cost *one = first, *other = second;
    return one->weight != other->weight ? one->weight > other->weight
                                        : one->shader->number < other->shader->number;
}

bool lap_find_shader_costs(lap_shader_costs *costs, const lap_report *report) {
    double all_ns = 0;
    for (size_t part = 0; part < report->part_count; part++)
        all_ns += time_of(report->parts[part].summary);
    for (int outer = 0; outer <= 1; outer++)
        for (size_t part = 0; part < report->part_count; part++) {
            const gpulap_summary *summary = report->parts[part].summary;
            for (size_t index = 0; index < summary->scope_count; index++) {
                const gpulap_scope_summary *scope = gpulap_summary_scope(summary, index);
                if (has_pipelines(scope) && is_outer(summary, index) == outer &&
                    !add_row(costs, (row){scope, scope->share * time_of(summary) / all_ns, outer}))
                    return false;
            }
        }
    lap_sort(costs->items, costs->count, sizeof *costs->items, is_costlier);
    return true;
}
