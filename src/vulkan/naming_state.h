/* What the files that name a device's work share. */
#ifndef LAP_VULKAN_NAMING_STATE_H
#define LAP_VULKAN_NAMING_STATE_H

#include "vulkan/naming.h"

/* The objects' lock guards it. */
typedef struct lap_vk_naming {
    lap_vk_pipeline *rows[LAP_MAX_NAMES + 1]; /* By the number of their name. */
    lap_vk_pipeline unknown;
    _Atomic uint64_t modules_made;
    _Atomic size_t kept_code_bytes; /* By all modules. */
    uint32_t nameless_rows;         /* Those that have only a name such as "main". */
    _Atomic bool has_object_names;  /* Some came from the program. */
    _Atomic bool sparing_names;     /* Builds are no longer shown under their pipelines' names. */
} lap_vk_naming;

/* Tells the user what would name the work, if that is known, and once in a process. Hold no lock.
 */
void lap_vk_advise_on_names(const lap_vk_device *device);

#endif
