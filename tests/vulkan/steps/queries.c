/* Steps for the program's own queries. */
#include "state.h"

#include <inttypes.h>

enum {
    QUERIES = 16
};

static void make_pool(VkQueryType type, VkQueryPool *pool) {
    VkQueryPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = type, .queryCount = QUERIES,
        .pipelineStatistics = VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT};
    if (!*pool)
        CHECK(vkCreateQueryPool(here()->rig->device, &info, NULL, pool));
    vkCmdResetQueryPool(here()->recording.commands, *pool, 0, QUERIES);
}

/* A command that must come before any of those below. */
STEP(reset_queries) {
    device_state *device = here()->device;
    make_pool(VK_QUERY_TYPE_TIMESTAMP, &device->stamps);
    make_pool(VK_QUERY_TYPE_OCCLUSION, &device->occlusion);
    make_pool(VK_QUERY_TYPE_PIPELINE_STATISTICS, &device->statistics);
}

STEP(stamp) {
    const thread_state *own = here();
    if (rig_has(own->rig, "sync2"))
        PROMOTED(own->rig, vkCmdWriteTimestamp2)
    (own->recording.commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, own->device->stamps,
     number_in(self));
    else vkCmdWriteTimestamp(own->recording.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                             own->device->stamps, number_in(self));
}

static void query_block(const step *self, VkQueryPool pool, VkQueryControlFlags flags) {
    vkCmdBeginQuery(here()->recording.commands, pool, 0, flags);
    run_steps(self->block);
    vkCmdEndQuery(here()->recording.commands, pool, 0);
}

STEP(occlusion) {
    query_block(self, here()->device->occlusion, VK_QUERY_CONTROL_PRECISE_BIT);
}

STEP(statistics) {
    query_block(self, here()->device->statistics, 0);
}

static uint64_t result(VkQueryPool pool, uint32_t query) {
    uint64_t value = 0;
    CHECK(vkGetQueryPoolResults(here()->rig->device, pool, query, 1, sizeof value, &value,
                                sizeof value, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return value;
}

STEP(print_counts) {
    printf("samples %" PRIu64 "\n", result(here()->device->occlusion, 0));
    printf("vertices %" PRIu64 "\n", result(here()->device->statistics, 0));
}

/* The ticks between each of the first so many stamps and the next. */
STEP(print_ticks) {
    VkQueryPool stamps = here()->device->stamps;
    printf("ticks");
    for (uint32_t query = 1; query < amount_at(self, 0); query++)
        printf(" %" PRIu64, result(stamps, query) - result(stamps, query - 1));
    printf("\n");
}
