/* What the writer and the reader agree on. docs/reference/recording.md describes the format. */
#ifndef LAP_RECORDING_FORMAT_H
#define LAP_RECORDING_FORMAT_H

#include <stdint.h>

enum {
    LAP_FORMAT_VERSION = 1,
    LAP_MAX_PARTS = 4096,
    /* Well above what the profiler writes, and low enough for a summary to recurse over. */
    LAP_MAX_SPAN_DEPTH = 256,
    LAP_PLAN_SLOTS = 256 /* Plans that runs can refer to. A new one replaces the oldest. */
};

/* A recording has a part for each device, and shows each part as two processes. */
#define LAP_CPU_PROCESS(part) (2 * (uint64_t)(part) + 1)
#define LAP_GPU_PROCESS(part) (2 * (uint64_t)(part) + 2)

/* The counts in gpulap_info, which the recording and the report spell as the struct does. */
#define LAP_LOSS_COUNTS(X)                                                                         \
    X(frames_skipped)                                                                              \
    X(spans_skipped) X(names_merged) X(encoders_abandoned) X(clock_jumps) X(frames_unsampled)

#endif
