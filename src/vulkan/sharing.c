#include "vulkan/sharing.h"

#include "vulkan/device.h"

#include <string.h>

enum {
    /* Every release of the library makes a buffer of this size as it starts a profiler. */
    TELLING_BUFFER_BYTES = 4
};

static _Thread_local lap_expected expected;
/* On which this thread last made such a buffer. It may have been destroyed since. */
static _Thread_local const lap_vk_device *told_device;

lap_expected lap_vk_expected(void) {
    return expected;
}

static void expect(lap_expected what) {
    expected = what;
}

void lap_vk_see_buffer(const lap_vk_device *device, uint64_t bytes) {
    if (bytes == TELLING_BUFFER_BYTES)
        told_device = device;
}

static void leave_device_to_library(void) {
    for (const lap_vk_entry *entry = lap_vk_devices; entry; entry = entry->next) {
        lap_vk_device *device = entry->key ? entry->state : NULL;
        if (device && device == told_device)
            device->timed = false;
    }
    told_device = NULL;
}

const lap_layer_calls *gpulap_layer_calls(const char *build) {
    static const lap_layer_calls calls = {expect, leave_device_to_library};
    return strcmp(build, LAP_BUILD) == 0 ? &calls : NULL;
}
