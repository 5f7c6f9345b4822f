/* What rows ran: their work and pipelines, the shaders, and totals by kernel. */
#include "report/members.h"

/* The catalog has 0 and empty texts for what is not known. */
static void put_figure(lap_json *json, const char *key, uint32_t figure) {
    lap_json_whole(json, key, figure ? (int64_t)figure : -1);
}

static void put_words(lap_json *json, const char *key, const char *text) {
    lap_json_text(json, key, *text ? text : NULL);
}

static void put_workgroup_size(lap_json *json, const uint32_t *size) {
    if (size[0] == 0) {
        lap_json_text(json, "workgroup_size", NULL);
        return;
    }
    lap_json_open_list(json, "workgroup_size");
    for (size_t axis = 0; axis < 3; axis++)
        put_figure(json, NULL, size[axis]);
    lap_json_close_list(json);
}

static void put_attachment(lap_json *json, const lap_entry *attachment) {
    lap_json_open_object(json, NULL);
    put_words(json, "type", attachment->type);
    put_words(json, "format", attachment->name);
    put_figure(json, "width", attachment->size[0]);
    put_figure(json, "height", attachment->size[1]);
    put_figure(json, "layers", attachment->size[2]);
    put_figure(json, "samples", attachment->samples);
    lap_json_close_object(json);
}

static void put_work(lap_json *json, const lap_scope_work *work) {
    lap_json_open_object(json, "work");
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        lap_json_whole(json, lap_quantity_names[quantity], lap_median_amount(work, quantity));
    lap_json_flag(json, "varies", work->view.varies);
    put_workgroup_size(json, work->view.workgroup_size);
    lap_json_open_list(json, "attachments");
    for (size_t index = 0; index < work->attachment_count; index++)
        put_attachment(json, work->attachments[index]);
    lap_json_close_list(json);
    lap_json_close_object(json);
}

static void put_rates(lap_json *json, const lap_rates *rates) {
    lap_json_open_object(json, "rates");
    lap_json_real(json, "ns_per_invocation", rates->ns_per_invocation);
    lap_json_real(json, "ns_per_pixel", rates->ns_per_pixel);
    lap_json_real(json, "uncertainty", rates->uncertainty);
    lap_json_real(json, "bytes_per_second", rates->bytes_per_second);
    lap_json_real(json, "bandwidth_share", rates->bandwidth_share);
    lap_json_text(json, "withheld", rates->withheld ? rates->withheld->id : NULL);
    lap_json_text(json, "withheld_text", rates->withheld ? rates->withheld->text : NULL);
    lap_json_close_object(json);
}

static void put_stage(lap_json *json, const lap_entry *stage) {
    const lap_entry *shader = lap_shader_of(stage);
    lap_json_open_object(json, NULL);
    put_words(json, "type", stage->type);
    put_words(json, "entry_point", stage->name);
    put_words(json, "overrides", stage->code);
    lap_json_text(json, "shader", shader ? lap_spell_id(shader->id).text : NULL);
    put_figure(json, "registers", stage->registers);
    put_figure(json, "shared_bytes", stage->shared_bytes);
    put_figure(json, "code_bytes", stage->code_bytes);
    lap_json_close_object(json);
}

static void put_pipeline(lap_json *json, const lap_entry *pipeline) {
    lap_json_open_object(json, NULL);
    lap_json_text(json, "id", lap_spell_id(pipeline->id).text);
    lap_json_text(json, "name", lap_stem_of(pipeline->name).text);
    put_workgroup_size(json, pipeline->size);
    put_figure(json, "subgroup_size", pipeline->subgroup_size);
    lap_json_open_list(json, "stages");
    for (size_t index = 0; index < pipeline->part_count; index++)
        if (pipeline->parts[index]->kind == LAP_ENTRY_STAGE)
            put_stage(json, pipeline->parts[index]);
    lap_json_close_list(json);
    lap_json_close_object(json);
}

static void put_id(void *json, const lap_entry *shader) {
    lap_json_string(json, lap_spell_id(shader->id).text);
}

void lap_json_work(lap_json *json, const gpulap_scope_summary *scope) {
    const lap_scope_work *work = lap_work_of(scope);
    if (work) {
        put_work(json, work);
        put_rates(json, &work->rates);
    } else {
        lap_json_text(json, "work", NULL);
        lap_json_text(json, "rates", NULL);
    }
    lap_json_open_list(json, "pipelines");
    for (size_t index = 0; work && index < work->pipeline_count; index++)
        put_pipeline(json, work->pipelines[index]);
    lap_json_close_list(json);
    lap_json_flag(json, "pipelines_complete", work && !work->incomplete);
    lap_json_open_list(json, "shaders");
    if (work)
        lap_take_new_shaders(&(lap_entry_set){0}, work, put_id, json);
    lap_json_close_list(json);
    lap_json_text(json, "shader_name", lap_shader_name_of(scope));
}

/* All parts of a report have one catalog. */
static void take_shaders(const lap_report *report, void (*take)(void *, const lap_entry *),
                         void *user) {
    lap_entry_set taken = {0};
    for (size_t part = 0; part < report->part_count; part++) {
        const gpulap_summary *summary = report->parts[part].summary;
        for (size_t index = 0; index < summary->scope_count; index++)
            lap_take_new_shaders(&taken, lap_work_of(gpulap_summary_scope(summary, index)), take,
                                 user);
    }
}

static void note_source(void *found, const lap_entry *shader) {
    *(bool *)found |= *shader->code != '\0';
}

bool lap_report_holds_source(const lap_report *report) {
    bool found = false;
    if (!report->omits_source)
        take_shaders(report, note_source, &found);
    return found;
}

typedef struct shader_list {
    lap_json *json;
    bool omits_source;
} shader_list;

static void put_shader(void *user, const lap_entry *shader) {
    const shader_list *list = user;
    lap_json_open_object(list->json, NULL);
    lap_json_text(list->json, "id", lap_spell_id(shader->id).text);
    put_words(list->json, "name", shader->name);
    put_words(list->json, "language", shader->type);
    lap_json_text(list->json, "replaces",
                  shader->replaces ? lap_spell_id(shader->replaces).text : NULL);
    put_words(list->json, "source", list->omits_source ? "" : shader->code);
    lap_json_close_object(list->json);
}

void lap_json_shaders(lap_json *json, const lap_report *report) {
    lap_json_flag(json, "holds_source", lap_report_holds_source(report));
    lap_json_open_list(json, "shaders");
    take_shaders(report, put_shader, &(shader_list){json, report->omits_source});
    lap_json_close_list(json);
}

static void put_kernel(lap_json *json, const lap_kernel *kernel, size_t part, size_t first_scope) {
    lap_json_open_object(json, NULL);
    lap_json_text(json, "name", kernel->name.text);
    lap_json_whole(json, "part", (int64_t)part);
    lap_json_whole(json, "calls", (int64_t)kernel->calls);
    lap_json_real(json, "share", kernel->share);
    lap_json_real(json, "ns_per_frame", round(kernel->ns_per_frame));
    lap_json_flag(json, "estimate", kernel->estimate);
    lap_json_flag(json, "partial", kernel->partial);
    lap_json_open_list(json, "scopes");
    for (size_t use = 0; use < kernel->use_count; use++)
        lap_json_whole(json, NULL, (int64_t)(first_scope + kernel->uses[use].scope));
    lap_json_close_list(json);
    lap_json_close_object(json);
}

void lap_json_kernels(lap_json *json, const lap_report *report) {
    lap_json_open_list(json, "kernels");
    for (size_t part = 0, listed = 0; part < report->part_count; part++) {
        const lap_summary *summary = lap_whole_summary(report->parts[part].summary);
        for (size_t index = 0; index < summary->kernels.list.count; index++)
            put_kernel(json, &summary->kernels.list.items[index], part, listed);
        listed += summary->view.scope_count;
    }
    lap_json_close_list(json);
}
