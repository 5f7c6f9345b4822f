/* Finding a job's processes in /proc, and signalling them. */
#ifndef LAP_QUEUE_PROCESSES_H
#define LAP_QUEUE_PROCESSES_H

#include "base/memory.h"

#include <dirent.h>
#include <sys/types.h>

#define LAP_KEEPER_NAME "gpu-job-keeper"

typedef struct lap_process {
    pid_t pid, parent, group;
    char state; /* As ps shows it. */
    bool alive; /* A process whose first thread has ended is shown as a zombie, but is not one. */
    bool exiting;
    char name[32];
} lap_process;

typedef LAP_ARRAY(lap_process) lap_processes;

/* The next entry of a folder that is named by a number, or -1. A NULL folder has none. */
int lap_next_number(DIR *folder);

bool lap_read_process(pid_t pid, lap_process *process);

static inline bool lap_is_stopped(const lap_process *process) {
    return process->state == 'T' || process->state == 't';
}

bool lap_is_listed(const lap_processes *list, pid_t pid);

/* The parent is first. The caller frees the items. */
lap_processes lap_list_ancestors(pid_t pid);

bool lap_descends_from(pid_t pid, pid_t ancestor);

/* Whether the process started with this NAME=value in its environment. */
bool lap_has_variable(pid_t pid, const char *setting);

/* The value that it started with, which the caller frees; or NULL. */
char *lap_read_variable(pid_t pid, const char *name);

/* Those in `spared_group` are left out, unless that is 0. */
void lap_signal_descendants(pid_t ancestor, int signal, pid_t spared_group);

/* Stops the descendants, and adds those that were not stopped already to the list. */
void lap_freeze_descendants(pid_t ancestor, lap_processes *frozen);

/* Continues them, and empties the list. */
void lap_thaw(lap_processes *frozen);

/* For a subreaper. Blocks until no descendant lives but that child. */
void lap_kill_own_descendants_but(pid_t spared);

/* For a subreaper. Blocks until it has no child left. */
void lap_end_own_descendants(void);

/* Kills what is left of a job that nobody watches: each process that has its turn file open or in
 * its environment, and their descendants. Returns whether there was any. */
bool lap_kill_orphans(const char *turn_path);

/* A process that is exiting has lost its environment, but may still be releasing the GPU. Waits
 * briefly for all such, whoever they are, and returns whether they have gone. */
bool lap_await_exits(void);

#endif
