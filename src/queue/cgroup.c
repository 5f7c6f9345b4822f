#include "queue/cgroup.h"

#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A cgroup that holds processes cannot limit its children, so a job's goes beside the caller's.
 * That is only proper in the tree that systemd has handed to this user. */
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

static void go_up(char *folder) {
    char *slash = strrchr(folder, '/');
    *(slash ? slash : folder) = '\0';
}

/* The caller's folder, in the tree that `parent` is part of. */
static void find_own(char own[PATH_MAX], const char *parent, const char *membership) {
    char top[PATH_MAX], above[PATH_MAX], text[8];
    lap_path(above, "%s", parent);
    do {
        memcpy(top, above, strlen(above) + 1);
        go_up(above);
    } while (*above && lap_read_text(above, "cgroup.subtree_control", text, sizeof text));
    const char *line = lap_line_value(membership, "0::");
    int length = line ? (int)strcspn(line, "\n") : 0;
    if (length <= 1 || !lap_path(own, "%s%.*s", top, length, line))
        lap_path(own, "%s", top);
}

static bool is_within(const char *folder, const char *outer) {
    size_t length = strlen(outer);
    return strncmp(folder, outer, length) == 0 && (!folder[length] || folder[length] == '/');
}

/* What a cgroup may hold that keeps its processes from more, and how each reads when unset. A
 * number can be compared with another; a text cannot. */
static const struct {
    const char *name, *unset;
    bool is_number;
} limits[] = {{"memory.max", "max", true},        {"memory.high", "max", true},
              {"pids.max", "max", true},          {"cpu.weight", "100", true},
              {"cpu.max", "max", false},          {"cpu.idle", "0", false},
              {"cpu.uclamp.max", "max", false},   {"cpuset.cpus", "", false},
              {"cpuset.mems", "", false},         {"io.max", "", false},
              {"io.weight", "default 100", false}};

static bool is_unset(const char *text, size_t limit) {
    size_t length = strlen(limits[limit].unset);
    return strncmp(text, limits[limit].unset, length) == 0 &&
           (!text[length] || text[length] == ' ' || strcmp(text + length, "\n") == 0);
}

/* The kernel takes one line at a time. */
static bool write_lines(const char *folder, const char *name, char *text) {
    for (char *line; (line = strsep(&text, "\n"));)
        if (*line && !lap_write_text(folder, name, line))
            return false;
    return true;
}

static bool copy_limit(const char *from, const char *to, size_t limit, gpulap_error *error) {
    const char *name = limits[limit].name;
    char theirs[2048], ours[2048];
    if (!lap_read_text(from, name, theirs, sizeof theirs) || is_unset(theirs, limit))
        return true;
    bool is_set = lap_read_text(to, name, ours, sizeof ours) && !is_unset(ours, limit);
    if (is_set &&
        (limits[limit].is_number ? lap_line_number(ours, "") <= lap_line_number(theirs, "")
                                 : strcmp(ours, theirs) == 0))
        return true;
    return ((!is_set || limits[limit].is_number) && write_lines(to, name, theirs)) ||
           lap_fail(error, GPULAP_ERROR_FILE, "a cgroup of its own would lose the %s of %s", name,
                    from);
}

/* Gives the job the limits of each cgroup that holds the caller, and will not hold the job. */
static bool keep_limits(const char *folder, const char *parent, const char *membership,
                        uint64_t bytes, gpulap_error *error) {
    char own[PATH_MAX], text[32];
    for (find_own(own, parent, membership); !is_within(parent, own); go_up(own)) {
        lap_read_text(own, "memory.max", text, sizeof text);
        int64_t most = lap_line_number(text, "");
        /* Moving would gain nothing, and would let each of the caller's jobs have as much. */
        if (most >= 0 && (uint64_t)most <= bytes)
            return lap_fail(error, GPULAP_ERROR_LIMIT,
                            "the job stays in its caller's cgroup, whose limit is %" PRId64 "M",
                            most >> 20);
        for (size_t limit = 0; limit < LAP_COUNT(limits); limit++)
            if (!copy_limit(own, folder, limit, error))
                return false;
    }
    return true;
}

bool lap_make_cgroup(const char *folder, uint64_t bytes, const char *membership,
                     gpulap_error *error) {
    char parent[PATH_MAX], text[256];
    lap_path(parent, "%s", folder);
    go_up(parent);
    if (!lap_read_text(parent, "cgroup.subtree_control", text, sizeof text))
        return lap_fail_on(error, "read cgroup.subtree_control in", parent);
    if (!strstr(text, "memory"))
        return lap_fail(error, GPULAP_ERROR_FILE,
                        "%s does not give its children the memory controller", parent);
    if (mkdir(folder, 0700) != 0)
        return lap_fail_on(error, "make", folder);
    snprintf(text, sizeof text, "%" PRIu64, bytes);
    if (!(lap_write_text(folder, "memory.max", text) ||
          lap_fail_on(error, "set memory.max in", folder)) ||
        !keep_limits(folder, parent, membership, bytes, error)) {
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
