#include "vulkan/executables.h"

#include <stdlib.h>
#include <strings.h>

enum {
    MOST_STATISTICS = 48
};

/* Each driver has names of its own. These are NVIDIA's, and then Mesa's. */
static const struct {
    const char *name;
    size_t figure;
} known[] = {{"Register Count", offsetof(lap_vk_executable, registers)},
             {"Shared Memory Size", offsetof(lap_vk_executable, shared_bytes)},
             {"Binary Size", offsetof(lap_vk_executable, code_bytes)},
             {"VGPRs", offsetof(lap_vk_executable, registers)},
             {"Number of GPRs", offsetof(lap_vk_executable, registers)},
             {"LDS size", offsetof(lap_vk_executable, shared_bytes)},
             {"Workgroup Memory Size", offsetof(lap_vk_executable, shared_bytes)},
             {"Code size", offsetof(lap_vk_executable, code_bytes)}};

static void take(lap_vk_executable *to, const VkPipelineExecutableStatisticKHR *given) {
    bool whole = given->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR ||
                 given->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR;
    for (size_t index = 0; whole && given->value.u64 <= UINT32_MAX && index < LAP_COUNT(known);
         index++)
        if (strcasecmp(given->name, known[index].name) == 0)
            memcpy((char *)to + known[index].figure, &(uint32_t){(uint32_t)given->value.u64},
                   sizeof(uint32_t));
}

static void read_statistics(const lap_vk_device *device, VkPipeline pipeline, uint32_t index,
                            lap_vk_executable *to) {
    VkPipelineExecutableInfoKHR which = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL,
                                         pipeline, index};
    /* They are too large for the stack of a thread that may be small. */
    VkPipelineExecutableStatisticKHR *all = calloc(MOST_STATISTICS, sizeof *all);
    uint32_t count = MOST_STATISTICS;
    for (uint32_t at = 0; all && at < count; at++)
        all[at].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (all &&
        device->next.GetPipelineExecutableStatisticsKHR(device->handle, &which, &count, all) >= 0)
        for (uint32_t at = 0; at < count; at++)
            take(to, &all[at]);
    free(all);
}

lap_vk_executables lap_vk_executables_of(const lap_vk_device *device, uint64_t id,
                                         bool has_statistics) {
    VkPipelineInfoKHR which = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR};
    memcpy(&which.pipeline, &id, sizeof id);
    VkPipelineExecutablePropertiesKHR given[LAP_VK_MOST_EXECUTABLES] = {0};
    lap_vk_executables all = {.count = LAP_COUNT(given)};
    for (uint32_t index = 0; index < all.count; index++)
        given[index].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    if (!device->features.executables ||
        device->next.GetPipelineExecutablePropertiesKHR(device->handle, &which, &all.count,
                                                        given) != VK_SUCCESS)
        all.count = 0;
    for (uint32_t index = 0; index < all.count; index++) {
        all.items[index].stages = given[index].stages;
        all.items[index].subgroup_size = given[index].subgroupSize;
        if (has_statistics)
            read_statistics(device, which.pipeline, index, &all.items[index]);
    }
    return all;
}

lap_vk_executable lap_vk_executable_for(const lap_vk_executables *all,
                                        VkShaderStageFlagBits stage) {
    lap_vk_executable found = {0};
    for (uint32_t index = 0; index < all->count; index++)
        if (all->items[index].stages & stage) {
            if (found.stages)
                return (lap_vk_executable){0};
            found = all->items[index];
        }
    return found;
}
