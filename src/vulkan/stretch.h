/* Work with no barrier within it may all run at once, so one row times it and names its members. */
#ifndef LAP_VULKAN_STRETCH_H
#define LAP_VULKAN_STRETCH_H

#include "base/names.h"

enum {
    LAP_VK_NAMED_MEMBERS = 8
};

/* Its members' interned names, each once, in the order of their text. */
typedef struct lap_vk_stretch {
    const char *members[LAP_VK_NAMED_MEMBERS];
    uint32_t count;
    bool has_more;
} lap_vk_stretch;

void lap_vk_add_member(lap_vk_stretch *stretch, const char *name);

/* Such as "norm + rope", or its one member's. Interned. */
const char *lap_vk_name_stretch(const lap_vk_stretch *stretch, lap_names *names);

#endif
