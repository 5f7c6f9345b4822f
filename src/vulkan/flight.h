/* One batch of a submit, from when its spans are made until its work is done. All of this needs the
 * device's lock. */
#ifndef LAP_VULKAN_FLIGHT_H
#define LAP_VULKAN_FLIGHT_H

#include "frames/submits.h"
#include "vulkan/template.h"

/* One run of a template that has stamps. It holds a reference. */
typedef struct lap_vk_part {
    lap_vk_template *template;
    uint32_t first_stamp; /* Among the flight's. */
    struct lap_vk_courier *courier;
    const lap_vk_stamp *copy; /* Where that leaves its stamps. */
    bool read;                /* Or never will be. */
} lap_vk_part;

/* Where a span's stamps are among the flight's, or LAP_VK_NO_SLOT. */
typedef struct lap_vk_place {
    uint32_t begin, end;
    bool is_row;
    bool at_top;
    bool unordered; /* No barrier parts it from the row before. */
} lap_vk_place;

typedef struct lap_vk_flight {
    /* The arrays keep their memory from one use to the next. */
    lap_encoded encoded;
    LAP_ARRAY(lap_vk_place) places; /* One for each span. */
    LAP_ARRAY(lap_vk_part) parts;
    LAP_ARRAY(lap_vk_stamp) stamps;

    uint64_t serial;     /* On its queue. */
    uint32_t start;      /* A stamp that follows all earlier batches, or LAP_VK_NO_SLOT. */
    bool needs_start;    /* Without it, nothing tells when its first row could begin. */
    gpulap_reason fault; /* Why a stamp is missing, if one is. */
    bool is_fence;       /* It stands for a submit at the fence detail, and has no stamps. */
    bool start_unknown;  /* It may have waited for a semaphore, or for work without such a fence. */
    lap_pending pending; /* Its frame is NULL once it is answered. */
    lap_interval finish; /* When it was last seen pending and first seen done, or 0. */
    struct lap_vk_flight *next;
} lap_vk_flight;

struct lap_vk_device;

/* NULL if too many are out, or there is no memory. */
lap_vk_flight *lap_vk_take_flight(struct lap_vk_device *device, uint64_t serial);
/* Its work is done, or was never submitted. Accepts NULL. */
void lap_vk_return_flight(struct lap_vk_device *device, lap_vk_flight *flight);
void lap_vk_free_flights(struct lap_vk_device *device);

/* Returns where its stamps begin, or LAP_VK_NO_SLOT when out of memory. */
uint32_t lap_vk_add_part(lap_vk_flight *flight, lap_vk_template *template);

/* Fetches the stamps that are not yet read, and returns whether none is left. It does not block.
 * Unless the work is `done`, a part is read only if all its stamps are there. */
bool lap_vk_read_stamps(struct lap_vk_device *device, lap_vk_flight *flight, bool done);

/* Each run of a template needs these two first, timed or not. One saves the stamps of its last run,
 * and the other makes its slots fit to write. */
void lap_vk_save_stamps(struct lap_vk_device *device, lap_vk_template *template);
void lap_vk_reset_slots(struct lap_vk_device *device, const lap_vk_template *template);

#endif
