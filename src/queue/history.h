/* A line for each job that ran, in gpulap/history.tsv under XDG_STATE_HOME. */
#ifndef LAP_QUEUE_HISTORY_H
#define LAP_QUEUE_HISTORY_H

#include "queue/samples.h"

typedef enum lap_job_figure {
    LAP_ENDED_UNIX_MS,
    LAP_GPU,
    LAP_EXIT_STATUS,
    LAP_WAITED_MS, /* Before it started. */
    LAP_RAN_MS,
    LAP_FROZEN_MS,
    LAP_TURNS,
    LAP_GAVE_WAY,
    /* A line may end before these, which then read as -1. */
    LAP_PID,
    LAP_BUDGET_MS,
    LAP_CEILING_BYTES, /* 0 if it had none. */
    LAP_STOPPED_FOR,   /* A lap_stop_cause. */
    LAP_NEIGHBOURS,    /* Other jobs that held a lane beside it. */
    LAP_REPORTED_TURNS,
    LAP_JOB_FIGURE_COUNT
} lap_job_figure;

typedef enum lap_stop_cause {
    LAP_NOT_STOPPED,
    LAP_FOR_BUDGET,
    LAP_FOR_MEMORY
} lap_stop_cause;

/* What each turn measures. */
typedef enum lap_measure {
    LAP_GAP,
    LAP_WORK,
    LAP_LONGEST,
    LAP_RETURN_WAIT, /* For a lane, after giving way. */
    LAP_MEASURE_COUNT
} lap_measure;

/* The texts hold no tab or line break. */
typedef struct lap_past_job {
    int64_t figures[LAP_JOB_FIGURE_COUNT];
    const char *kind, *session, *label;
} lap_past_job;

/* A history that cannot be written is no reason to fail a job, so this reports nothing. */
void lap_add_history(const lap_past_job *job, const lap_samples samples[LAP_MEASURE_COUNT]);

/* Its arguments last for the call. The samples are text for lap_read_samples. */
typedef void (*lap_history_visitor)(void *user, const lap_past_job *job,
                                    char *const samples[LAP_MEASURE_COUNT]);

/* Oldest first. Counts the lines that it cannot understand. */
bool lap_read_history(lap_history_visitor visit, void *user, uint64_t *damaged,
                      gpulap_error *error);

#endif
