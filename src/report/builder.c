#include "report/builder.h"

#include "recording/format.h"
#include "report/history.h"

#include <stdlib.h>

struct lap_report_builder {
    bool keeps_frames;
    uint32_t window;
    lap_inspector *inspectors[LAP_MAX_PARTS];
    lap_part_report parts[LAP_MAX_PARTS];
    size_t ended_parts;
};

static const gpulap_allocator heap = {0};

lap_report_builder *lap_report_builder_create(bool keeps_frames, uint32_t window) {
    lap_report_builder *builder = calloc(1, sizeof *builder);
    if (builder) {
        builder->keeps_frames = keeps_frames;
        builder->window = window;
    }
    return builder;
}

void lap_report_builder_destroy(lap_report_builder *builder) {
    for (size_t part = 0; builder && part < LAP_MAX_PARTS; part++) {
        if (builder->parts[part].history)
            lap_history_free(builder->parts[part].history);
        free(builder->parts[part].history);
        lap_inspector_destroy(builder->inspectors[part]);
    }
    free(builder);
}

static bool open_part(lap_report_builder *builder, size_t part) {
    lap_history **history = &builder->parts[part].history;
    if (builder->keeps_frames && !*history) {
        *history = calloc(1, sizeof **history);
        if (!*history)
            return false;
        (*history)->sampling = (lap_sampling){.allocator = &heap, .window = builder->window};
        (*history)->for_pause = builder->window > 0;
    }
    if (!builder->inspectors[part])
        builder->inspectors[part] = lap_inspector_create(builder->window, &heap);
    return builder->inspectors[part] != NULL;
}

static bool lost_nothing(const lap_report_builder *builder, size_t part) {
    const lap_history *history = builder->parts[part].history;
    return !builder->inspectors[part]->sampling.out_of_memory &&
           !(history && history->sampling.out_of_memory);
}

bool lap_add_report_frame(lap_report_builder *builder, size_t part, const lap_frame *frame) {
    if (!open_part(builder, part))
        return false;
    lap_inspector_add(builder->inspectors[part], frame);
    if (builder->keeps_frames)
        lap_history_add(builder->parts[part].history, builder->inspectors[part], frame);
    return lost_nothing(builder, part);
}

bool lap_end_report_part(lap_report_builder *builder, size_t part, const char *program,
                         const gpulap_info *info, bool complete) {
    if (!open_part(builder, part))
        return false;
    lap_part_report *report = &builder->parts[part];
    report->program = program;
    report->complete = complete;
    builder->inspectors[part]->truncated = !complete;
    report->summary = lap_inspector_summary(builder->inspectors[part], info);
    builder->ended_parts = LAP_MAX(builder->ended_parts, part + 1);
    lap_history *history = report->history;
    return report->summary && lost_nothing(builder, part) &&
           (!history ||
            lap_settle_pass_courses(&history->passes, &history->sampling, report->summary));
}

lap_report lap_built_report(const lap_report_builder *builder) {
    return (lap_report){.parts = builder->parts, .part_count = builder->ended_parts};
}
