/* gpulap_time_kernel: each batch is one frame of a profiler of its own. */
#include "base/error.h"
#include "base/platform.h"
#include "library/kernel.h"
#include "library/kernel_lookout.h"
#include "timeline/frame.h"

#include <gpulap/webgpu.h>
#include <string.h>
#ifdef __linux__
#include <sys/resource.h>
#endif

static const int64_t patience_ns = 60 * GPULAP_SECOND;

typedef struct runner {
    WGPUDevice device;
    WGPUQueue queue;
    gpulap_profiler *profiler;
    gpulap_kernel_encoder encode;
    void *user;
    lap_batch_time batch;
    bool software;
    bool watched; /* Round trips are known to be quick on such a device, when it is idle. */
    lap_kernel_lookout lookout;
} runner;

/* How often the process has lost a CPU, or -1 where that is not told. */
static long count_preemptions(void) {
#ifdef __linux__
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0)
        return usage.ru_nivcsw;
#endif
    return -1;
}

static int64_t make_trip(void *user) {
    runner *self = user;
    if (!self->watched)
        return -1;
    gpulap_completion *completion = gpulap_profiler_completion(self->profiler);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(self->device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    long preemptions = count_preemptions();
    int64_t began_ns = lap_now();
    gpulap_finish_and_submit(NULL, self->queue, encoder);
    self->watched =
        gpulap_wait(completion, gpulap_take_ticket(completion), patience_ns) == GPULAP_WORK_DONE;
    int64_t trip_ns = lap_now() - began_ns;
    bool tells = self->watched && count_preemptions() == preemptions;
    wgpuCommandEncoderRelease(encoder);
    return tells ? trip_ns : -1;
}

/* The first span is the pass or, from a fence, its submit. */
static void take_frame(void *user, const gpulap_frame *frame) {
    lap_batch_time *batch = &((runner *)user)->batch;
    const gpulap_span *span = gpulap_frame_span(frame, 0);
    batch->fenced = frame->detail == GPULAP_DETAIL_FENCE;
    batch->reason = span ? span->reason : frame->reason;
    batch->time = span ? span->gpu : LAP_NO_TIME;
}

static lap_batch_time run_batch(void *user, uint32_t calls) {
    runner *self = user;
    gpulap_profiler *profiler = self->profiler;
    self->batch = (lap_batch_time){.reason = GPULAP_REASON_UNFINISHED, .time = LAP_NO_TIME};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(self->device, NULL);
    WGPUComputePassEncoder pass = gpulap_begin_compute_pass(profiler, encoder, NULL);
    for (uint32_t call = 0; call < calls; call++)
        self->encode(self->user, pass);
    gpulap_end_compute_pass(profiler, encoder, pass);
    wgpuComputePassEncoderRelease(pass);
    gpulap_finish_and_submit(profiler, self->queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    gpulap_end_frame(profiler);
    self->batch.status = gpulap_flush(profiler, patience_ns);
    const gpulap_summary *live = gpulap_live(profiler);
    if (!live) {
        self->batch.status = GPULAP_ERROR_MEMORY;
        return self->batch;
    }
    self->software = live->info->software;
    self->batch.step_ns = self->batch.fenced ? 0 : LAP_MAX(live->info->resolution_ns, 0);
    if (live->info->device_lost)
        self->batch.status = GPULAP_ERROR_DEVICE_LOST;
    self->watched = self->batch.status == GPULAP_OK && !self->software &&
                    strcmp(live->info->backend, "Vulkan") == 0 && count_preemptions() >= 0;
    if (self->watched)
        lap_look_between_batches(&self->lookout, false);
    return self->batch;
}

/* Finds out, before any work is submitted, whether the device is there and may be waited for. */
static gpulap_status check_device(gpulap_profiler *profiler, gpulap_error *error) {
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    gpulap_status status = gpulap_flush(profiler, 0);
    if (status == GPULAP_OK) {
        gpulap_work work = gpulap_wait(completion, gpulap_take_ticket(completion), patience_ns);
        status = work == GPULAP_WORK_DONE          ? GPULAP_OK
                 : work == GPULAP_WORK_WOULD_BLOCK ? GPULAP_ERROR_WOULD_BLOCK
                 : work == GPULAP_WORK_LOST        ? GPULAP_ERROR_DEVICE_LOST
                                                   : GPULAP_ERROR_TIMEOUT;
    }
    if (status != GPULAP_OK)
        lap_fail(error, status, "cannot wait for the device: %s", gpulap_status_text(status));
    return status;
}

static void time_kernel(WGPUAdapter adapter, runner *self, gpulap_kernel_options options,
                        gpulap_kernel_time *result, gpulap_error *error) {
    gpulap_options profiling = {.detail = options.fence ? GPULAP_DETAIL_FENCE : GPULAP_DETAIL_SPANS,
                                .on_frame = take_frame,
                                .user = self,
                                .window = 1,
                                .fence_wait = true,
                                .allocator = options.allocator};
    self->profiler = gpulap_create(adapter, self->device, &profiling, error);
    if (self->profiler && check_device(self->profiler, error) == GPULAP_OK) {
        self->queue = wgpuDeviceGetQueue(self->device);
        self->lookout = (lap_kernel_lookout){.trip = make_trip, .now = lap_now, .user = self};
        lap_time_kernel((lap_kernel){run_batch, lap_now, self}, options, result, error);
        if (self->watched)
            lap_look_between_batches(&self->lookout, true);
        result->sharing = self->lookout.sharing;
        result->precise &= result->sharing != GPULAP_SHARING_SHARED;
        result->software = self->software;
        wgpuQueueRelease(self->queue);
    }
    gpulap_destroy(self->profiler, 0);
}

gpulap_status gpulap_time_kernel_sized(WGPUAdapter adapter, WGPUDevice device,
                                       gpulap_kernel_encoder encode, void *user,
                                       const gpulap_kernel_options *options, size_t options_size,
                                       gpulap_kernel_time *result, size_t result_size,
                                       gpulap_error *error) {
    gpulap_error unheard;
    error = error ? error : &unheard;
    gpulap_kernel_options ours;
    gpulap_kernel_time time = lap_untimed_kernel();
    if (!encode || !result)
        lap_fail(error, GPULAP_ERROR_ARGUMENT, "the callback or the result is NULL");
    else if (lap_take_options(&ours, sizeof ours, options, options_size, error))
        time_kernel(adapter, &(runner){.device = device, .encode = encode, .user = user}, ours,
                    &time, error);
    if (result) {
        memset(result, 0, result_size);
        memcpy(result, &time, LAP_MIN(result_size, sizeof time));
    }
    return error->status;
}
