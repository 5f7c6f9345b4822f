#include "vulkan/glances.h"

enum {
    EARNEST_POLLS = 3
};

void lap_vk_glances_saw_submit(lap_vk_glances *glances) {
    if (glances->polls == 0)
        return;
    if (glances->polls == 1 && glances->polls_in_vain == 1)
        glances->after_submits = true;
    glances->polls = glances->polls_in_vain = 0;
}

void lap_vk_glances_saw_wait(lap_vk_glances *glances, bool ended_frame) {
    glances->may_wait = true;
    if (ended_frame)
        glances->waits = true;
}

bool lap_vk_glances_saw_poll(lap_vk_glances *glances, bool in_vain) {
    bool first = glances->polls++ == 0;
    if (in_vain && ++glances->polls_in_vain >= EARNEST_POLLS)
        glances->may_wait = false;
    return glances->waits || glances->may_wait || (first && glances->after_submits);
}
