#include "cli/queue/environment.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const VARIABLES[] = {"PATH",       "GPU_QUEUE",      "GPU_QUEUE_PID",
                                        "GPULAP_GPU", "GPU_QUEUE_TURN", "GPU_QUEUE_FROZEN"};

/* They are in the block that the process started with, which setenv leaves alone. */
static const char *earlier_values[LAP_COUNT(VARIABLES)];

static bool set_number(const char *name, long value) {
    char text[24];
    snprintf(text, sizeof text, "%ld", value);
    return setenv(name, text, 1) == 0;
}

static bool set_variables(const lap_queue *queue, const char *record_path, pid_t wrapper,
                          gpulap_error *error) {
    char alias_folder[PATH_MAX], frozen[PATH_MAX], *search;
    if (!lap_make_pgpu_alias(queue->folder, alias_folder, error))
        return false;
    const char *before = getenv("PATH");
    lap_path(frozen, "%s.frozen", record_path);
    if (asprintf(&search, "%s:%s", alias_folder, before ? before : "/bin:/usr/bin") < 0)
        return lap_fail_on(error, "set", "the job's PATH");
    bool set = setenv("PATH", search, 1) == 0 && set_number("GPU_QUEUE", 1) &&
               set_number("GPU_QUEUE_PID", wrapper) && set_number("GPULAP_GPU", queue->gpu) &&
               setenv("GPU_QUEUE_TURN", record_path, 1) == 0 &&
               setenv("GPU_QUEUE_FROZEN", frozen, 1) == 0;
    free(search);
    return set || lap_fail_on(error, "set", "the job's environment");
}

bool lap_set_job_environment(const lap_queue *queue, gpulap_error *error) {
    for (size_t index = 0; index < LAP_COUNT(VARIABLES); index++)
        earlier_values[index] = getenv(VARIABLES[index]);
    return set_variables(queue, queue->record_path, getpid(), error);
}

void lap_unset_job_environment(void) {
    for (size_t index = 0; index < LAP_COUNT(VARIABLES); index++) {
        if (earlier_values[index])
            setenv(VARIABLES[index], earlier_values[index], 1);
        else
            unsetenv(VARIABLES[index]);
    }
}

void lap_restore_job_environment(const lap_queue *queue, const lap_enclosing_job *job) {
    char path[PATH_MAX];
    const char *present = getenv("GPU_QUEUE_TURN");
    lap_record_path(queue, &(lap_ticket){.pid = job->wrapper}, path);
    if ((!present || strcmp(present, path) != 0) && access(path, F_OK) == 0)
        set_variables(queue, path, job->wrapper, &(gpulap_error){0});
}
