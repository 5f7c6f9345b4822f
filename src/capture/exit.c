#include "capture/exit.h"

#include "capture/callbacks.h"
#include "capture/device.h"
#include "channel/exit_flush.h"
#include "profiler/progress.h"

#include <unistd.h>

static void flush_devices(int64_t deadline) {
    lap_begin_holding();
    for (lap_device *device = lap_devices(); device; device = device->next) {
        if (lap_device_acquire_while_in_use(device)) {
            lap_framing_saw_exit(&device->watcher.framing);
            lap_settle_for_exit(device->profiler, deadline - lap_now());
            lap_device_release(device);
        }
    }
}

void lap_flush_devices(void) {
    static _Atomic pid_t flushed_process;
    bool open = false;
    for (lap_device *device = lap_devices(); device; device = device->next)
        open |= device->users != 0;
    if (!open || atomic_exchange(&flushed_process, getpid()) == getpid())
        return;
    lap_suspend_other_threads();
    lap_flush_for_exit(flush_devices);
    lap_resume_other_threads();
}
