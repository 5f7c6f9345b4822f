/* A page's encoders and passes: their stamps, and the clues to their names. */
#include "watch/guess.h"
#include "watch/wgsl.h"
#include "web/wasm.h"
#include "web/watching.h"

#include <stdlib.h>

typedef struct pipeline {
    lap_guess name;
    lap_ordinal ordinal;
} pipeline;

typedef struct unnamed_pass {
    lap_guess target;
    lap_pass_clues clues;
} unnamed_pass;

static lap_ordinals ordinals = {.mutex = LAP_MUTEX_INITIALIZER};

/* Without an entry point, it is looked for in the code, which may be NULL. NULL when out of memory.
 */
LAP_EXPORT(pipeline *, namePipeline, const char *label, const char *entry_point, const char *shader,
           const char *code, bool compute) {
    pipeline *named = malloc(sizeof *named);
    if (!named)
        return NULL;
    lap_guess entry =
        code ? lap_guess_from_wgsl(lap_whole_label(code), compute ? "compute" : "fragment")
             : lap_guess_for_entry_point(lap_whole_label(entry_point));
    named->name = lap_guess_for_pipeline(lap_whole_label(label), entry,
                                         lap_guess_from(lap_whole_label(shader), LAP_RANK_SHADER));
    named->ordinal = lap_take_ordinal(&ordinals, &named->name);
    return named;
}

LAP_EXPORT(const char *, pipelineName, const pipeline *named) {
    return named ? named->name.text : "";
}

/* The name of the call's CPU scope, until the next call here. */
LAP_EXPORT(const char *, buildName, const char *call, const pipeline *named) {
    static lap_build_name name;
    if (!named)
        return call;
    name = lap_name_build(call, &named->name);
    return name.text;
}

LAP_EXPORT(void, forgetPipeline, pipeline *named) {
    if (named)
        lap_return_ordinal(&ordinals, named->ordinal);
    free(named);
}

/* NULL in an encoder that is not being recorded. The caller then need not end the pass. */
LAP_EXPORT(const lap_pass_stamps *, beginPass, void *encoder, bool render, const char *label,
           bool has_own_stamps) {
    static lap_pass_stamps stamps;
    stamps =
        lap_begin_pass(lap_web_profiler, encoder, render ? GPULAP_KIND_RENDER : GPULAP_KIND_COMPUTE,
                       lap_whole_label(label), has_own_stamps);
    return lap_records_encoder(lap_web_profiler, encoder) ? &stamps : NULL;
}

/* For endPass to free. Each of the clues' functions needs it not to be NULL. */
LAP_EXPORT(unnamed_pass *, beginClues, void) {
    return calloc(1, sizeof(unnamed_pass));
}

/* A texture that was made before the page was watched has no width. */
LAP_EXPORT(void, clueAttachment, unnamed_pass *pass, bool depth_stencil, const char *view_label,
           const char *texture_label, bool surface, bool depth_format, uint32_t width,
           uint32_t height) {
    lap_guess texture =
        surface ? LAP_SURFACE_GUESS
        : width ? lap_guess_for_target(lap_whole_label(texture_label), depth_format, width, height)
                : (lap_guess){0};
    lap_guess view = lap_guess_for_view(lap_whole_label(view_label), &texture);
    lap_clue_attachment(&pass->target, &view, depth_stencil);
}

LAP_EXPORT(void, cluePipeline, unnamed_pass *pass, const pipeline *named) {
    if (named)
        lap_clue_pipeline(&pass->clues, named, &named->name);
}

LAP_EXPORT(void, cluePush, unnamed_pass *pass, const char *label) {
    lap_clue_open_group(&pass->clues, lap_whole_label(label));
}

LAP_EXPORT(void, cluePop, unnamed_pass *pass) {
    lap_clue_pop_group(&pass->clues);
}

LAP_EXPORT(void, clueWork, unnamed_pass *pass) {
    lap_clue_work(&pass->clues);
}

/* The pass is NULL if it began with a label. `label` is one that it was given since. */
LAP_EXPORT(void, endPass, void *encoder, unnamed_pass *pass, const char *label) {
    lap_guess name = pass ? lap_guess_for_pass(&pass->clues, &pass->target) : (lap_guess){0};
    if (*label)
        lap_name_pass(lap_web_profiler, encoder, label, false);
    else if (name.rank != LAP_RANK_NONE)
        lap_name_pass(lap_web_profiler, encoder, name.text, lap_is_vague(&name));
    lap_end_pass(lap_web_profiler, encoder);
    free(pass);
}

/* A run of copies needs no label. */
LAP_EXPORT(void, beginScope, void *encoder, bool copy, const char *label) {
    lap_begin_scope(lap_web_profiler, encoder, NULL, copy ? GPULAP_KIND_COPY : GPULAP_KIND_GROUP,
                    lap_whole_label(copy ? LAP_COPIES_NAME : label));
}

LAP_EXPORT(void, endScope, void *encoder, bool copy) {
    lap_end_scope(lap_web_profiler, encoder, NULL, copy ? GPULAP_KIND_COPY : GPULAP_KIND_GROUP);
}

/* Returns a number for the page's command buffer, which the caller then makes. The descriptor is a
 * dummy: it tells the backend that the encoder is the page's, and not gpulap's own. */
LAP_EXPORT(void *, finish, void *encoder, const char *label) {
    lap_guess name = lap_guess_from(lap_whole_label(label), LAP_RANK_GROUP);
    return lap_finish(lap_web_profiler, encoder, &name, lap_whole_label(name.text));
}
