#include "vulkan/flight.h"

#include "vulkan/couriers.h"
#include "vulkan/device.h"

#include <stdlib.h>

enum {
    MOST_FLIGHTS = 8192
};

lap_vk_flight *lap_vk_take_flight(lap_vk_device *device, uint64_t serial) {
    lap_vk_flight *flight = device->spare_flights;
    if (flight)
        device->spare_flights = flight->next;
    else if (device->flights_made < MOST_FLIGHTS && (flight = calloc(1, sizeof *flight)))
        device->flights_made++;
    else
        return NULL;
    *flight = (lap_vk_flight){.encoded.spans = flight->encoded.spans,
                              .encoded.workloads = flight->encoded.workloads,
                              .places = flight->places,
                              .parts = flight->parts,
                              .stamps = flight->stamps,
                              .serial = serial,
                              .start = LAP_VK_NO_SLOT,
                              .fault = GPULAP_REASON_MISSING_STAMP};
    return flight;
}

void lap_vk_return_flight(lap_vk_device *device, lap_vk_flight *flight) {
    if (!flight)
        return;
    for (size_t index = 0; index < flight->parts.count; index++) {
        const lap_vk_part *part = &flight->parts.items[index];
        if (part->template->unread == flight)
            part->template->unread = NULL;
        if (part->courier)
            part->courier->busy = false;
        lap_vk_release_template(device, part->template);
    }
    flight->encoded.spans.count = flight->encoded.workloads.count = flight->places.count = 0;
    flight->parts.count = flight->stamps.count = 0;
    flight->next = device->spare_flights;
    device->spare_flights = flight;
}

void lap_vk_free_flights(lap_vk_device *device) {
    for (lap_vk_flight *flight = device->spare_flights, *next; flight; flight = next) {
        next = flight->next;
        free(flight->encoded.spans.items);
        free(flight->encoded.workloads.items);
        free(flight->places.items);
        free(flight->parts.items);
        free(flight->stamps.items);
        free(flight);
    }
}

uint32_t lap_vk_add_part(lap_vk_flight *flight, lap_vk_template *template) {
    size_t first = flight->stamps.count, count = lap_vk_slot_count(template);
    if (first + count > (size_t)4 * LAP_MAX_FRAME_SPANS ||
        !LAP_RESERVE(&lap_vk_heap, flight->stamps, first + count) ||
        !LAP_RESERVE(&lap_vk_heap, flight->parts, flight->parts.count + 1))
        return LAP_VK_NO_SLOT;
    memset(flight->stamps.items + first, 0, count * sizeof *flight->stamps.items);
    flight->stamps.count += count;
    flight->parts.items[flight->parts.count++] =
        (lap_vk_part){.template = template, .first_stamp = (uint32_t)first};
    template->references++;
    if (!template->copied)
        template->unread = flight;
    return (uint32_t)first;
}

/* Returns whether all of them were there. */
static bool fetch(lap_vk_device *device, const lap_vk_part *part, lap_vk_stamp *stamps) {
    const lap_vk_template *template = part->template;
    bool all = true;
    for (size_t index = 0; index < template->chunks.count; index++) {
        lap_vk_chunk chunk = template->chunks.items[index];
        lap_vk_stamp *to = stamps + index * LAP_VK_CHUNK_SLOTS;
        size_t bytes = chunk.used * sizeof *to;
        VkResult result = VK_SUCCESS;
        if (part->copy)
            memcpy(to, part->copy + index * LAP_VK_CHUNK_SLOTS, bytes);
        else
            result = device->next.GetQueryPoolResults(device->handle, chunk.pool, chunk.first,
                                                      chunk.used, bytes, to, sizeof *to,
                                                      LAP_VK_STAMP_FLAGS);
        if (result < 0)
            memset(to, 0, bytes);
        if (result == VK_ERROR_DEVICE_LOST)
            device->lost = true;
        for (uint32_t slot = 0; slot < chunk.used; slot++)
            all &= to[slot].available != 0;
    }
    return all;
}

static void read_part(lap_vk_device *device, lap_vk_flight *flight, lap_vk_part *part, bool done) {
    part->read = fetch(device, part, flight->stamps.items + part->first_stamp) || done;
    if (part->read && part->template->unread == flight)
        part->template->unread = NULL;
}

bool lap_vk_read_stamps(lap_vk_device *device, lap_vk_flight *flight, bool done) {
    bool all = true;
    for (size_t index = 0; index < flight->parts.count; index++) {
        lap_vk_part *part = &flight->parts.items[index];
        if (!part->read)
            read_part(device, flight, part, done);
        all &= part->read;
    }
    return all;
}

/* Vulkan lets a buffer be submitted again only once its last run is done. */
void lap_vk_save_stamps(lap_vk_device *device, lap_vk_template *template) {
    lap_vk_flight *flight = template->unread;
    for (size_t index = 0; flight && index < flight->parts.count; index++) {
        lap_vk_part *part = &flight->parts.items[index];
        if (part->template == template && !part->read)
            read_part(device, flight, part, true);
    }
}

void lap_vk_reset_slots(lap_vk_device *device, const lap_vk_template *template) {
    for (size_t index = 0; !template->resets_itself && index < template->chunks.count; index++) {
        lap_vk_chunk chunk = template->chunks.items[index];
        device->next.ResetQueryPool(device->handle, chunk.pool, chunk.first, chunk.used);
    }
}
