/* The page's own WebGPU errors, whether it handles them or not. */
#include "profiler/profiler.h"
#include "web/wasm.h"
#include "web/watching.h"

LAP_EXPORT(void, sawError, const char *message, bool out_of_memory) {
    gpulap_info *info = &lap_web_profiler->frames.info;
    ++*(out_of_memory ? &info->memory_errors : &info->validation_errors);
    if (!info->first_error)
        info->first_error = lap_frames_name(&lap_web_profiler->frames, lap_whole_label(message));
}
