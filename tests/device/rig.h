/* A device with some work to run on it, and a profiler whose frames are kept. */
#ifndef RIG_H
#define RIG_H

#include "device.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
/* Only a hang takes this long. */
#define PATIENCE (120 * GPULAP_SECOND)

#ifdef WGPU_DAWN_TOGGLES_DESCRIPTOR_INIT
#define ON_DAWN true
typedef WGPUPassTimestampWrites compute_writes, render_writes;
#else
#define ON_DAWN false
typedef WGPUComputePassTimestampWrites compute_writes;
typedef WGPURenderPassTimestampWrites render_writes;
#endif

enum {
    RIG_BUFFERS = 4,
    RIG_BUFFER_BYTES = 1 << 16,
    RIG_TARGET_SIDE = 128,
    RIG_MAX_FRAMES = 64
};

typedef enum rig_stamps {
    NO_STAMPS,
    PASS_STAMPS,
    ALL_STAMPS
} rig_stamps;

typedef struct kept_frame {
    gpulap_frame frame;
    gpulap_span *spans;
} kept_frame;

typedef struct test_rig {
    example_device gpu;
    WGPUComputePipeline compute;
    WGPURenderPipeline render;
    /* Work on one buffer needs no barrier after work on another. */
    WGPUBuffer buffers[RIG_BUFFERS];
    WGPUBindGroup bindings[RIG_BUFFERS];
    WGPUTexture target;
    WGPUTextureView target_view;
    unsigned losses; /* Calls of the device-lost callback. */

    gpulap_profiler *lap;
    kept_frame frames[RIG_MAX_FRAMES];
    size_t frame_count;
} test_rig;

/* A test's state is its rig, which the test opens. The test fails if the device reports an error.
 */
int rig_set_up(void **state);
int rig_tear_down(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)

/* These four are each implementation's own. */

/* Opens an instance and a software adapter that offers such stamps, or more. */
void rig_open_adapter(example_device *gpu, rig_stamps stamps);
/* Asks for just such stamps, on a device that threads can share. */
void rig_ask_for(rig_stamps stamps, WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                 gpulap_features *storage);
/* Runs the callbacks that are due, without gpulap. Returns whether the queue is empty. */
bool rig_poll(const test_rig *rig, bool wait);
void rig_when_work_is_done(test_rig *rig, void (*action)(test_rig *));

/* Closes whatever the rig had open before. */
test_rig *rig_open(void **state, rig_stamps stamps);
/* Lets go of all WebGPU objects, and leaves the profiler. */
void rig_release_device(test_rig *rig);

/* Replaces the profiler and its frames. */
void rig_profile(test_rig *rig, gpulap_options options);
void rig_profile_without_adapter(test_rig *rig, gpulap_options options);
gpulap_status rig_destroy_profiler(test_rig *rig, int64_t timeout_ns);

/* Ends a frame, waits for it, and returns it. */
const kept_frame *rig_end_frame(test_rig *rig);
/* The first with this name, which must exist. */
const gpulap_span *span_named(const kept_frame *frame, const char *name);
void assert_timed(const kept_frame *frame, const char *name, gpulap_source source);

#endif
