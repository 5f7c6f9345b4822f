/* A job's memory ceiling: a cgroup (version 2) of its own, without swap. */
#ifndef LAP_QUEUE_CGROUP_H
#define LAP_QUEUE_CGROUP_H

#include "queue/files.h"

/* The folder in which jobs' cgroups may be made, given the CGROUP setting and the text of
 * /proc/self/cgroup. Fails with the reason why there is none. */
bool lap_find_cgroup_parent(char parent[PATH_MAX], const char *setting, const char *membership,
                            gpulap_error *error);

/* It also gets the limits that the caller has. Fails if it cannot, or if the caller has no more
 * memory than that already: the job is then to stay where it is. */
bool lap_make_cgroup(const char *folder, uint64_t bytes, const char *membership,
                     gpulap_error *error);

/* Moves the calling process. */
bool lap_enter_cgroup(const char *folder);

bool lap_cgroup_ran_out(const char *folder);

/* Kills whatever it holds, and removes it if it is empty. Returns whether it holds nothing. */
bool lap_remove_cgroup(const char *folder);

#endif
