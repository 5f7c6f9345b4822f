/* Steps that draw from vertex and index buffers. All of those are the rig's buffer. */
#include "state.h"

#include "mesh_vert.h"

static VkCommandBuffer commands(void) {
    return here()->recording.commands;
}

static VkPrimitiveTopology topology_in(const char *name) {
    return strstr(name, "strip")   ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
           : strstr(name, "fan")   ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN
           : strstr(name, "lines") ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST
                                   : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

static VkPipeline build(const char *name) {
    const VkVertexInputBindingDescription binding = {1, 8, VK_VERTEX_INPUT_RATE_VERTEX};
    const VkVertexInputAttributeDescription place = {0, 1, VK_FORMAT_R32G32_SFLOAT, 0};
    const VkDynamicState topology = VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY;
    const rig_geometry geometry = {{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL,
                                    0, 1, &binding, 1, &place},
                                   {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                    NULL, 0, topology_in(name), strstr(name, "restarting") != NULL},
                                   {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0,
                                    strstr(name, "dynamic") != NULL, &topology}};
    return build_tinted(rig_stage(VK_SHADER_STAGE_VERTEX_BIT, RIG_MODULE(here()->rig, mesh_vert)),
                        &geometry);
}

/* mesh:NAME. The name may hold strip, fan or lines, and restarting or dynamic. The pipeline reads
 * the second of the two vertex buffers that this binds, which has 1,000 bytes. */
STEP(mesh) {
    const VkBuffer buffers[] = {here()->rig->buffer, here()->rig->buffer};
    const VkDeviceSize offsets[] = {0, 2048}, sizes[] = {2000, 1000};
    bind_pipeline(self->argument, VK_PIPELINE_BIND_POINT_GRAPHICS, build);
    vkCmdBindVertexBuffers2(commands(), 0, 2, buffers, offsets, sizes, NULL);
    vkCmdBindIndexBuffer(commands(), *buffers, 0, VK_INDEX_TYPE_UINT16);
}

STEP(topology) {
    vkCmdSetPrimitiveTopology(commands(), topology_in(self->argument));
}

/* vertices:COUNT,INSTANCES. The next takes the same. */
STEP(vertices) {
    vkCmdDraw(commands(), amount_at(self, 0), amount_at(self, 1), 0, 0);
}

STEP(indices) {
    vkCmdDrawIndexed(commands(), amount_at(self, 0), amount_at(self, 1), 0, 0, 0);
}

/* multi_draw:VERTICES,VERTICES,INSTANCES */
STEP(multi_draw) {
    const VkMultiDrawInfoEXT draws[] = {{1, amount_at(self, 0)}, {2, amount_at(self, 1)}};
    PFN_vkCmdDrawMultiEXT draw = EXTENSION(here()->rig, vkCmdDrawMultiEXT);
    draw(commands(), 2, draws, amount_at(self, 2), 0, sizeof *draws);
}

STEP(draw_indirect) {
    vkCmdDrawIndirect(commands(), here()->rig->buffer, RIG_SLOT_BYTES, 1, 0);
}
