/* What the writer and the reader agree on. docs/recording.md describes the format. */
#ifndef LAP_FORMAT_H
#define LAP_FORMAT_H

enum {
    LAP_FORMAT_VERSION = 1,
    LAP_CPU_PROCESS = 1,
    LAP_GPU_PROCESS = 2
};

/* The counts in gpulap_info, which the recording and the report spell as the struct does. */
#define LAP_LOSS_COUNTS(X)                                                                         \
    X(frames_skipped) X(spans_skipped) X(names_merged) X(encoders_abandoned) X(clock_jumps)

#endif
