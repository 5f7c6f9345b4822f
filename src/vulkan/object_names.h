/* The names that a program gives its objects, through debug utils or debug markers. */
#ifndef LAP_VULKAN_OBJECT_NAMES_H
#define LAP_VULKAN_OBJECT_NAMES_H

#include "watch/guess.h"

/* The label within such a name, which may be NULL. Of rank none if it has no label. */
lap_guess lap_vk_guess_from_name(const char *name, lap_rank rank);

#endif
