#include "capture/informant.h"

#include "capture/device.h"

static void follow(void *device, void *pass, const void *descriptor, lap_audience audience,
                   void *earlier) {
    lap_facts *facts = lap_add_object(pass, device);
    if (!facts) {
        lap_drop_tally(earlier);
        return;
    }
    facts->pass.tally = earlier ? earlier : lap_tally_pass(descriptor);
    facts->pass.audience = audience;
}

static void *lift(void *pass) {
    lap_facts *facts = lap_find_object(pass);
    lap_tally *tally = facts ? facts->pass.tally : NULL;
    if (facts)
        facts->pass.tally = NULL;
    return tally;
}

static void begin_stretch(void *pass) {
    const lap_facts *facts = lap_find_object(pass);
    if (facts && facts->pass.tally)
        lap_begin_stretch(facts->pass.tally);
}

static const lap_workload *end_stretch(void *pass) {
    const lap_facts *facts = lap_find_object(pass);
    return facts && facts->pass.tally ? lap_end_stretch(facts->pass.tally) : NULL;
}

bool lap_hand_over_device(void *handle, const lap_faults **faults, lap_informant *informant) {
    lap_device *device = lap_device_of(handle);
    if (!device)
        return false;
    lap_retire_device(device);
    device->adopted = true;
    *faults = device->faults;
    if (LAP_OWN(device))
        *informant =
            (lap_informant){device, &device->ledger, follow, lift, begin_stretch, end_stretch};
    return true;
}
