/* An edit may use only what its original uses. A pipeline's layout would allow too much: many
 * kernels may share one, and a program need not write the descriptors that a shader leaves alone.
 */
#include "vulkan/edit_fit.h"

#include "channel/session.h"
#include "vulkan/edits.h"

#include <inttypes.h>
#include <stdarg.h>

static const char *const descriptor_names[] = {
    [LAP_SPIRV_SAMPLER] = "a sampler",
    [LAP_SPIRV_COMBINED_IMAGE_SAMPLER] = "a combined image sampler",
    [LAP_SPIRV_SAMPLED_IMAGE] = "a sampled image",
    [LAP_SPIRV_STORAGE_IMAGE] = "a storage image",
    [LAP_SPIRV_INPUT_ATTACHMENT] = "an input attachment",
    [LAP_SPIRV_UNIFORM_TEXEL_BUFFER] = "a uniform texel buffer",
    [LAP_SPIRV_STORAGE_TEXEL_BUFFER] = "a storage texel buffer",
    [LAP_SPIRV_UNIFORM_BUFFER] = "a uniform buffer",
    [LAP_SPIRV_STORAGE_BUFFER] = "a storage buffer",
    [LAP_SPIRV_OTHER_DESCRIPTOR] = "another kind of descriptor"};

LAP_PRINTF(2) static void misfit(const lap_edit *edit, const char *format, ...) {
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lap_note_edit(edit, LAP_EDIT_MISFIT, message);
}

static bool serves_as(lap_spirv_descriptor given, lap_spirv_descriptor wanted) {
    return given == wanted || (given == LAP_SPIRV_COMBINED_IMAGE_SAMPLER &&
                               (wanted == LAP_SPIRV_SAMPLER || wanted == LAP_SPIRV_SAMPLED_IMAGE));
}

static void check_binding(const lap_edit *edit, const lap_spirv_binding *wanted,
                          const lap_spirv_needs *original) {
    const lap_spirv_binding *given = NULL;
    for (size_t index = 0; index < original->bindings.count; index++) {
        const lap_spirv_binding *each = &original->bindings.items[index];
        if (each->set != wanted->set || each->binding != wanted->binding)
            continue;
        given = each;
        if (serves_as(given->kind, wanted->kind) &&
            (given->count == 0 || (wanted->count > 0 && wanted->count <= given->count)))
            return;
    }
    if (!given)
        misfit(edit,
               "it uses binding %u of set %u, which the original does not use, so the "
               "program may bind nothing there",
               wanted->binding, wanted->set);
    else if (!serves_as(given->kind, wanted->kind))
        misfit(edit, "it uses binding %u of set %u as %s, but the original has %s there",
               wanted->binding, wanted->set, descriptor_names[wanted->kind],
               descriptor_names[given->kind]);
    else
        misfit(edit, "it declares more descriptors at binding %u of set %u than the original's %u",
               wanted->binding, wanted->set, given->count);
}

static void check_needs(const lap_vk_shader *stage) {
    const lap_spirv_needs *needs = &stage->entry_point->needs;
    const lap_spirv_needs *original = &stage->original_entry_point->needs;
    for (size_t index = 0; index < needs->bindings.count; index++)
        check_binding(stage->edit, &needs->bindings.items[index], original);
    if (needs->push_bytes > original->push_bytes)
        misfit(stage->edit,
               "it has %" PRIu64 " bytes of push constants, but the original uses %" PRIu64,
               needs->push_bytes, original->push_bytes);
    uint64_t new_inputs = needs->input_places & ~original->input_places;
    if (stage->stage == VK_SHADER_STAGE_VERTEX_BIT && new_inputs)
        misfit(stage->edit,
               "it reads the vertex attribute at location %d, which the original does not",
               __builtin_ctzll(new_inputs));
}

static void check_workgroup(const VkPhysicalDeviceLimits *limits, const lap_vk_shader *stage) {
    const uint32_t *size = stage->workgroup_size, *most = limits->maxComputeWorkGroupSize;
    if (stage->stage != VK_SHADER_STAGE_COMPUTE_BIT ||
        (size[0] <= most[0] && size[1] <= most[1] && size[2] <= most[2] &&
         (uint64_t)size[0] * size[1] * size[2] <= limits->maxComputeWorkGroupInvocations))
        return;
    misfit(stage->edit,
           "its workgroup size is %ux%ux%u, but the device allows at most %ux%ux%u and %u "
           "invocations",
           size[0], size[1], size[2], most[0], most[1], most[2],
           limits->maxComputeWorkGroupInvocations);
}

void lap_vk_require_fit(const lap_vk_device *device, const lap_vk_shader *stage, const char *name) {
    const lap_edit *edit = stage->edit;
    char lack[160];
    if (!lap_vk_accepts_module(&device->edits->capabilities, edit->code, edit->size, lack,
                               sizeof lack))
        misfit(edit, "%s", lack);
    else if (!stage->entry_point)
        misfit(edit, "it has no %s entry point named \"%.100s\"", lap_vk_name_stage(stage->stage),
               name);
    else
        check_needs(stage);
    check_workgroup(&device->features.properties.limits, stage);
}
