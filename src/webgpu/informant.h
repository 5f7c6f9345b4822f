/* Under gpulap record, the library has capture say what its passes ran. Outside it, and in capture
 * itself, none of this does anything. The profiler must be on this backend. */
#ifndef LAP_WEBGPU_INFORMANT_H
#define LAP_WEBGPU_INFORMANT_H

#include "webgpu/api.h"

bool lap_has_informant(const gpulap_profiler *profiler);

/* For a pass that has just begun. The descriptor is a render pass's, or NULL. `earlier` is NULL,
 * or what lap_lift_pass gave for the slice before this one. */
void lap_follow_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder, void *pass,
                     const WGPURenderPassDescriptor *descriptor, void *earlier);
void *lap_lift_pass(gpulap_profiler *profiler, void *pass);

/* Just after a scope inside the pass has begun, and just before it ends. */
void lap_follow_scope(gpulap_profiler *profiler, void *pass);
void lap_hear_of_scope(gpulap_profiler *profiler, WGPUCommandEncoder encoder, void *pass);

#endif
