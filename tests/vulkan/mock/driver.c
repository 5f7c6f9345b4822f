/* The driver's entry points, its settings, and what its files share. */
#include "mock.h"

#include <stdatomic.h>
#include <stdio.h>

const char *setting(const char *name) {
    size_t length = strlen(name);
    for (const char *at = getenv("MOCK"); at && *at; at += *at == ',') {
        if (strcspn(at, "=,") == length && strncmp(at, name, length) == 0)
            return at + length + (at[length] == '=');
        at += strcspn(at, ",");
    }
    return NULL;
}

bool runs_out(const char *function) {
    static _Atomic long calls;
    const char *refused = setting("refuse"), *failing = setting("fail");
    if (refused && strncmp(refused, function, strlen(function)) == 0)
        return true;
    if (!failing || atomic_fetch_add(&calls, 1) + 1 != strtol(failing, NULL, 10))
        return false;
    printf("failing %s\n", function);
    return true;
}

void complain(const char *what) {
    printf("error: mock: %s\n", what);
}

void *zeroed(size_t bytes) {
    void *made = calloc(1, bytes);
    if (!made)
        abort();
    return made;
}

void *with_room_for_one_more(void *items, size_t count, size_t item_bytes) {
    if (count & (count - 1))
        return items;
    void *grown = realloc(items, (count ? 2 * count : 1) * item_bytes);
    if (!grown)
        abort();
    return grown;
}

const void *in_chain(const void *next, VkStructureType type) {
    const VkBaseInStructure *at = next;
    while (at && at->sType != type)
        at = at->pNext;
    return at;
}

/* Whether the core function of this name also has it with the suffix. */
static bool has_alias(const char *name, const char *suffix) {
    if (strcmp(name, "vkResetQueryPool") == 0)
        return strcmp(suffix, "EXT") == 0;
    return strcmp(suffix, "KHR") == 0 &&
           (strchr(name, '2') || strstr(name, "Rendering") || strstr(name, "WaitSemaphores") ||
            strstr(name, "SignalSemaphore") || strstr(name, "CounterValue"));
}

static PFN_vkVoidFunction find(const char *name, bool aliases) {
    const entry_point *lists[] = {naming_entries,  instance_entries, object_entries,
                                  command_entries, queue_entries,    executable_entries};
    for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
        for (const entry_point *entry = lists[list]; entry->name; entry++) {
            size_t length = strlen(entry->name);
            if (strncmp(name, entry->name, length) == 0 &&
                (!name[length] || (aliases && has_alias(entry->name, name + length))))
                return entry->function;
        }
    }
    return NULL;
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name) {
    return find(name, device->aliases || strstr(name, "EXT"));
}

#define EXPORTED __attribute__((visibility("default")))

EXPORTED PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
    (void)instance;
    return strcmp(name, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)get_device_function
                                                    : find(name, true);
}

EXPORTED VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    *version = *version < 5 ? *version : 5;
    return VK_SUCCESS;
}
