/* AMD's driver gives its load and memory in sysfs. Intel's give only each client's share, in
 * fdinfo, so their figures cover the processes that this user may inspect. */
#include "queue/card.h"
#include "queue/sensors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_ENGINES = 16
};

typedef struct engine {
    char name[32];
    int64_t busy, capacity;
    int64_t clock; /* Where `busy` counts cycles, all that have passed; else it counts ns. */
} engine;

typedef struct client {
    int64_t id, bytes;
    pid_t pid;
    int file;
    bool is_queues;   /* The descriptor is there only for its locks. */
    char address[32]; /* Empty if the driver gives none. */
    size_t engine_count;
    engine engines[MAX_ENGINES];
} client;

typedef LAP_ARRAY(client) clients;

static const gpulap_allocator heap = {0};
static const uint64_t MAX_VIDEO_BYTES = UINT64_C(1) << 44;

static void copy_value(char *value, size_t size, const char *text, const char *key,
                       const char *otherwise) {
    const char *found = lap_line_value(text, key);
    found = found ? found : otherwise;
    snprintf(value, size, "%.*s", (int)strcspn(found, "\n"), found);
}

void lap_drm_list(const lap_system *system, lap_gpus *gpus) {
    char folder[PATH_MAX], name[PATH_MAX], about[1024], address[32], driver[32];
    lap_path(folder, "%s/sys/class/drm", system->root);
    DIR *nodes = opendir(folder);
    if (!nodes)
        return;
    for (struct dirent *node; (node = readdir(nodes));) {
        if (strncmp(node->d_name, "renderD", strlen("renderD")) != 0 ||
            !lap_path(name, "%s/device/uevent", node->d_name) ||
            !lap_read_text(folder, name, about, sizeof about))
            continue;
        copy_value(address, sizeof address, about, "PCI_SLOT_NAME=", node->d_name);
        copy_value(driver, sizeof driver, about, "DRIVER=", "a GPU");
        lap_gpu *gpu = lap_note_gpu(gpus, address);
        if (gpu) {
            snprintf(gpu->node, sizeof gpu->node, "%.31s", node->d_name);
            snprintf(gpu->name, sizeof gpu->name, "%s at %s", driver, address);
        }
    }
    closedir(nodes);
}

static int64_t read_number(const char *folder, const char *name) {
    char text[32];
    lap_read_text(folder, name, text, sizeof text);
    return lap_line_number(text, "");
}

static int64_t engine_figure(const char *info, const char *prefix, const char *name) {
    char key[64];
    snprintf(key, sizeof key, "%s%.31s:", prefix, name);
    return lap_line_number(info, key);
}

static void find_engines(const char *info, const char *prefix, client *found) {
    for (const char *name = info;
         found->engine_count < MAX_ENGINES && (name = lap_line_value(name, prefix));) {
        engine next;
        snprintf(next.name, sizeof next.name, "%.*s", (int)strcspn(name, ":"), name);
        next.busy = engine_figure(info, prefix, next.name);
        next.clock = engine_figure(info, "drm-total-cycles-", next.name);
        next.capacity = engine_figure(info, "drm-engine-capacity-", next.name);
        bool has_unit = (next.clock >= 0) == (strcmp(prefix, "drm-cycles-") == 0);
        if (has_unit && strncmp(name, "capacity-", strlen("capacity-")) != 0)
            found->engines[found->engine_count++] = next;
    }
}

static int64_t video_bytes(const char *info) {
    static const char *const keys[] = {
        "drm-resident-vram:", "drm-memory-vram:", "drm-resident-vram0:", "drm-resident-local0:"};
    for (size_t index = 0; index < LAP_COUNT(keys); index++) {
        const char *value = lap_line_value(info, keys[index]);
        if (value) {
            char *unit;
            uint64_t amount = strtoull(value, &unit, 10);
            int shift = !strncmp(unit, " KiB", 4) ? 10 : !strncmp(unit, " MiB", 4) ? 20 : 0;
            return amount < MAX_VIDEO_BYTES >> shift ? (int64_t)(amount << shift) : -1;
        }
    }
    return -1;
}

static bool read_client(const lap_system *system, pid_t pid, int file, client *found) {
    char name[64], info[4096];
    snprintf(name, sizeof name, "proc/%d/fdinfo/%d", pid, file);
    lap_read_text(system->root, name, info, sizeof info);
    *found = (client){.id = lap_line_number(info, "drm-client-id:"),
                      .bytes = video_bytes(info),
                      .pid = pid,
                      .file = file};
    find_engines(info, "drm-engine-", found);
    find_engines(info, "drm-cycles-", found);
    copy_value(found->address, sizeof found->address, info, "drm-pdev:", "");
    const char *flags = lap_line_value(info, "flags:");
    found->is_queues = flags && (strtoul(flags, NULL, 8) & LAP_CARD_FLAG);
    return found->id >= 0;
}

/* A GPU's other nodes are listed beside its render node. */
static bool is_node_of(const lap_system *system, const lap_gpu *gpu, const char *node) {
    char path[PATH_MAX];
    return strcmp(node, gpu->node) == 0 ||
           (lap_path(path, "%s/sys/class/drm/%s/device/drm/%s", system->root, gpu->node, node) &&
            *node && access(path, F_OK) == 0);
}

static void add_client(clients *all, const client *found) {
    for (size_t index = 0; index < all->count; index++)
        if (all->items[index].id == found->id)
            return;
    client *added = LAP_PUSH(&heap, *all);
    if (added)
        *added = *found;
}

/* A process uses the GPU if it has the render node open, or is a client through another node. */
static void inspect_process(const lap_system *system, const lap_gpu *gpu, pid_t pid, clients *all,
                            lap_gpu_reading *reading) {
    static const char nodes[] = "/dev/dri/";
    char folder[PATH_MAX], name[32], target[64];
    lap_path(folder, "%s/proc/%d/fd", system->root, pid);
    DIR *files = opendir(folder);
    if (!files)
        return;
    for (int file; (file = lap_next_number(files)) >= 0;) {
        snprintf(name, sizeof name, "%d", file);
        ssize_t length = readlinkat(dirfd(files), name, target, sizeof target - 1);
        target[LAP_MAX(length, 0)] = '\0';
        if (strncmp(target, nodes, strlen(nodes)) != 0)
            continue;
        client found;
        const char *node = target + strlen(nodes);
        /* Only drivers of PCI devices give an address, and not all of those. */
        bool is_client = read_client(system, pid, file, &found) &&
                         (*found.address ? strcmp(found.address, gpu->address) == 0
                                         : is_node_of(system, gpu, node));
        if (found.is_queues)
            continue;
        if (is_client)
            add_client(all, &found);
        if (is_client || strcmp(node, gpu->node) == 0)
            lap_note_gpu_user(reading, pid);
    }
    closedir(files);
}

/* A driver may list only the engines that a client has used, so their places differ. */
static const engine *engine_named(const client *owner, const char *name) {
    for (size_t at = 0; at < owner->engine_count; at++)
        if (strcmp(owner->engines[at].name, name) == 0)
            return &owner->engines[at];
    return NULL;
}

/* Negative if it cannot be told. An engine that was not listed before had done nothing. */
static double share_of(const engine *then, const engine *now, int64_t elapsed_ns) {
    if (!then && now->clock >= 0)
        return -1;
    int64_t busy_then = then ? then->busy : 0;
    int64_t span = now->clock < 0 ? elapsed_ns : then->clock < 0 ? 0 : now->clock - then->clock;
    if (span <= 0 || busy_then < 0 || now->busy < busy_then)
        return -1;
    return (double)(now->busy - busy_then) / (double)span / (double)LAP_MAX(now->capacity, 1);
}

/* That of the busiest engine. */
static int64_t measure_load(const lap_system *system, const clients *all) {
    client seen = {0};
    double shares[MAX_ENGINES] = {0}, most = -1;
    int64_t elapsed_ns = system->pause();
    for (size_t index = 0; index < all->count; index++) {
        const client *before = &all->items[index];
        client after;
        if (!read_client(system, before->pid, before->file, &after) || after.id != before->id)
            continue;
        for (const engine *now = after.engines; now < after.engines + after.engine_count; now++) {
            double share = share_of(engine_named(before, now->name), now, elapsed_ns);
            if (!engine_named(&seen, now->name) && seen.engine_count < MAX_ENGINES)
                seen.engines[seen.engine_count++] = *now;
            const engine *same = engine_named(&seen, now->name);
            if (share < 0 || !same)
                continue;
            shares[same - seen.engines] += share;
            most = LAP_MAX(most, shares[same - seen.engines]);
        }
    }
    return most < 0 ? -1 : (int64_t)(100 * LAP_MIN(most, 1) + 0.5);
}

/* Video has engines of its own, which hold up no pass. */
static bool is_for_video(const char *name) {
    static const char *const prefixes[] = {"video", "dec", "enc", "jpeg", "vcs", "vecs", "vpe"};
    for (size_t index = 0; index < LAP_COUNT(prefixes); index++)
        if (strncmp(name, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    return false;
}

static void add_work(const client *each, lap_gpu_user *user, lap_gpu_reading *reading) {
    for (size_t at = 0; at < each->engine_count; at++) {
        const engine *counted = &each->engines[at];
        int64_t sum = LAP_MAX(user->work, 0);
        if (counted->busy < 0 || counted->busy > INT64_MAX - sum || is_for_video(counted->name))
            continue;
        user->work = sum + counted->busy;
        reading->clock = LAP_MAX(reading->clock, counted->clock);
    }
}

void lap_drm_read(const lap_system *system, const lap_gpu *gpu, lap_gpu_reading *reading) {
    char folder[PATH_MAX];
    lap_path(folder, "%s/proc", system->root);
    DIR *processes = opendir(folder);
    clients all = {0};
    for (pid_t pid; (pid = lap_next_number(processes)) >= 0;)
        inspect_process(system, gpu, pid, &all, reading);
    /* NVIDIA's users do not go through its render node. */
    reading->users_known = processes && strncmp(gpu->name, "nvidia", strlen("nvidia")) != 0;
    reading->local_pids = true;
    if (processes)
        closedir(processes);

    int64_t clients_bytes = -1;
    for (size_t index = 0; index < all.count; index++) {
        const client *each = &all.items[index];
        lap_gpu_user *user = lap_note_gpu_user(reading, each->pid);
        if (user)
            add_work(each, user, reading);
        if (user && each->bytes >= 0) {
            user->bytes = LAP_MAX(user->bytes, 0) + each->bytes;
            clients_bytes = LAP_MAX(clients_bytes, 0) + each->bytes;
        }
    }
    lap_path(folder, "%s/sys/class/drm/%s/device", system->root, gpu->node);
    reading->total_bytes = read_number(folder, "mem_info_vram_total");
    reading->used_bytes = read_number(folder, "mem_info_vram_used");
    reading->busy_percent = read_number(folder, "gpu_busy_percent");
    if (reading->busy_percent > 100)
        reading->busy_percent = -1;
    if (reading->used_bytes < 0)
        reading->used_bytes = clients_bytes;
    if (reading->busy_percent < 0 && all.count && system->pause)
        reading->busy_percent = measure_load(system, &all);
    free(all.items);
}
