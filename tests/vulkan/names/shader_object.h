/* What the tests need of VK_EXT_shader_object, which the headers may be too old to have. */
#ifndef TEST_SHADER_OBJECT_H
#define TEST_SHADER_OBJECT_H

#include <vulkan/vulkan.h>

#define SHADER_OBJECT_INFO_TYPE ((VkStructureType)1000482002)
#define SHADER_OBJECT_SPIRV 1

typedef struct shader_object_info {
    VkStructureType type;
    const void *next;
    VkFlags flags, stage, next_stage, code_type;
    size_t code_size;
    const void *code;
    const char *name;
    uint64_t layout_and_constants[5];
} shader_object_info;

typedef VkResult shader_object_maker(VkDevice device, uint32_t count,
                                     const shader_object_info *infos,
                                     const VkAllocationCallbacks *allocator, void **made);
typedef void shader_object_binder(VkCommandBuffer commands, uint32_t count,
                                  const VkShaderStageFlagBits *stages, void *const *shaders);

#endif
