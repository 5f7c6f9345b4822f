/* What a summary shows to be wrong, or worth knowing before trusting it. The library owns these
 * structs and may append fields. Each lasts as long as its summary. None of this blocks. */
#ifndef GPULAP_FINDINGS_H
#define GPULAP_FINDINGS_H

#include "summary.h"

#define GPULAP_HITCH_PIPELINES 8

#ifdef __cplusplus
extern "C" {
#endif

/* The texts are UTF-8 sentences, and may quote the program's labels. */
typedef struct gpulap_finding {
    const char *id; /* Static, and the same in every release. */
    const char *symptom, *evidence, *next_step;
} gpulap_finding;

/* A frame that took far longer than most, and what happened in it and in the two before it: a
 * driver may put a pipeline's real build off until its first use. */
typedef struct gpulap_hitch {
    uint64_t frame;
    int64_t interval_ns, usual_ns;
    uint64_t pipeline_count; /* Of those that were marked. Unknown if pipeline_ns is no time. */
    const char *pipelines[GPULAP_HITCH_PIPELINES]; /* The names of the first few; then NULL. */
    double uploaded_bytes;                         /* NaN if uploads are not counted. */
    /* The parts of the excess: how much longer than usual each took. The GPU's includes what the
     * frames before left it to do. A frame that sampling left out has only the first and the last.
     * A part that the program never marks is GPULAP_NO_TIME.
     */
    int64_t pipeline_ns, upload_ns, extra_gpu_ns, scope_ns, unexplained_ns;
    const char *scope; /* The CPU scope that grew most, by scope_ns; or NULL. */
    /* A browser compiles after the call has returned, and later work waits for that. So there, what
     * is left of the excess after a rare build is put here, as an estimate. Else GPULAP_NO_TIME. */
    int64_t after_builds_ns;
} gpulap_hitch;

/* NULL past the end. Hitches come longest first. */
GPULAP_API const gpulap_finding *gpulap_summary_finding(const gpulap_summary *summary,
                                                        size_t index);
GPULAP_API const gpulap_hitch *gpulap_summary_hitch(const gpulap_summary *summary, size_t index);

/* The first finding with this id, or NULL. */
GPULAP_API const gpulap_finding *gpulap_summary_finds(const gpulap_summary *summary,
                                                      const char *id);

#ifdef __cplusplus
}
#endif
#endif
