#include "vulkan/stretch.h"

#include <string.h>

void lap_vk_add_member(lap_vk_stretch *stretch, const char *name) {
    for (uint32_t index = 0; index < stretch->count; index++)
        if (stretch->members[index] == name)
            return;
    stretch->has_more |= stretch->count == LAP_VK_NAMED_MEMBERS;
    if (stretch->has_more)
        return;
    uint32_t at = stretch->count++;
    for (; at > 0 && strcmp(stretch->members[at - 1], name) > 0; at--)
        stretch->members[at] = stretch->members[at - 1];
    stretch->members[at] = name;
}

const char *lap_vk_name_stretch(const lap_vk_stretch *stretch, lap_names *names) {
    static const char plus[] = " + ", more[] = " and more";
    if (stretch->count == 1)
        return stretch->members[0];
    char name[LAP_VK_NAMED_MEMBERS * (LAP_MAX_NAME_BYTES + sizeof plus) + sizeof more];
    char *end = stpcpy(name, stretch->members[0]);
    uint32_t named = 1;
    /* Names are left out whole, not cut. */
    for (; named < stretch->count; named++) {
        size_t length = (size_t)(end - name) + strlen(stretch->members[named]);
        if (length + strlen(plus) + strlen(more) > LAP_MAX_NAME_BYTES)
            break;
        end = stpcpy(stpcpy(end, plus), stretch->members[named]);
    }
    if (named < stretch->count || stretch->has_more)
        end = stpcpy(end, more);
    return lap_intern(names, name, (size_t)(end - name));
}
