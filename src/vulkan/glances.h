/* Tells a poll of a timeline semaphore that awaits the work from a glance, which only frees what
 * happens to be done. wgpu and libplacebo glance at each submit, so a glance must end no frame.
 * Any thread may call these, with no lock. */
#ifndef LAP_VULKAN_GLANCES_H
#define LAP_VULKAN_GLANCES_H

#include <stdbool.h>
#include <stdint.h>

/* What the program has shown of its habits. It starts as all zero. */
typedef struct lap_vk_glances {
    _Atomic bool waits;                    /* A blocking wait has ended a frame. */
    _Atomic bool may_wait;                 /* It has blocked, and not polled in earnest since. */
    _Atomic bool after_submits;            /* It has polled once in vain, and then gone on. */
    _Atomic uint32_t polls, polls_in_vain; /* Since the last submit. */
} lap_vk_glances;

void lap_vk_glances_saw_submit(lap_vk_glances *glances);
void lap_vk_glances_saw_wait(lap_vk_glances *glances, bool ended_frame);

/* Call it once for each poll. Returns whether that was a glance. */
bool lap_vk_glances_saw_poll(lap_vk_glances *glances, bool in_vain);

#endif
