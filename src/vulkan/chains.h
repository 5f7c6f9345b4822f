/* The pNext chains of Vulkan's structures. */
#ifndef LAP_VULKAN_CHAINS_H
#define LAP_VULKAN_CHAINS_H

#include "vulkan/functions.h"

/* The first of this type, or NULL. */
static inline const void *lap_vk_chained(const void *chain, VkStructureType type) {
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

typedef struct lap_vk_chain_copy {
    _Alignas(8) char bytes[2048];
} lap_vk_chain_copy;

/* A program's chain is const. This copies its links as far as the first of this type, points *chain
 * at the copy, and returns that link for changing. NULL, with *chain as it was, if the size of a
 * link on the way is not known. */
void *lap_vk_copy_chain_to(const void **chain, VkStructureType type, lap_vk_chain_copy *copy);

#endif
