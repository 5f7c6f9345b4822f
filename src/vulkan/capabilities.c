#include "vulkan/capabilities.h"

#include "vulkan/spirv_words.h"

#define SPIRV_VERSION(minor) (1U << 16 | (minor) << 8)

enum {
    VERSION_WORD = 1
};

static const SpvCapability always[] = {SpvCapabilityMatrix,
                                       SpvCapabilityShader,
                                       SpvCapabilityInputAttachment,
                                       SpvCapabilitySampled1D,
                                       SpvCapabilityImage1D,
                                       SpvCapabilitySampledBuffer,
                                       SpvCapabilityImageBuffer,
                                       SpvCapabilityImageQuery,
                                       SpvCapabilityDerivativeControl,
                                       SpvCapabilityStorageImageExtendedFormats};

#define FEATURE(name, structure, Type, member)                                                     \
    {                                                                                              \
        SpvCapability##name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##structure, #name,                 \
            offsetof(VkPhysicalDevice##Type, member)                                               \
    }
#define OF_1_0(name, member) FEATURE(name, FEATURES_2, Features2, features.member)
#define OF_1_1(name, structure, Type, member)                                                      \
    FEATURE(name, structure, Type, member),                                                        \
        FEATURE(name, VULKAN_1_1_FEATURES, Vulkan11Features, member)
#define OF_1_2(name, structure, Type, member)                                                      \
    FEATURE(name, structure, Type, member),                                                        \
        FEATURE(name, VULKAN_1_2_FEATURES, Vulkan12Features, member)
#define OF_1_3(name, structure, Type, member)                                                      \
    FEATURE(name, structure, Type, member),                                                        \
        FEATURE(name, VULKAN_1_3_FEATURES, Vulkan13Features, member)
#define DOT_PRODUCT(name)                                                                          \
    OF_1_3(name, SHADER_INTEGER_DOT_PRODUCT_FEATURES, ShaderIntegerDotProductFeatures,             \
           shaderIntegerDotProduct)

/* Those that an edit for speed is apt to add. */
static const struct {
    SpvCapability capability;
    VkStructureType structure;
    const char *name;
    size_t offset;
} features[] = {
    OF_1_0(Float64, shaderFloat64),
    OF_1_0(Int64, shaderInt64),
    OF_1_0(Int16, shaderInt16),
    OF_1_0(ImageGatherExtended, shaderImageGatherExtended),
    OF_1_1(StorageBuffer16BitAccess, 16BIT_STORAGE_FEATURES, 16BitStorageFeatures,
           storageBuffer16BitAccess),
    OF_1_2(StorageBuffer8BitAccess, 8BIT_STORAGE_FEATURES, 8BitStorageFeatures,
           storageBuffer8BitAccess),
    OF_1_2(Float16, SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features, shaderFloat16),
    OF_1_2(Int8, SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features, shaderInt8),
    OF_1_2(VulkanMemoryModel, VULKAN_MEMORY_MODEL_FEATURES, VulkanMemoryModelFeatures,
           vulkanMemoryModel),
    OF_1_3(DemoteToHelperInvocation, SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
           ShaderDemoteToHelperInvocationFeatures, shaderDemoteToHelperInvocation),
    DOT_PRODUCT(DotProduct),
    DOT_PRODUCT(DotProductInput4x8BitPacked)};

/* The capabilities are numbered in the order of the subgroup operations' bits. */
static void find_subgroup_operations(lap_vk_capabilities *capabilities,
                                     const lap_vk_device *device) {
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &subgroups};
    device->instance->next.GetPhysicalDeviceProperties2(device->gpu, &all);
    for (uint32_t bit = 0; bit <= SpvCapabilityGroupNonUniformQuad - SpvCapabilityGroupNonUniform;
         bit++)
        capabilities->known[SpvCapabilityGroupNonUniform + bit] =
            subgroups.supportedOperations >> bit & 1;
}

void lap_vk_find_capabilities(lap_vk_capabilities *capabilities, const lap_vk_device *device,
                              const VkDeviceCreateInfo *info) {
    static const uint32_t spirv_minors[] = {0, 3, 5, 6};
    uint32_t minor = VK_API_VERSION_MINOR(
        LAP_MIN(device->instance->api_version, device->features.properties.apiVersion));
    capabilities->version =
        SPIRV_VERSION(spirv_minors[LAP_MIN(minor, LAP_COUNT(spirv_minors) - 1)]);
    for (size_t index = 0; index < LAP_COUNT(always); index++)
        capabilities->known[always[index]] = true;
    if (minor > 0 && device->instance->next.GetPhysicalDeviceProperties2)
        find_subgroup_operations(capabilities, device);
    VkPhysicalDeviceFeatures2 first = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = (void *)info->pNext};
    if (info->pEnabledFeatures)
        first.features = *info->pEnabledFeatures;
    const void *chain = info->pEnabledFeatures ? &first : info->pNext;
    for (size_t index = 0; index < LAP_COUNT(features); index++) {
        const char *structure = lap_vk_chained(chain, features[index].structure);
        if (structure && *(const VkBool32 *)(structure + features[index].offset))
            capabilities->known[features[index].capability] = true;
    }
}

/* They come first in a module. */
static instruction next_capability(const lap_spirv *module, instruction previous) {
    instruction each = in_preamble(module, previous.next);
    return each.op == SpvOpCapability ? each : (instruction){0};
}

void lap_vk_learn_capabilities(lap_vk_capabilities *capabilities, const void *code, size_t bytes) {
    lap_spirv module;
    if (!lap_read_spirv(code, bytes, &module))
        return;
    if (word_at(code, VERSION_WORD) > capabilities->version)
        capabilities->version = word_at(code, VERSION_WORD);
    for (instruction each = {0}; (each = next_capability(&module, each)).words;)
        if (operand(each, 0) < LAP_VK_CAPABILITIES)
            capabilities->known[operand(each, 0)] = true;
}

static void name_capability(uint32_t capability, char *name, size_t size) {
    snprintf(name, size, "number %u", capability);
    for (size_t index = 0; index < LAP_COUNT(features); index++)
        if (features[index].capability == capability)
            snprintf(name, size, "%s", features[index].name);
}

bool lap_vk_accepts_module(const lap_vk_capabilities *capabilities, const void *code, size_t bytes,
                           char *message, size_t size) {
    lap_spirv module;
    if (!lap_read_spirv(code, bytes, &module)) {
        snprintf(message, size, "it is not SPIR-V");
        return false;
    }
    uint32_t version = word_at(code, VERSION_WORD), highest = capabilities->version;
    if (version > highest) {
        snprintf(message, size, "it is SPIR-V 1.%u, but the program's device takes at most 1.%u",
                 version >> 8 & 255, highest >> 8 & 255);
        return false;
    }
    for (instruction each = {0}; (each = next_capability(&module, each)).words;) {
        uint32_t capability = operand(each, 0);
        if (capability < LAP_VK_CAPABILITIES && capabilities->known[capability])
            continue;
        char name[48];
        name_capability(capability, name, sizeof name);
        snprintf(
            message, size,
            "it needs the SPIR-V capability %s, which the program is not known to have enabled",
            name);
        return false;
    }
    return true;
}
