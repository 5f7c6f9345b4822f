#include "capture/memory.h"

#include "capture/errors.h"

#include <string.h>

void lap_count_object(lap_device *device, lap_object_kind kind) {
    if (LAP_OWN(device))
        lap_ledger_count(&device->ledger, kind, 1);
}

bool lap_is_own_label(WGPUStringView label) {
    static const char own[] = "gpulap";
    return label.data && strnlen(label.data, LAP_MIN(label.length, sizeof own)) == strlen(own) &&
           memcmp(label.data, own, strlen(own)) == 0;
}

void lap_book(lap_device *device, lap_resource *record, lap_object_kind kind, WGPUStringView label,
              uint64_t bytes, uint32_t errors) {
    if (!LAP_OWN(device) || errors != lap_errors_heard || lap_is_own_label(label))
        return;
    if (record)
        record->holding = lap_ledger_add(&device->ledger, kind, lap_label_of(label), bytes);
    else
        lap_ledger_give_up(&device->ledger);
}

void lap_relabel(const void *handle, WGPUStringView label) {
    lap_resource *record = lap_find_resource(handle);
    if (record && LAP_OWN(record->device))
        lap_ledger_relabel(&record->device->ledger, &record->holding, lap_label_of(label));
}
