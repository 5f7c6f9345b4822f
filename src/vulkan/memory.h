/* Enters the program's buffers and images in the ledger. Each counts for the memory that it is
 * bound to, less what others already count for: bytes that several alias count once. All of this
 * needs the objects' lock, unless it says otherwise. */
#ifndef LAP_VULKAN_MEMORY_H
#define LAP_VULKAN_MEMORY_H

#include "vulkan/device.h"

/* A part of a buffer or an image. It starts zeroed. */
typedef struct lap_vk_tenant {
    lap_object_kind kind;
    struct lap_vk_memory *memory; /* NULL unless it is bound. */
    uint64_t offset, end;
    uint64_t reach;  /* The furthest end of it and of those before it in that memory. */
    uint64_t share;  /* The bytes that it counts for. */
    bool weightless; /* It counts as an object, but for no bytes unless it gets a label. */
    lap_holding holding;

    /* These are only for a checking run. */
    const char *name; /* Interned, or NULL. */
    uint64_t number;  /* From 1, in the order that the device's were bound. */
    bool computed;    /* The GPU has written more than uploads to it. */
} lap_vk_tenant;

typedef struct lap_vk_memory {
    lap_vk_object object;
    uint64_t bytes;
    LAP_ARRAY(lap_vk_tenant *) tenants; /* By offset, and then in the order that they came. */
    lap_vk_tenant whole;                /* Stands for those that are bound in pieces. */

    /* These are only for a checking run. */
    VkDeviceMemory handle;
    VkMemoryPropertyFlags flags;
    bool shared;          /* It is imported or can be exported, other than as a host pointer. */
    bool is_host_pointer; /* It is as good as mapped for all its life. */
    const char *mapped;   /* Points at mapped_begin, or is NULL. */
    uint64_t mapped_begin, mapped_end;
} lap_vk_memory;

/* The program has made it. WebGPU's label, which may show it to be WebGPU's own, is yet to come. So
 * there it is the device's *newcomer*, and not in the ledger, until anything else happens. */
void lap_vk_admit(lap_vk_device *device, lap_vk_tenant *tenant, lap_object_kind kind);
void lap_vk_label_tenant(lap_vk_device *device, lap_vk_tenant *tenant, const char *label);
void lap_vk_bind_tenant(lap_vk_device *device, lap_vk_tenant *tenant, VkDeviceMemory to,
                        uint64_t offset, uint64_t bytes);
void lap_vk_evict(lap_vk_device *device, lap_vk_tenant *tenant);

/* Whether another resource shares any of its bytes. */
bool lap_vk_is_aliased(const lap_vk_tenant *tenant);

/* For a resource that is bound in pieces: all of this memory counts, until it is freed. */
void lap_vk_bind_in_pieces(lap_vk_device *device, VkDeviceMemory to, lap_object_kind kind);

/* Without the lock, before a submit or the last frame's end. */
void lap_vk_enter_newcomer(lap_vk_device *device);

#endif
