#include "vulkan/internal_shaders.h"

#include "base/memory.h"

#include <string.h>

/* Their code differs from one device to the next, but their buffers do not. One that a release
 * changes goes unmarked. These are as in wgpu 27 and 28, and in npm's webgpu 0.6. */
static const struct {
    const char *engine, *interface;
    uint32_t workgroup_width;
    uint32_t branches; /* Given where a program's own shader might well have such buffers. */
    const char *name;
} known[] = {
    {"wgpu-hal", "u[6] u[] push:u", 1, 0, "(wgpu internal) indirect dispatch validation"},
    {"wgpu-hal", "push:{u,u} {u,u,u,u}[] u[] u[]", 64, 0,
     "(wgpu internal) indirect draw validation"},
    {"Dawn", "ux4[2] u[] u[]", 1, 5, "(Dawn internal) indirect dispatch validation"},
    {"Dawn", "{u,u,{u,u,u,u}[]} u[] u[]", 64, 0, "(Dawn internal) indirect draw validation"},
    {"Dawn", "{u,u}[] ux4[2]", 8, 7, "(Dawn internal) timestamp conversion"},
};

const char *lap_vk_internal_shader(const char *engine, const lap_spirv *module,
                                   const lap_spirv_entry_point *entry) {
    const lap_spirv_number *size = entry->workgroup_size;
    for (size_t index = 0; size[1].value == 1 && size[2].value == 1 && index < LAP_COUNT(known);
         index++)
        if (size[0].value == known[index].workgroup_width &&
            strcmp(engine, known[index].engine) == 0 &&
            (!known[index].branches || known[index].branches == module->branches) &&
            strcmp(lap_spirv_interface_of(module).text, known[index].interface) == 0)
            return known[index].name;
    return NULL;
}

bool lap_vk_is_internal(const char *name) {
    static const char wgpu[] = "(wgpu internal)", dawn[] = "(Dawn internal)";
    return name && (!strncmp(name, wgpu, strlen(wgpu)) || !strncmp(name, dawn, strlen(dawn)));
}
