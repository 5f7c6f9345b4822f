/* A job's two files: its record, which begins with the page that the job maps, and its frozen
 * file. Both are named after the path of the first. */
#ifndef LAP_QUEUE_RECORD_H
#define LAP_QUEUE_RECORD_H

#include "job/page.h"
#include "queue/files.h"

enum {
    LAP_MAX_SESSION_BYTES = 255
};

typedef struct lap_description {
    char session[LAP_MAX_SESSION_BYTES + 1], label[1024];
    char cgroup[1024]; /* Empty without a memory ceiling. */
} lap_description;

typedef struct lap_record {
    lap_job_page page;
    lap_description description;
    /* The keeper's findings. */
    int wait_status, start_errno, cgroup_errno;
    _Atomic bool emptied; /* No process of the job is left. */
} lap_record;

/* Makes both files. *lifeline is for the job to inherit: it bears a lock, which lasts while any
 * process keeps it open. */
lap_record *lap_create_record(const char *path, const lap_description *description, int *lifeline,
                              gpulap_error *error);

/* A copy. False, and all zeros, if there is none. */
bool lap_read_record(const char *path, lap_record *record);

bool lap_lifeline_is_held(const char *path);

/* Adds to the frozen time, in the page and in the file. */
void lap_add_frozen(lap_record *record, const char *path, int64_t ns);

/* For a job whose wrapper is dead: no process that has escaped waits in a turn any more. */
void lap_end_turns(const char *path);

void lap_remove_record(const char *path);

#endif
