#include "queue/nodes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char NVIDIA[] = "nvidia";

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool may_open(const char *root, int64_t minor) {
    char path[PATH_MAX];
    return minor >= 0 && lap_path(path, "%s/dev/nvidia%d", root, (int)minor) &&
           access(path, R_OK) == 0;
}

/* The driver takes about 0.2 ms to answer. */
static int64_t read_minor(const char *root, const char *address) {
    char name[PATH_MAX], about[1024];
    lap_path(name, "proc/driver/nvidia/gpus/%s/information", address);
    lap_read_text(root, name, about, sizeof about);
    return lap_line_number(about, "Device Minor:");
}

/* A negative minor is left to be read if it is needed. */
static void name_node(lap_gpu *gpu, int64_t minor) {
    if (gpu) {
        snprintf(gpu->node, sizeof gpu->node, minor < 0 ? "nvidia" : "nvidia%d", (int)minor);
        snprintf(gpu->name, sizeof gpu->name, "%s", NVIDIA);
    }
}

/* In a sandbox that hides the driver's own list, the nodes are all there is to go by. */
static void list_nvidia_nodes(const char *root, lap_gpus *gpus) {
    char path[PATH_MAX], address[32];
    lap_path(path, "%s/dev/nvidiactl", root);
    DIR *nodes = access(path, F_OK) == 0 && lap_path(path, "%s/dev", root) ? opendir(path) : NULL;
    if (!nodes)
        return;
    for (struct dirent *node; (node = readdir(nodes));) {
        int64_t minor = lap_line_number(node->d_name, NVIDIA);
        snprintf(address, sizeof address, "nvidia%03d", (int)minor);
        if (may_open(root, minor))
            name_node(lap_note_gpu(gpus, address), minor);
    }
    closedir(nodes);
}

/* NVIDIA's library too leaves out a GPU whose node this process may not open. */
static void list_nvidia(const char *root, lap_gpus *gpus) {
    char folder[PATH_MAX];
    lap_path(folder, "%s/proc/driver/nvidia/gpus", root);
    DIR *cards = opendir(folder);
    for (struct dirent *card; cards && (card = readdir(cards));)
        if (*card->d_name != '.')
            name_node(lap_note_gpu(gpus, card->d_name), -1);
    if (cards)
        closedir(cards);
    size_t listed = gpus->count, open = 0;
    while (open < listed && may_open(root, (int64_t)open))
        open++;
    if (listed == 1 && open == 1)
        name_node(gpus->items, 0);
    if (listed && open == listed)
        return;
    gpus->count = 0;
    for (size_t index = 0; index < listed; index++) {
        lap_gpu card = gpus->items[index];
        int64_t minor = read_minor(root, card.address);
        if (may_open(root, minor))
            name_node(lap_note_gpu(gpus, card.address), minor);
    }
    if (gpus->count == 0)
        list_nvidia_nodes(root, gpus);
}

/* The last list is kept, since a job asks twice. */
static const lap_gpus *list_gpus(const char *root) {
    static lap_gpus gpus;
    static bool is_this_system;
    if (*root || !is_this_system) {
        gpus.count = 0;
        list_nvidia(root, &gpus);
        lap_drm_list(&(lap_system){.root = root}, &gpus);
        lap_number_gpus(&gpus);
    }
    is_this_system = !*root;
    return &gpus;
}

bool lap_find_node(const char *root, unsigned gpu, char path[PATH_MAX]) {
    const lap_gpus *gpus = list_gpus(root);
    if (gpu >= gpus->count)
        return false;
    const lap_gpu *found = &gpus->items[gpu];
    if (strcmp(found->node, NVIDIA) == 0) {
        int64_t minor = read_minor(root, found->address);
        return minor >= 0 && lap_path(path, "%s/dev/nvidia%d", root, (int)minor);
    }
    if (starts_with(found->node, NVIDIA))
        return lap_path(path, "%s/dev/%s", root, found->node);
    /* Other users lock an NVIDIA card by its own node, so its render node would be of no use. */
    return !starts_with(found->name, NVIDIA) && lap_path(path, "%s/dev/dri/%s", root, found->node);
}

static bool has_file(const char *root, const lap_gpu *gpu, const char *name) {
    char path[PATH_MAX];
    return lap_path(path, "%s/sys/class/drm/%s/device/%s", root, gpu->node, name) &&
           access(path, F_OK) == 0;
}

static bool is_discrete(const char *root, const lap_gpu *gpu) {
    if (starts_with(gpu->node, NVIDIA) || starts_with(gpu->name, "nouveau at 0"))
        return true;
    /* AMD's integrated GPUs have a bus of their own, but the driver gives them neither file. */
    if (starts_with(gpu->name, "amdgpu "))
        return has_file(root, gpu, "mem_busy_percent") || has_file(root, gpu, "pcie_bw");
    bool on_a_later_bus = strchr(gpu->address, ':') && !starts_with(gpu->address, "0000:00:");
    return on_a_later_bus && (starts_with(gpu->name, "i915 ") || starts_with(gpu->name, "xe ") ||
                              starts_with(gpu->name, "radeon "));
}

unsigned lap_default_gpu(const char *root) {
    const lap_gpus *gpus = list_gpus(root);
    for (unsigned number = 0; gpus->count > 1 && number < gpus->count; number++)
        if (is_discrete(root, &gpus->items[number]))
            return number;
    return 0;
}
