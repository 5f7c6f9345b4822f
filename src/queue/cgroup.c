#include "queue/cgroup.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A cgroup that holds processes cannot limit its children, so a job's goes beside the caller's.
 * That leaves the caller's own limits behind, which is only proper in the tree that systemd has
 * handed to this user. */
static bool find_delegated(char parent[PATH_MAX], const char *membership) {
    char manager[48], own[PATH_MAX];
    snprintf(manager, sizeof manager, "/user@%u.service/", geteuid());
    const char *line = lap_line_value(membership, "0::");
    return line && lap_path(own, "%.*s", (int)strcspn(line, "\n"), line) && strstr(own, manager) &&
           lap_path(parent, "/sys/fs/cgroup%.*s", (int)(strrchr(own, '/') - own), own);
}

bool lap_find_cgroup_parent(char parent[PATH_MAX], const char *setting, const char *membership,
                            gpulap_error *error) {
    if (strcmp(setting, "off") == 0)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT, "the CGROUP setting is off");
    if (*setting)
        return lap_path(parent, "%s", setting);
    return find_delegated(parent, membership) ||
           lap_fail(error, GPULAP_ERROR_FILE,
                    "no cgroup (version 2) is delegated to this process; start it under "
                    "systemd-run --user --scope, or name one with the CGROUP setting");
}

bool lap_make_cgroup(const char *folder, uint64_t bytes, gpulap_error *error) {
    char parent[PATH_MAX], text[256];
    lap_path(parent, "%.*s", (int)(strrchr(folder, '/') - folder), folder);
    if (!lap_read_text(parent, "cgroup.subtree_control", text, sizeof text))
        return lap_fail_on(error, "read cgroup.subtree_control in", parent);
    if (!strstr(text, "memory"))
        return lap_fail(error, GPULAP_ERROR_FILE,
                        "%s does not give its children the memory controller", parent);
    if (mkdir(folder, 0700) != 0)
        return lap_fail_on(error, "make", folder);
    snprintf(text, sizeof text, "%" PRIu64, bytes);
    if (!lap_write_text(folder, "memory.max", text)) {
        lap_fail_on(error, "set memory.max in", folder);
        rmdir(folder);
        return false;
    }
    /* A kernel without swap lacks the first of these. */
    lap_write_text(folder, "memory.swap.max", "0");
    lap_write_text(folder, "memory.oom.group", "1");
    return true;
}

bool lap_enter_cgroup(const char *folder) {
    return lap_write_text(folder, "cgroup.procs", "0");
}

bool lap_cgroup_ran_out(const char *folder) {
    char events[512];
    lap_read_text(folder, "memory.events", events, sizeof events);
    return lap_line_number(events, "oom_kill ") > 0;
}

bool lap_remove_cgroup(const char *folder) {
    char events[256];
    lap_read_text(folder, "cgroup.events", events, sizeof events);
    if (lap_line_number(events, "populated ") > 0 && lap_write_text(folder, "cgroup.kill", "1"))
        return false;
    rmdir(folder);
    return true;
}
