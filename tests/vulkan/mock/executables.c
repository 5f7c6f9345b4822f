/* What the mock driver says of a pipeline's code, under the names that NVIDIA's driver uses. */
#include "mock.h"

static VkResult list_executables(VkDevice device, const VkPipelineInfoKHR *info, uint32_t *count,
                                 VkPipelineExecutablePropertiesKHR *out) {
    if (!device->executables)
        complain("pipelineExecutableInfo is off");
    bool computes = ((const object *)info->pipeline)->computes;
    *count = computes ? 1 : 2;
    for (uint32_t index = 0; out && index < *count; index++) {
        out[index].stages = computes     ? VK_SHADER_STAGE_COMPUTE_BIT
                            : index == 0 ? VK_SHADER_STAGE_FRAGMENT_BIT
                                         : VK_SHADER_STAGE_VERTEX_BIT;
        out[index].subgroupSize = 32;
    }
    return VK_SUCCESS;
}

static VkResult list_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                                uint32_t *count, VkPipelineExecutableStatisticKHR *out) {
    const object *pipeline = (const object *)info->pipeline;
    if (!(pipeline->value & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR))
        complain("the pipeline was not built to capture statistics");
    const VkPipelineExecutableStatisticKHR all[] = {
        {.name = "Register Count", .value.u64 = 40 + info->executableIndex},
        {.name = "Local Memory Size", .value.u64 = UINT64_C(1) << 36},
        {.name = "Binary Size", .value.u64 = 1280},
        {.name = "Shared Memory Size", .value.u64 = pipeline->computes ? 512 : 0}};
    *count = sizeof all / sizeof *all;
    for (uint32_t index = 0; out && index < *count; index++) {
        out[index] = all[index];
        out[index].format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
    }
    return VK_SUCCESS;
}

const entry_point executable_entries[] = {
    ENTRY(vkGetPipelineExecutablePropertiesKHR, list_executables),
    ENTRY(vkGetPipelineExecutableStatisticsKHR, list_statistics),
    {0}};
