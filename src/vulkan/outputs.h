/* What a program reads back in a checking run.
 *
 * No call shows that the host reads mapped memory. So whatever the GPU writes to host-visible
 * memory is *unread* until the program next waits, or maps it, and is then taken as an output. Each
 * submit is finished before it returns (see tickets.h), so every run has the same outputs at each
 * wait. */
#ifndef LAP_VULKAN_OUTPUTS_H
#define LAP_VULKAN_OUTPUTS_H

#include "outputs/writer.h"
#include "vulkan/host_buffers.h"
#include "vulkan/memory.h"
#include "vulkan/tickets.h"

#define LAP_VK_UNKNOWN_RESOURCE UINT64_MAX

typedef struct lap_vk_unread {
    lap_vk_memory *memory;
    const char *name; /* Interned, or NULL. */
    uint64_t resource;
    uint64_t base;       /* Where the resource starts in the memory. */
    uint64_t begin, end; /* Within the resource. */
    uint64_t ticket;     /* Of the submit that last wrote it. */
} lap_vk_unread;

typedef struct lap_vk_outputs {
    /* Held throughout a submit or a present. It is taken after a queue's, and before all others. */
    lap_mutex mutex;
    lap_vk_tickets tickets;
    lap_vk_host_buffer picture; /* For what is presented. */

    /* The objects' lock guards the rest. */
    lap_output_writer *writer;
    uint64_t tenants;                /* That were ever bound. */
    LAP_ARRAY(lap_vk_unread) unread; /* In the order of their first writes. */
    LAP_ARRAY(uint64_t) attachments; /* The images of the pass that was last played. */
} lap_vk_outputs;

/* Sets device->outputs in a checking run. False when out of memory. */
bool lap_vk_start_outputs(lap_vk_device *device);
/* Before the device's queues and objects are freed. */
void lap_vk_stop_outputs(lap_vk_device *device);

/* The program may now read what is done. Hold no lock. It blocks while another thread submits, and
 * does nothing outside a checking run. */
void lap_vk_take_outputs(lap_vk_device *device);
/* The same for one allocation, which it has mapped or is about to unmap. */
void lap_vk_take_outputs_in(lap_vk_device *device, const lap_vk_memory *only);

/* The rest are for a device that has `outputs`, and need the objects' lock. */

/* Joins it with what it overlaps. Returns whether any of that was another submit's. */
bool lap_vk_add_unread(lap_vk_device *device, lap_vk_unread added);

void lap_vk_forget_memory(lap_vk_device *device, const lap_vk_memory *gone);
void lap_vk_forget_resource(lap_vk_device *device, const lap_vk_tenant *gone);

/* Makes the outputs unchecked. The reason is a clause. */
void lap_vk_report_gap(lap_vk_device *device, const char *reason);

static inline void lap_vk_take_step(lap_vk_device *device, lap_gpu_step step) {
    lap_take_steps(device->outputs->writer, &step, 1);
}

static inline uint64_t lap_vk_resource_of(const lap_vk_tenant *tenant) {
    return (uintptr_t)tenant;
}

/* A second resource for an image, which stands for its texels as they lie in memory. */
static inline uint64_t lap_vk_texels_of(const lap_vk_tenant *tenant) {
    return lap_vk_resource_of(tenant) + 1;
}

#endif
