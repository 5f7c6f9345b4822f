#include "queue/nesting.h"

#include "queue/notices.h"
#include "queue/processes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const USER_FOLDERS[] = {"XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME",
                                           "HOME"};

static bool borrowed[LAP_COUNT(USER_FOLDERS)];

static int open_process_folder(pid_t pid) {
    char path[PATH_MAX];
    lap_path(path, "/proc/%d", pid);
    return open(path, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
}

void lap_announce_job(const lap_queue *queue) {
    lap_post_notice(open("/proc/self", O_RDONLY | O_CLOEXEC | O_DIRECTORY),
                    (lap_notice){LAP_KEEPS, queue->card.id, queue->card.author,
                                 (uint64_t)queue->gpu << 32 | queue->folder_id, 0});
}

static bool find_job_kept_by(const lap_process *keeper, lap_enclosing_job *job) {
    int folder = strcmp(keeper->name, LAP_KEEPER_NAME) == 0 ? open_process_folder(keeper->pid) : -1;
    if (folder < 0)
        return false;
    bool found = false;
    lap_notice notice;
    for (lap_notice_reader all = lap_read_notices(folder, LAP_KEEPS, LAP_ANY_TOPIC);
         !found && lap_next_notice(&all, &notice);)
        found = notice.pid == keeper->pid;
    close(folder);
    if (found)
        *job = (lap_enclosing_job){.keeper = keeper->pid,
                                   .wrapper = keeper->parent,
                                   .gpu = (unsigned)(notice.value >> 32) % LAP_MAX_GPUS,
                                   .card_id = notice.topic,
                                   .folder_id = (uint32_t)notice.value,
                                   .author = notice.author};
    return found;
}

const lap_enclosing_jobs *lap_find_enclosing_jobs(void) {
    static lap_enclosing_jobs jobs;
    static bool found;
    if (found)
        return &jobs;
    found = true;
    lap_processes ancestors = lap_list_ancestors(getpid());
    for (size_t index = 0; index < ancestors.count && jobs.count < LAP_MAX_GPUS; index++)
        jobs.count += find_job_kept_by(&ancestors.items[index], &jobs.items[jobs.count]);
    free(ancestors.items);
    return &jobs;
}

const lap_enclosing_job *lap_enclosing_job_of(const lap_queue *queue) {
    const lap_enclosing_jobs *jobs = lap_find_enclosing_jobs();
    for (const lap_enclosing_job *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (job->card_id == queue->card.id || job->folder_id == queue->folder_id)
            return job;
    return NULL;
}

void lap_tell_enclosing_jobs(const lap_queue *queue) {
    const lap_enclosing_jobs *jobs = lap_find_enclosing_jobs();
    for (const lap_enclosing_job *job = jobs->items; job < jobs->items + jobs->count; job++)
        lap_post_notice(queue->card.board,
                        (lap_notice){LAP_KEEPS, job->card_id, job->author, 0, 0});
}

bool lap_has_nested_job(const lap_queue *queue) {
    lap_notice notice;
    for (lap_notice_reader all = lap_read_notices(queue->card.board, LAP_KEEPS, queue->card.id);
         lap_next_notice(&all, &notice);)
        if (notice.author == queue->card.author)
            return true;
    return false;
}

bool lap_is_in_unannounced_job(unsigned gpu) {
    const char *named = getenv("GPU_QUEUE_PID"), *held = getenv("GPULAP_GPU");
    if (held && *held && lap_line_number(held, "") != gpu)
        return false;
    int64_t pid = named ? lap_line_number(named, "") : -1;
    lap_process wrapper;
    return pid > 0 && pid <= INT32_MAX && lap_find_enclosing_jobs()->count == 0 &&
           lap_read_process((pid_t)pid, &wrapper) &&
           (strcmp(wrapper.name, "pgpu") == 0 || strcmp(wrapper.name, "gpulap") == 0) &&
           lap_descends_from(getpid(), wrapper.pid);
}

/* Under sudo, the enclosing job's folders are another user's. */
static bool is_own(pid_t pid) {
    char path[PATH_MAX];
    struct stat about;
    return lap_path(path, "/proc/%d", pid) && stat(path, &about) == 0 && about.st_uid == geteuid();
}

void lap_borrow_user_folders(void) {
    const lap_enclosing_jobs *jobs = lap_find_enclosing_jobs();
    for (const lap_enclosing_job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        for (size_t index = 0; index < LAP_COUNT(USER_FOLDERS); index++) {
            const char *name = USER_FOLDERS[index];
            char *value =
                getenv(name) || !is_own(job->keeper) ? NULL : lap_read_variable(job->keeper, name);
            borrowed[index] |= value && setenv(name, value, 0) == 0;
            free(value);
        }
    }
}

void lap_return_user_folders(void) {
    for (size_t index = 0; index < LAP_COUNT(USER_FOLDERS); index++) {
        if (borrowed[index])
            unsetenv(USER_FOLDERS[index]);
        borrowed[index] = false;
    }
}
