/* Findings and hitches: the problems that a summary shows, and what to know before you trust its
 * figures. The library owns these structs and may append fields to them. Each lasts as long as its
 * summary. No call here blocks. */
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

/* A frame that took far longer than most. Its pipelines and uploaded bytes also cover the two
 * frames before it, because a driver may put off building a pipeline until its first use. */
typedef struct gpulap_hitch {
    uint64_t frame;
    int64_t interval_ns, usual_ns;
    uint64_t pipeline_count; /* Pipeline builds. Unknown if pipeline_ns is GPULAP_NO_TIME. */
    const char *pipelines[GPULAP_HITCH_PIPELINES]; /* The names of the first few; then NULL. */
    double uploaded_bytes;                         /* NaN if uploads are not counted. */
    /* The causes of the extra time: how much longer than usual each one took. extra_gpu_ns includes
     * work left over from earlier frames. A frame that sampling left out has only pipeline_ns and
     * unexplained_ns. A cause that the program never marks is GPULAP_NO_TIME. */
    int64_t pipeline_ns, upload_ns, extra_gpu_ns, scope_ns, unexplained_ns;
    const char *scope; /* The CPU scope that grew most, by scope_ns; or NULL. */
    /* A browser compiles a pipeline after the call has returned, and later work waits for it. If a
     * page seldom builds pipelines and this hitch follows a build, its unexplained time is put here
     * as an estimate. Otherwise this is GPULAP_NO_TIME. */
    int64_t after_builds_ns;
} gpulap_hitch;

/* These return NULL past the end. Hitches are sorted longest first. */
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
