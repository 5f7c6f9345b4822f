#include "queue/processes.h"

#include "base/platform.h"
#include "queue/files.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const gpulap_allocator heap = {0};

int lap_next_number(DIR *folder) {
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (isdigit((unsigned char)*entry->d_name))
            return (int)strtol(entry->d_name, NULL, 10);
    return -1;
}

bool lap_read_process(pid_t pid, lap_process *process) {
    enum {
        PARENT = 4,
        GROUP,
        FLAGS = 9,
        THREADS = 20,
        EXITING_FLAG = 4
    };
    char name[32], text[1024];
    snprintf(name, sizeof name, "%d/stat", pid);
    lap_read_text("/proc", name, text, sizeof text);
    /* The name may itself hold brackets and spaces. */
    char *begin = strchr(text, '('), *end = strrchr(text, ')');
    if (!begin || !end || strlen(end) < 4)
        return false;
    *process = (lap_process){.pid = pid, .state = end[2]};
    snprintf(process->name, sizeof process->name, "%.*s", (int)(end - begin - 1), begin + 1);
    long fields[THREADS + 1];
    end += 3;
    for (int field = PARENT; field <= THREADS; field++)
        fields[field] = strtol(end, &end, 10);
    process->parent = (pid_t)fields[PARENT];
    process->group = (pid_t)fields[GROUP];
    process->alive = !strchr("ZX", process->state) || fields[THREADS] > 1;
    process->exiting = process->alive && (fields[FLAGS] & EXITING_FLAG);
    return true;
}

static void add(lap_processes *list, lap_process process) {
    lap_process *added = LAP_PUSH(&heap, *list);
    if (added)
        *added = process;
}

lap_processes lap_list_ancestors(pid_t pid) {
    lap_processes found = {0};
    lap_process child, parent;
    for (bool more = pid > 0 && lap_read_process(pid, &child); more && child.parent > 0;) {
        if (lap_read_process(child.parent, &parent)) {
            add(&found, child = parent);
            continue;
        }
        /* The parent has just ended, and the line now goes another way; or else it is hidden. */
        pid_t lost = child.parent;
        if (lap_read_process(child.pid, &child) && child.parent == lost)
            break;
        more = lap_read_process(pid, &child);
        found.count = 0;
    }
    return found;
}

bool lap_descends_from(pid_t pid, pid_t ancestor) {
    for (lap_process process; pid > 0 && lap_read_process(pid, &process); pid = process.parent)
        if (process.parent == ancestor)
            return true;
    return false;
}

typedef bool (*process_test)(const lap_process *process, const void *user);

/* The processes that pass the test, and their descendants. A child comes after its parent. */
static lap_processes find_families(process_test is_root, const void *user) {
    lap_processes found = {0}, others = {0};
    DIR *all = opendir("/proc");
    lap_process process;
    for (pid_t pid, self = getpid(); (pid = lap_next_number(all)) >= 0;)
        if (pid != self && lap_read_process(pid, &process))
            add(is_root(&process, user) ? &found : &others, process);
    if (all)
        closedir(all);
    for (size_t parent = 0; parent < found.count; parent++)
        for (size_t other = 0; other < others.count; other++)
            if (others.items[other].parent == found.items[parent].pid)
                add(&found, others.items[other]);
    free(others.items);
    return found;
}

static bool is_child(const lap_process *process, const void *parent) {
    return process->parent == *(const pid_t *)parent;
}

/* The keeper of a nested job holds its GPU, and so must outlive what runs there. */
static bool is_keeping(const lap_process *process, const lap_processes *list) {
    if (strcmp(process->name, LAP_KEEPER_NAME) != 0)
        return false;
    for (size_t index = 0; index < list->count; index++)
        if (list->items[index].alive && list->items[index].parent == process->pid &&
            kill(list->items[index].pid, 0) == 0)
            return true;
    return false;
}

/* Frees the list. Returns whether it reached a living process. */
static bool signal_each(lap_processes list, int signal, pid_t spared_group) {
    bool reached = false;
    for (size_t index = 0; index < list.count; index++) {
        const lap_process *process = &list.items[index];
        if (signal == SIGKILL && is_keeping(process, &list))
            reached = true;
        else if (process->alive && (!spared_group || process->group != spared_group))
            reached |= kill(process->pid, signal) == 0;
    }
    free(list.items);
    return reached;
}

void lap_signal_descendants(pid_t ancestor, int signal, pid_t spared_group) {
    signal_each(find_families(is_child, &ancestor), signal, spared_group);
}

bool lap_is_listed(const lap_processes *list, pid_t pid) {
    for (size_t index = 0; index < list->count; index++)
        if (list->items[index].pid == pid)
            return true;
    return false;
}

void lap_freeze_descendants(pid_t ancestor, lap_processes *frozen) {
    /* One may fork before it stops. One that waits in the kernel stops as soon as it comes out, so
     * it is not waited for without end. */
    bool moving = true;
    for (int round = 0; moving && round < 50; round++) {
        if (round > 0)
            lap_sleep(GPULAP_MILLISECOND);
        moving = false;
        lap_processes found = find_families(is_child, &ancestor);
        for (size_t index = 0; index < found.count; index++) {
            const lap_process *process = &found.items[index];
            if (!process->alive || lap_is_stopped(process) || kill(process->pid, SIGSTOP) != 0)
                continue;
            moving = true;
            if (!lap_is_listed(frozen, process->pid))
                add(frozen, *process);
        }
        free(found.items);
    }
}

void lap_thaw(lap_processes *frozen) {
    /* Children first, so that a shell never finds its child stopped. */
    while (frozen->count)
        kill(frozen->items[--frozen->count].pid, SIGCONT);
    free(frozen->items);
    *frozen = (lap_processes){0};
}

static bool is_own_child_but(const lap_process *process, const void *spared) {
    return process->parent == getpid() && process->pid != *(const pid_t *)spared;
}

void lap_kill_own_descendants_but(pid_t spared) {
    while (signal_each(find_families(is_own_child_but, &spared), SIGKILL, 0))
        lap_sleep(GPULAP_MILLISECOND);
}

void lap_end_own_descendants(void) {
    for (int64_t pause_ns = GPULAP_MILLISECOND / 4;;) {
        pid_t reaped = waitpid(-1, NULL, WNOHANG);
        if (reaped < 0)
            return;
        if (reaped > 0)
            continue;
        lap_signal_descendants(getpid(), SIGKILL, 0);
        lap_sleep(pause_ns);
        pause_ns = LAP_MIN(2 * pause_ns, 100 * GPULAP_MILLISECOND);
    }
}

/* The first entry that starts with that many bytes of the text, which the caller frees; or NULL. */
static char *find_in_environment(pid_t pid, const char *text, size_t length) {
    char path[PATH_MAX], *entry = NULL;
    lap_path(path, "/proc/%d/environ", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    bool found = false;
    for (size_t size = 0; !found && getdelim(&entry, &size, '\0', file) > 0;)
        found = strncmp(entry, text, length) == 0;
    fclose(file);
    if (found)
        return entry;
    free(entry);
    return NULL;
}

bool lap_has_variable(pid_t pid, const char *setting) {
    char *entry = find_in_environment(pid, setting, strlen(setting) + 1);
    bool found = entry != NULL;
    free(entry);
    return found;
}

char *lap_read_variable(pid_t pid, const char *name) {
    char start[PATH_MAX];
    size_t length = strlen(name) + 1;
    char *entry = lap_path(start, "%s=", name) ? find_in_environment(pid, start, length) : NULL;
    return entry ? memmove(entry, entry + length, strlen(entry + length) + 1) : NULL;
}

/* Only the descriptor that jobs inherit carries a lock. A mere reader of the file is no orphan. */
static bool has_lifeline(pid_t pid, const char *turn_path) {
    char folder[PATH_MAX], name[32], target[PATH_MAX], info[1024];
    const char *tail = strrchr(turn_path, '/');
    struct stat wanted, about;
    lap_path(folder, "/proc/%d/fd", pid);
    DIR *files = stat(turn_path, &wanted) == 0 ? opendir(folder) : NULL;
    if (!files)
        return false;
    lap_path(folder, "/proc/%d/fdinfo", pid);
    bool found = false;
    for (int file; !found && (file = lap_next_number(files)) >= 0;) {
        snprintf(name, sizeof name, "%d", file);
        ssize_t length = readlinkat(dirfd(files), name, target, sizeof target - 1);
        target[LAP_MAX(length, 0)] = '\0';
        /* By name first: stat could hang on somebody's network file. */
        found = strstr(target, tail) && fstatat(dirfd(files), name, &about, 0) == 0 &&
                about.st_ino == wanted.st_ino && about.st_dev == wanted.st_dev &&
                lap_read_text(folder, name, info, sizeof info) && lap_line_value(info, "lock:");
    }
    closedir(files);
    return found;
}

static bool is_orphan(const lap_process *process, const void *turn_path) {
    char setting[PATH_MAX + 32];
    snprintf(setting, sizeof setting, "GPU_QUEUE_TURN=%s", (const char *)turn_path);
    return lap_has_variable(process->pid, setting) || has_lifeline(process->pid, turn_path);
}

bool lap_kill_orphans(const char *turn_path) {
    return signal_each(find_families(is_orphan, turn_path), SIGKILL, 0);
}

static bool is_exiting(const lap_process *process, const void *unused) {
    (void)unused;
    return process->exiting;
}

bool lap_await_exits(void) {
    lap_processes found = find_families(is_exiting, NULL);
    for (int pauses = 0; found.count && pauses < 20;) {
        lap_process now;
        if (lap_read_process(found.items[found.count - 1].pid, &now) && now.exiting) {
            lap_sleep(GPULAP_MILLISECOND);
            pauses++;
        } else {
            found.count--;
        }
    }
    free(found.items);
    return found.count == 0;
}
