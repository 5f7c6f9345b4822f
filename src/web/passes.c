/* A page's encoders and passes. A label may be NULL. */
#include "web/setups.h"
#include "web/wasm.h"
#include "web/watching.h"

/* NULL in an encoder that is not being recorded. The caller then need not end the pass. */
LAP_EXPORT(const lap_pass_stamps *, beginPass, void *encoder, bool render, const char *label,
           bool has_own_stamps) {
    static lap_pass_stamps stamps;
    stamps =
        lap_begin_pass(lap_web_profiler, encoder, render ? GPULAP_KIND_RENDER : GPULAP_KIND_COMPUTE,
                       lap_whole_label(label), has_own_stamps);
    return lap_records_encoder(lap_web_profiler, encoder) ? &stamps : NULL;
}

/* After setWorkload. `label` is one that the pass was given after it had begun without. */
LAP_EXPORT(void, endPass, void *encoder, const lap_web_setup *setup, bool had_label,
           const char *label) {
    if (label)
        lap_name_pass(lap_web_profiler, encoder, label, false);
    else if (!had_label && setup && setup->name.rank != LAP_RANK_NONE)
        lap_name_pass(lap_web_profiler, encoder, setup->name.text, lap_is_vague(&setup->name));
    lap_describe_pass(lap_web_profiler, encoder, lap_web_workload(setup));
    lap_end_pass(lap_web_profiler, encoder);
}

/* A run of copies needs no label. */
LAP_EXPORT(void, beginScope, void *encoder, bool copy, const char *label) {
    lap_begin_scope(lap_web_profiler, encoder, NULL, copy ? GPULAP_KIND_COPY : GPULAP_KIND_GROUP,
                    lap_whole_label(copy ? LAP_COPIES_NAME : label));
}

LAP_EXPORT(void, endScope, void *encoder, bool copy) {
    lap_end_scope(lap_web_profiler, encoder, NULL, copy ? GPULAP_KIND_COPY : GPULAP_KIND_GROUP);
}

/* The page's command buffer, which the caller then makes, takes over the encoder's number. */
LAP_EXPORT(void, finish, void *encoder, const char *label) {
    static lap_guess name;
    if (label)
        name = lap_guess_from(lap_whole_label(label), LAP_RANK_GROUP);
    lap_finish(lap_web_profiler, encoder, NULL, lap_whole_label(label ? name.text : NULL));
}
