#include "web/setups.h"

#include "base/texels.h"
#include "profiler/profiler.h"
#include "web/pipelines.h"
#include "web/wasm.h"
#include "web/watching.h"

#include <stdlib.h>

typedef enum role {
    RESOLVE = -3,
    COLOR = -4,
    DEPTH = -5
} role;

/* What has come since beginSetup. */
static struct draft {
    lap_open_setup setup;
    lap_guess target;
    lap_pass_clues clues;
} draft;

static lap_workload workload;

LAP_EXPORT(void, beginSetup, void) {
    draft = (struct draft){0};
}

/* The size is the texture's. A view that was made before the page was watched has only its label.
 */
LAP_EXPORT(void, addAttachment, role use, const char *view_label, const char *texture_label,
           const char *format, bool surface, uint32_t width, uint32_t height, uint32_t mip,
           uint32_t samples) {
    lap_guess texture =
        surface ? LAP_SURFACE_GUESS
        : width ? lap_guess_for_target(lap_whole_label(texture_label), use == DEPTH, width, height)
                : (lap_guess){0};
    lap_guess view = lap_guess_for_view(lap_whole_label(view_label), &texture);
    lap_clue_attachment(&draft.target, &view, use == DEPTH);
    if (use == RESOLVE)
        return;
    lap_entry attachment = {.kind = LAP_ENTRY_ATTACHMENT,
                            .name = format,
                            .type = use == DEPTH ? "depth" : "color",
                            .size = {width ? lap_size_at_mip(width, mip) : 0,
                                     width ? lap_size_at_mip(height, mip) : 0, width > 0},
                            .samples = samples};
    lap_add_to_setup(&draft.setup, lap_catalog_add(&lap_web_profiler->frames.catalog, &attachment));
}

/* One that ran, or NULL for any that are not known. */
LAP_EXPORT(void, addPipeline, const lap_web_pipeline *pipeline) {
    lap_add_to_setup(&draft.setup, pipeline ? pipeline->entry : NULL);
}

LAP_EXPORT(void, cluePipeline, const lap_web_pipeline *pipeline) {
    if (pipeline)
        lap_clue_pipeline(&draft.clues, pipeline, &pipeline->name);
}

LAP_EXPORT(void, cluePush, const char *label) {
    lap_clue_open_group(&draft.clues, lap_whole_label(label));
}

LAP_EXPORT(void, cluePop, void) {
    lap_clue_pop_group(&draft.clues);
}

LAP_EXPORT(void, clueWork, void) {
    lap_clue_work(&draft.clues);
}

/* NULL when out of memory. */
LAP_EXPORT(lap_web_setup *, endSetup, void) {
    lap_web_setup *setup = malloc(sizeof *setup);
    if (setup)
        *setup = (lap_web_setup){lap_close_setup(&lap_web_profiler->frames.catalog, &draft.setup),
                                 lap_guess_for_pass(&draft.clues, &draft.target)};
    return setup;
}

LAP_EXPORT(void, setWorkload, double dispatches, double workgroups, double invocations,
           double draws, double vertices, double instances, double triangles, double indirect_calls,
           double pixels, double buffer_bytes, double texture_bytes, uint32_t unknown) {
    const double amounts[LAP_QUANTITY_COUNT] = {
        dispatches, workgroups,     invocations, draws,        vertices,     instances,
        triangles,  indirect_calls, pixels,      buffer_bytes, texture_bytes};
    workload.unknown = unknown;
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++) {
        bool exact = amounts[quantity] >= 0 && amounts[quantity] < (double)LAP_MAX_AMOUNT;
        workload.amounts[quantity] = exact ? (uint64_t)amounts[quantity] : 0;
        workload.unknown |= exact ? 0 : LAP_BIT(quantity);
    }
}

const lap_workload *lap_web_workload(const lap_web_setup *setup) {
    workload.setup = setup ? setup->entry : NULL;
    return &workload;
}
