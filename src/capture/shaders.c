/* Hooks for shader modules. */
#include "capture/shaders.h"

#include "base/hash.h"
#include "capture/books.h"
#include "capture/memory.h"
#include "capture/swaps.h"
#include "watch/wgsl.h"
#include "webgpu/answers.h"

#include <stdlib.h>
#include <string.h>

LAP_HOOK_ADD_REF(ShaderModule)

static const lap_entry *add_spirv(const char *name, const uint32_t *words, uint32_t count,
                                  uint64_t replaces) {
    size_t size = words ? count * sizeof *words : 0;
    char *hex = 2 * size <= LAP_MAX_CODE_BYTES ? calloc(2 * size + 1, 1) : NULL;
    for (size_t digit = 0; hex && digit < 2 * size; digit++)
        hex[digit] =
            "0123456789abcdef"[((const uint8_t *)words)[digit / 2] >> (digit % 2 ? 0 : 4) & 15];
    const lap_entry *added =
        lap_catalog_add(lap_shared_catalog(), &(lap_entry){.kind = LAP_ENTRY_SHADER,
                                                           .id = lap_hash_bytes(words, size),
                                                           .replaces = replaces,
                                                           .name = name,
                                                           .type = LAP_SPIRV_IN_HEX,
                                                           .code = hex});
    free(hex);
    return added;
}

static void read_source(lap_shader *shader, const char *name, const WGPUChainedStruct *link) {
    uint64_t replaces = shader->edit ? shader->edit->original : 0;
    if (link->sType == WGPUSType_ShaderSourceWGSL) {
        lap_label code = lap_label_of(((const WGPUShaderSourceWGSL *)link)->code);
        shader->entry =
            lap_catalog_add_edited_shader(lap_shared_catalog(), name, "wgsl", code, replaces);
        free(shader->wgsl);
        shader->wgsl = code.text ? strndup(code.text, code.length) : NULL;
    } else if (link->sType == WGPUSType_ShaderSourceSPIRV) {
        const WGPUShaderSourceSPIRV *spirv = (const WGPUShaderSourceSPIRV *)link;
        shader->entry = add_spirv(name, spirv->code, spirv->codeSize, replaces);
    }
#ifndef LAP_CURRENT_HEADER
    if ((int)link->sType == WGPUSType_ShaderSourceGLSL)
        shader->entry =
            lap_catalog_add_shader(lap_shared_catalog(), name, "glsl",
                                   lap_label_of(((const WGPUShaderSourceGLSL *)link)->code));
#endif
}

static void describe(lap_facts *facts, WGPUStringView label, const WGPUChainedStruct *chain) {
    facts->name = lap_guess_from(lap_label_of(label), LAP_RANK_SHADER);
    char name[2 * LAP_MAX_NAME_BYTES];
    lap_copy_string(name, sizeof name, label);
    for (const WGPUChainedStruct *link = chain; link; link = link->next)
        read_source(&facts->shader, name, link);
}

static void watch(WGPUShaderModule module, lap_device *device, WGPUStringView label,
                  const WGPUChainedStruct *chain, const lap_edit *edit) {
    lap_count_object(device, LAP_OBJECT_SHADER);
    lap_lock_alike();
    lap_facts *facts = lap_retain_object(module) ? NULL : lap_add_object(module, LAP_OWN(device));
    if (facts) {
        facts->shader.edit = edit;
        describe(facts, label, chain);
    }
    lap_unlock_alike();
}

WGPUShaderModule lap_on_DeviceCreateShaderModule(WGPUDevice device,
                                                 const WGPUShaderModuleDescriptor *descriptor) {
    WGPUShaderModuleDescriptor used = *descriptor;
    lap_edit_source source;
    const lap_edit *edits[2] = {lap_edit_for(lap_device_of(device), used.nextInChain, &source)};
    if (*edits)
        used.nextInChain = &source.chain;
    lap_hooked_call call = lap_begin_call(device, "createShaderModule", GPULAP_ACTIVITY_SHADER);
    lap_begin_edited_call(device, edits);
    WGPUShaderModule module =
        lap_real.DeviceCreateShaderModule(device, *edits ? &used : descriptor);
    lap_end_edited_call(device, edits, LAP_EDIT_REJECTED);
    lap_end_call(call);
    watch(module, lap_device_of(device), used.label, used.nextInChain, *edits);
    return module;
}

WGPUShaderModule
lap_on_DeviceCreateShaderModuleSpirV(WGPUDevice device,
                                     const WGPUShaderModuleDescriptorSpirV *descriptor) {
    WGPUShaderSourceSPIRV given = {.chain.sType = WGPUSType_ShaderSourceSPIRV,
                                   .codeSize = descriptor->sourceSize,
                                   .code = descriptor->source};
    lap_edit_source source = {.spirv = given};
    const lap_edit *edits[2] = {lap_edit_for(lap_device_of(device), &given.chain, &source)};
    WGPUShaderModuleDescriptorSpirV used = *descriptor;
    used.sourceSize = source.spirv.codeSize;
    used.source = source.spirv.code;
    lap_hooked_call call = lap_begin_call(device, "createShaderModule", GPULAP_ACTIVITY_SHADER);
    lap_begin_edited_call(device, edits);
    WGPUShaderModule module = lap_real.DeviceCreateShaderModuleSpirV(device, &used);
    lap_end_edited_call(device, edits, LAP_EDIT_REJECTED);
    lap_end_call(call);
    watch(module, lap_device_of(device), used.label, &source.chain, *edits);
    return module;
}

void lap_on_ShaderModuleRelease(WGPUShaderModule module) {
    lap_facts last;
    lap_lock_alike();
    if (lap_release_object(module, &last))
        free(last.shader.wgsl);
    lap_unlock_alike();
    lap_real.ShaderModuleRelease(module);
}

static int compare_keys(const void *first, const void *second) {
    lap_label a = lap_label_of(((const WGPUConstantEntry *)first)->key);
    lap_label b = lap_label_of(((const WGPUConstantEntry *)second)->key);
    size_t a_length = lap_label_length(a), b_length = lap_label_length(b);
    int order = a_length && b_length ? memcmp(a.text, b.text, LAP_MIN(a_length, b_length)) : 0;
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

/* With the fewest digits that give it back, and a point whatever the program's locale. */
static void spell_number(FILE *to, double value) {
    char text[32];
    for (int digits = 15; digits <= 17; digits++)
        if (snprintf(text, sizeof text, "%.*g", digits, value) > 0 && strtod(text, NULL) == value)
            break;
    for (const char *at = text; *at; at++)
        fputc(*at == ',' ? '.' : *at, to);
}

/* As "a=1, b=2", in the order of their keys. NULL when out of memory. */
static char *spell_overrides(lap_given_stage given) {
    size_t count = given.constants ? given.constant_count : 0, length;
    char *text = NULL;
    WGPUConstantEntry *sorted = calloc(count + 1, sizeof *sorted);
    FILE *to = sorted ? open_memstream(&text, &length) : NULL;
    if (to && count > 0)
        qsort(memcpy(sorted, given.constants, count * sizeof *sorted), count, sizeof *sorted,
              compare_keys);
    for (size_t index = 0; to && index < count; index++) {
        lap_label key = lap_label_of(sorted[index].key);
        fprintf(to, "%s%.*s=", index ? ", " : "", (int)lap_label_length(key),
                key.text ? key.text : "");
        spell_number(to, sorted[index].value);
    }
    if (to)
        fclose(to);
    free(sorted);
    return text;
}

lap_stage_facts lap_read_stage(lap_given_stage given) {
    const lap_facts *found = lap_find_object(given.module), unknown = {0};
    const lap_facts *module = found ? found : &unknown;
    lap_label code = {module->shader.wgsl, SIZE_MAX}, entry_point = lap_label_of(given.entry_point);
    bool named = lap_label_length(entry_point) > 0;
    if (!named)
        entry_point = lap_wgsl_entry_point(code, given.type);
    lap_stage_facts stage = {.shader = module->name, .edit = module->shader.edit};
    if (named || strcmp(given.type, "vertex") != 0)
        stage.entry_point = lap_guess_for_entry_point(entry_point);
    char *overrides = spell_overrides(given), name[LAP_MAX_NAME_BYTES + 1];
    if (!overrides)
        return stage;
    lap_fit_name(name, sizeof name, entry_point.text, lap_label_length(entry_point));
    stage.entry =
        lap_catalog_add(lap_shared_catalog(), &(lap_entry){.kind = LAP_ENTRY_STAGE,
                                                           .name = name,
                                                           .type = given.type,
                                                           .code = overrides,
                                                           .part_count = 1,
                                                           .parts = &module->shader.entry});
    if (strcmp(given.type, "compute") == 0)
        lap_wgsl_workgroup_size(code, entry_point, (lap_label){overrides, SIZE_MAX},
                                stage.workgroup_size);
    free(overrides);
    return stage;
}
