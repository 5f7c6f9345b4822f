#include "cli/shaders/file_names.h"

#include "cli/shaders/files.h"
#include "timeline/name_parts.h"
#include "watch/guess.h"

#include <string.h>
#include <strings.h>

enum {
    MAX_STEM_BYTES = 64
};

/* Of a label that is a path, such as "shaders/blur.wgsl", only "blur" is kept. */
static lap_name_text stem_of(const char *label) {
    const char *end = lap_shader_ending_of(label), *start = label;
    for (const char *at = label; end && at < end; at++)
        start = *at == '/' || *at == '\\' ? at + 1 : start;
    end = end ? end : label + strlen(label);
    lap_name_text stem = {""};
    size_t used = 0;
    bool after_gap = false;
    for (const unsigned char *at = (const unsigned char *)start; at < (const unsigned char *)end;
         at++) {
        bool kept = (*at >= '0' && *at <= '9') || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') ||
                    *at == '_';
        if (kept && used >= MAX_STEM_BYTES)
            break;
        if (kept && after_gap && used > 0)
            stem.text[used++] = '-';
        if (kept)
            stem.text[used++] = (char)*at;
        after_gap = !kept;
    }
    return stem;
}

/* The shader's own label, or else its pipeline's name. If that is only an entry point such as
 * "main", the pass's name says more. */
static lap_name_text choose_stem(const lap_shader_cost *cost) {
    static const char prefix[] = "renderPipeline_"; /* As three.js begins each. */
    lap_name_text pipeline =
        lap_split_row_name(cost->pipeline->name, GPULAP_KIND_COMPUTE).unnumbered;
    lap_name_text row = lap_stem_of(cost->row);
    size_t skipped = strncmp(pipeline.text, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    lap_rank rank = lap_guess_for_entry_point((lap_label){pipeline.text, SIZE_MAX}).rank;
    bool row_says_more = rank == LAP_RANK_COMMON_ENTRY_POINT &&
                         strncmp(row.text, LAP_SEVERAL, strlen(LAP_SEVERAL)) != 0;
    const char *const labels[] = {lap_shader_name_in_stage(cost->stage),
                                  row_says_more ? "" : pipeline.text + skipped, row.text};
    for (size_t index = 0; index < LAP_COUNT(labels); index++)
        if (*stem_of(labels[index]).text)
            return stem_of(labels[index]);
    return (lap_name_text){"shader"};
}

static bool is_taken(const lap_manifest *manifest, const char *name) {
    size_t length = strlen(name);
    for (size_t index = 0; index < manifest->shaders.count; index++) {
        const char *file = manifest->shaders.items[index].file;
        if (strncasecmp(file, name, length) == 0 && lap_shared_name_length(file) == length)
            return true;
    }
    return false;
}

/* Windows takes these for devices, whatever follows them. */
static bool is_reserved(const char *stem) {
    static const char *const names[] = {"con", "prn", "aux", "nul"};
    for (size_t index = 0; index < LAP_COUNT(names); index++)
        if (strcasecmp(stem, names[index]) == 0)
            return true;
    return strlen(stem) == 4 && strchr("0123456789", stem[3]) &&
           (strncasecmp(stem, "com", 3) == 0 || strncasecmp(stem, "lpt", 3) == 0);
}

void lap_name_shader_file(lap_listed_shader *listed, const lap_shader_cost *cost,
                          const char *ending, const lap_manifest *taken,
                          const lap_manifest *also_taken) {
    lap_name_text stem = choose_stem(cost), stage = stem_of(cost->stage->type);
    bool says_stage = cost->one_stage && *stage.text && strcmp(stage.text, "compute") != 0;
    if (lap_ending_names_stage(ending)) {
        snprintf(stage.text, sizeof stage.text, "%s", ending + 1);
        says_stage = true;
        ending = "";
    }
    char name[sizeof listed->file - 16];
    for (unsigned number = is_reserved(stem.text) ? 2 : 0;; number += number ? 1 : 2) {
        snprintf(name, sizeof name, "%.66s%s%.0u%s%.24s", stem.text, number ? "-" : "", number,
                 says_stage ? "." : "", says_stage ? stage.text : "");
        if (!is_taken(taken, name) && !is_taken(also_taken, name))
            break;
    }
    snprintf(listed->file, sizeof listed->file, "%s%.15s", name, ending);
}
