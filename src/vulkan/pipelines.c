#include "vulkan/pipelines.h"

#include "vulkan/census.h"
#include "vulkan/executables.h"
#include "vulkan/internal_shaders.h"
#include "vulkan/naming_state.h"

#include <stdlib.h>

static void release_pipeline(lap_vk_device *device, void *object) {
    lap_vk_free_shaders(device, &((lap_vk_built *)object)->recipe.shaders);
    free(object);
}

void lap_vk_keep_pipeline(lap_vk_device *device, uint64_t id, lap_vk_recipe *recipe,
                          gpulap_cpu_scope build) {
    lap_vk_built *added = id ? malloc(sizeof *added) : NULL;
    if (!added)
        return;
    *added = (lap_vk_built){.object.release = release_pipeline, .recipe = *recipe, .build = build};
    const lap_vk_shader *first = recipe->shaders.first;
    if (first && first->stage == VK_SHADER_STAGE_COMPUTE_BIT && first->workgroup_size[0] &&
        first->workgroup_size[1] && first->workgroup_size[2])
        memcpy(added->shape.size, first->workgroup_size, sizeof first->workgroup_size);
    recipe->shaders.first = NULL;
    lap_vk_keep_object(device, LAP_VK_PIPELINE, id, added);
    lap_vk_count_objects(device, VK_SUCCESS, LAP_OBJECT_PIPELINE,
                         !lap_vk_is_internal(recipe->shaders.identity.entry_point.text));
}

void lap_vk_add_library(lap_vk_device *device, lap_vk_recipe *recipe, uint64_t id) {
    lap_lock(&device->objects.mutex);
    const lap_vk_built *found = lap_vk_find_object(device, LAP_VK_PIPELINE, id);
    if (found) {
        lap_vk_add_shaders(&recipe->shaders, &found->recipe.shaders);
        recipe->assembly = lap_vk_complete_assembly(recipe->assembly, found->recipe.assembly);
    }
    recipe->shaders.incomplete |= !found;
    lap_unlock(&device->objects.mutex);
}

/* The mark of an engine's own shader ranks as a label does, and so stays in place of one. */
static lap_vk_pipeline describe(const lap_vk_identity *identity, lap_guess label) {
    lap_guess own = lap_guess_for_pipeline((lap_label){0}, identity->entry_point, identity->shader);
    return (lap_vk_pipeline){.guess = lap_better_guess(own, label),
                             .tag = lap_make_shader_tag(identity->code, identity->constants)};
}

const char *lap_vk_name_build(lap_vk_device *device, const char *call,
                              const lap_vk_identity *identity, lap_guess label) {
    lap_vk_pipeline built = describe(identity, label);
    int length = (int)strcspn(call, " ");
    lap_name_text name;
    snprintf(name.text, sizeof name.text, "%.*s %s", length, call, built.guess.text);
    /* A game's many thousands of builds must leave names for its rows. */
    if (device->naming->sparing_names)
        return lap_intern(&device->frames.names, call, (size_t)length);
    const char *interned =
        lap_intern(&device->frames.names, lap_join_shader_tag(name.text, built.tag).text, SIZE_MAX);
    if (lap_name_number(interned) > LAP_MAX_NAMES / 4)
        device->naming->sparing_names = true;
    return interned;
}

void lap_vk_label_pipeline(lap_vk_device *device, uint64_t id, lap_guess label) {
    gpulap_cpu_scope build = {0};
    const char *name = NULL;
    lap_lock(&device->objects.mutex);
    lap_vk_built *found = lap_vk_find_object(device, LAP_VK_PIPELINE, id);
    if (found) {
        found->label = label;
        found->row = NULL;
        build = found->build;
        found->build.name = NULL;
        if (build.name)
            name = lap_vk_name_build(device, build.name, &found->recipe.shaders.identity, label);
    }
    lap_unlock(&device->objects.mutex);
    if (name)
        lap_rename_cpu_scope(&device->frames, build, name);
}

static bool take_label_of_module(void *pipeline, void *module) {
    lap_vk_built *each = pipeline;
    const lap_vk_module *labelled = module;
    lap_vk_identity *identity = &each->recipe.shaders.identity;
    if (identity->module_number == labelled->number) {
        identity->shader = lap_better_guess(labelled->label, identity->shader);
        each->row = NULL;
    }
    return false;
}

void lap_vk_label_shader(lap_vk_device *device, uint64_t module, lap_guess label) {
    lap_lock(&device->objects.mutex);
    lap_vk_module *found = lap_vk_find_object(device, LAP_VK_MODULE, module);
    if (found)
        found->label = label;
    if (found && found->used)
        lap_vk_visit_objects(device, LAP_VK_PIPELINE, take_label_of_module, found);
    lap_unlock(&device->objects.mutex);
}

/* This and the next two need the lock. */
static const lap_vk_pipeline *row_for(lap_vk_device *device, const lap_vk_built *of) {
    lap_vk_naming *naming = device->naming;
    lap_vk_pipeline described = describe(&of->recipe.shaders.identity, of->label);
    described.internal = lap_vk_is_internal(described.guess.text);
    described.name =
        lap_intern(&device->frames.names,
                   lap_join_shader_tag(described.guess.text, described.tag).text, SIZE_MAX);
    lap_vk_pipeline **row = &naming->rows[lap_name_number(described.name)];
    if (!*row && (*row = malloc(sizeof **row))) {
        **row = described;
        naming->nameless_rows += described.guess.rank == LAP_RANK_COMMON_ENTRY_POINT;
    }
    return *row ? *row : &naming->unknown;
}

static const lap_entry *catalog_stage(lap_vk_device *device, const lap_vk_shader *shader,
                                      lap_vk_executable made) {
    const lap_vk_module *module = shader->module;
    lap_guess label = shader->label;
    const lap_vk_module *named = shader->original ? shader->original : module;
    if (named)
        label = lap_better_guess(label, lap_better_guess(named->label, named->file));
    const lap_entry *code =
        lap_vk_catalog_module(device, module,
                              (lap_entry){.kind = LAP_ENTRY_SHADER,
                                          .id = shader->id,
                                          .replaces = shader->edit ? shader->edit->original : 0,
                                          .name = label.text});
    return lap_catalog_add(&device->frames.catalog,
                           &(lap_entry){.kind = LAP_ENTRY_STAGE,
                                        .name = shader->name,
                                        .type = lap_vk_name_stage(shader->stage),
                                        .code = shader->overrides,
                                        .registers = made.registers,
                                        .shared_bytes = made.shared_bytes,
                                        .code_bytes = made.code_bytes,
                                        .part_count = 1,
                                        .parts = &code});
}

static const lap_entry *setup_for(lap_vk_device *device, const lap_vk_built *of,
                                  const lap_vk_executables *executables) {
    const lap_entry *stages[LAP_MAX_ENTRY_PARTS];
    lap_guess name = describe(&of->recipe.shaders.identity, of->label).guess;
    lap_entry pipeline = of->shape;
    pipeline.kind = LAP_ENTRY_PIPELINE;
    pipeline.name = name.text;
    pipeline.parts = stages;
    for (const lap_vk_shader *each = of->recipe.shaders.first;
         each && pipeline.part_count < LAP_COUNT(stages); each = each->next) {
        lap_vk_executable made = lap_vk_executable_for(executables, each->stage);
        stages[pipeline.part_count++] = catalog_stage(device, each, made);
        pipeline.subgroup_size = made.subgroup_size    ? made.subgroup_size
                                 : each->subgroup_size ? each->subgroup_size
                                                       : device->features.only_subgroup_size;
    }
    lap_open_setup alone = {0};
    lap_add_to_setup(&alone, lap_catalog_add(&device->frames.catalog, &pipeline));
    return lap_close_setup(&device->frames.catalog, &alone);
}

static void prepare(lap_vk_device *device, lap_vk_built *built, uint64_t id) {
    lap_vk_executables executables = {0};
    if (built->recipe.has_executables)
        executables = lap_vk_executables_of(device, id, built->recipe.has_statistics);
    lap_lock(&device->objects.mutex);
    const lap_vk_pipeline *row = row_for(device, built);
    built->setup = row->internal ? NULL : setup_for(device, built, &executables);
    built->row = row;
    bool lacks_names = device->naming->nameless_rows > 1;
    lap_unlock(&device->objects.mutex);
    if (lacks_names)
        lap_vk_advise_on_names(device);
}

lap_vk_used lap_vk_use_pipeline(lap_vk_device *device, uint64_t id) {
    lap_vk_built *found = lap_vk_find_object(device, LAP_VK_PIPELINE, id);
    const lap_vk_pipeline *row = &device->naming->unknown;
    while (found && !(row = found->row))
        prepare(device, found, id);
    return (lap_vk_used){found, row};
}
