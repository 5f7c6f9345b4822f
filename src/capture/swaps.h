/* Puts edited shaders in place of the program's own, and reports those that WebGPU refuses. Such a
 * report ends the process; see lap_note_edit. Any thread. */
#ifndef LAP_CAPTURE_SWAPS_H
#define LAP_CAPTURE_SWAPS_H

#include "capture/device.h"
#include "watch/edits.h"

/* An edit's code, as a link of a shader module's descriptor. */
typedef union lap_edit_source {
    WGPUChainedStruct chain;
    WGPUShaderSourceWGSL wgsl;
    WGPUShaderSourceSPIRV spirv;
} lap_edit_source;

/* If the chain holds a shader that was edited, returns the edit, and makes *source the chain to use
 * in its place. Else NULL. The device may be NULL. */
const lap_edit *lap_edit_for(const lap_device *device, const WGPUChainedStruct *chain,
                             lap_edit_source *source);

/* These two go around a call that creates a module or a pipeline with the edits, of which any may
 * be NULL. If all are, they do nothing. A pipeline's edits are in the order of its stages. */
void lap_begin_edited_call(WGPUDevice device, const lap_edit *const edits[2]);
void lap_end_edited_call(WGPUDevice device, const lap_edit *const edits[2],
                         lap_edit_fate if_refused);

/* For a pipeline that was built in the background, and failed validation. */
void lap_report_misfit(const lap_edit *const edits[2], WGPUStringView message);

/* For any other validation error, which an edit that is in use may have caused. */
void lap_suspect_edits(const char *message);

#endif
