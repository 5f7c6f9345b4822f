#include "webgpu/informant.h"

#include "base/lives.h"
#include "profiler/profiler.h"
#include "webgpu/backend.h"

static const lap_informant *informant_of(const gpulap_profiler *profiler) {
    return &((const lap_webgpu *)profiler->backend)->informant;
}

bool lap_has_informant(const gpulap_profiler *profiler) {
    return !LAP_IN_BROWSER && informant_of(profiler)->device;
}

static void hear(void *listener, void *encoder, const lap_workload *work) {
    gpulap_profiler *profiler = listener;
    if (lap_life_of(profiler, LAP_PROFILER_LIFE) != 0 && LAP_OWN(profiler))
        lap_describe_pass(profiler, encoder, work);
}

void lap_follow_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder, void *pass,
                     const WGPURenderPassDescriptor *descriptor, void *earlier) {
    const lap_informant *informant = informant_of(profiler);
    if (lap_has_informant(profiler) && (earlier || lap_records_encoder(profiler, encoder)))
        informant->follow(informant->device, pass, descriptor,
                          (lap_audience){hear, profiler, encoder}, earlier);
}

void *lap_lift_pass(gpulap_profiler *profiler, void *pass) {
    return lap_has_informant(profiler) ? informant_of(profiler)->lift(pass) : NULL;
}

void lap_follow_scope(gpulap_profiler *profiler, void *pass) {
    if (lap_has_informant(profiler))
        informant_of(profiler)->begin_stretch(pass);
}

void lap_hear_of_scope(gpulap_profiler *profiler, WGPUCommandEncoder encoder, void *pass) {
    const lap_workload *work =
        lap_has_informant(profiler) ? informant_of(profiler)->end_stretch(pass) : NULL;
    if (work)
        lap_describe_scope(profiler, encoder, work);
}
