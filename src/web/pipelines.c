/* A page's pipelines: their names, and their entries in the catalog. */
#include "web/pipelines.h"

#include "profiler/profiler.h"
#include "watch/wgsl.h"
#include "web/wasm.h"
#include "web/watching.h"

#include <stdlib.h>

static lap_ordinals ordinals = {.mutex = LAP_MUTEX_INITIALIZER};

/* The pipeline that is being described. Its last stage names it. */
static struct draft {
    lap_entry entry;
    const lap_entry *stages[3];
    lap_guess entry_point, shader;
} draft;

/* Its stages come next, and then endPipeline. NULL when out of memory. */
LAP_EXPORT(lap_web_pipeline *, beginPipeline, void) {
    draft = (struct draft){.entry = {.kind = LAP_ENTRY_PIPELINE, .parts = draft.stages}};
    return malloc(sizeof(lap_web_pipeline));
}

/* An empty entry point is looked for in the code, which may be NULL. */
LAP_EXPORT(void, addStage, const char *type, const char *entry_point, const char *overrides,
           const char *shader_label, const char *code) {
    lap_catalog *catalog = &lap_web_profiler->frames.catalog;
    lap_label source = lap_whole_label(code);
    lap_label point =
        *entry_point ? lap_whole_label(entry_point) : lap_wgsl_entry_point(source, type);
    char name[LAP_MAX_NAME_BYTES + 1];
    lap_fit_name(name, sizeof name, point.text, lap_label_length(point));
    const lap_entry *shader =
        code ? lap_catalog_add_shader(catalog, shader_label, "wgsl", source) : NULL;
    lap_entry stage = {.kind = LAP_ENTRY_STAGE,
                       .name = name,
                       .type = type,
                       .code = overrides,
                       .part_count = 1,
                       .parts = &shader};
    draft.stages[draft.entry.part_count++] = lap_catalog_add(catalog, &stage);
    if (*type == 'c')
        lap_wgsl_workgroup_size(source, point, lap_whole_label(overrides), draft.entry.size);
    /* A vertex stage's name counts only where the page spelt it out. */
    draft.entry_point =
        lap_guess_for_entry_point(*type == 'v' ? lap_whole_label(entry_point) : point);
    draft.shader = lap_guess_from(lap_whole_label(shader_label), LAP_RANK_SHADER);
}

/* Returns the invocations of a workgroup, or 0 if they are not known. */
LAP_EXPORT(double, endPipeline, lap_web_pipeline *pipeline, const char *label) {
    pipeline->name =
        lap_guess_for_pipeline(lap_whole_label(label), draft.entry_point, draft.shader);
    pipeline->ordinal = lap_take_ordinal(&ordinals, &pipeline->name);
    draft.entry.name = pipeline->name.text;
    pipeline->entry = draft.entry.part_count
                          ? lap_catalog_add(&lap_web_profiler->frames.catalog, &draft.entry)
                          : NULL;
    return (double)draft.entry.size[0] * draft.entry.size[1] * draft.entry.size[2];
}

LAP_EXPORT(const char *, pipelineName, const lap_web_pipeline *pipeline) {
    return pipeline ? pipeline->name.text : "";
}

/* The name of the call's CPU scope, until the next call here. */
LAP_EXPORT(const char *, buildName, const char *call, const lap_web_pipeline *pipeline) {
    static lap_build_name name;
    if (!pipeline)
        return call;
    name = lap_name_build(call, &pipeline->name);
    return name.text;
}

LAP_EXPORT(void, forgetPipeline, lap_web_pipeline *pipeline) {
    if (pipeline)
        lap_return_ordinal(&ordinals, pipeline->ordinal);
    free(pipeline);
}
