/* Hooks that begin and finish render bundles. One may run in any later frame, so each is tallied.
 */
#include "capture/memory.h"

LAP_HOOK_ADD_REF(RenderBundleEncoder)
LAP_HOOK_RESOURCE_REFERENCES(RenderBundle)

WGPURenderBundleEncoder
lap_on_DeviceCreateRenderBundleEncoder(WGPUDevice device,
                                       const WGPURenderBundleEncoderDescriptor *descriptor) {
    WGPURenderBundleEncoder encoder = lap_real.DeviceCreateRenderBundleEncoder(device, descriptor);
    lap_facts *facts = lap_add_object(encoder, lap_device_of(device));
    if (facts)
        facts->pass.tally = lap_tally_bundle();
    return encoder;
}

WGPURenderBundle lap_on_RenderBundleEncoderFinish(WGPURenderBundleEncoder encoder,
                                                  const WGPURenderBundleDescriptor *descriptor) {
    WGPURenderBundle made = lap_real.RenderBundleEncoderFinish(encoder, descriptor);
    lap_facts *facts = lap_find_object(encoder);
    if (!facts)
        return made;
    lap_count_object(facts->device, LAP_OBJECT_OTHER);
    lap_bundle *bundle = lap_finish_bundle(facts->pass.tally, made, facts->device);
    facts->pass.tally = NULL;
    if (bundle)
        bundle->draws = facts->counts.draws;
    return made;
}

void lap_on_RenderBundleEncoderRelease(WGPURenderBundleEncoder encoder) {
    lap_facts last;
    if (lap_release_object(encoder, &last))
        lap_drop_tally(last.pass.tally);
    lap_real.RenderBundleEncoderRelease(encoder);
}
