#include "cli/summary.h"

#include "console/complaints.h"
#include "console/json.h"
#include "console/terminal.h"
#include "reader/reader.h"
#include "report/builder.h"
#include "tables/tables.h"

#include <errno.h>
#include <string.h>

bool lap_print_table(FILE *file, const lap_report *report) {
    lap_output output = LAP_OUTPUT_TO(file);
    lap_put_table(&output, report);
    lap_output_flush(&output);
    return true;
}

bool lap_print_json(FILE *file, const lap_report *report) {
    lap_json *json = lap_json_begin(file);
    lap_json_report(json, report);
    lap_json_end(json);
    return true;
}

/* The rows so far go first, in case both streams are one. */
static void print_note(lap_output *output, const char *message) {
    lap_output_flush(output);
    fflush(output->file);
    lap_complain(0, "%s", message);
}

bool lap_print_csv(FILE *file, const lap_report *report) {
    lap_output output = LAP_OUTPUT_TO(file);
    lap_put_csv(&output, report, print_note);
    lap_output_flush(&output);
    return true;
}

typedef struct summarising {
    lap_report_builder *builder;
    gpulap_error error; /* Filling it in ends the reading. */
} summarising;

static void take_frame(void *user, size_t part, const lap_frame *frame) {
    summarising *state = user;
    if (!lap_add_report_frame(state->builder, part, frame))
        lap_fail(&state->error, GPULAP_ERROR_MEMORY, "out of memory");
}

static bool print_parts(lap_report_builder *builder, const lap_recording *recording,
                        lap_report_printer print, FILE *output) {
    for (size_t index = 0; index < recording->parts.count; index++) {
        const lap_part *part = &recording->parts.items[index];
        if (!lap_end_report_part(builder, index, part->program, &part->info, part->complete))
            return false;
    }
    lap_report report = lap_built_report(builder);
    return print(output, &report);
}

static bool report_on(const char *path, bool with_frames, lap_report_printer print, FILE *output) {
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file)
        return lap_complain(false, "cannot read %s: %s", path, strerror(errno));
    summarising state = {.builder = lap_report_builder_create(with_frames, 0)};
    lap_recording *recording = NULL;
    if (state.builder)
        recording = (with_frames ? lap_read_timeline : lap_read_recording)(file, take_frame, &state,
                                                                           &state.error);
    fclose(file);
    bool printed = recording && print_parts(state.builder, recording, print, output);
    if (!printed)
        lap_complain(false, "cannot read %s: %s", piped ? "standard input" : path,
                     recording || !state.builder ? "out of memory" : state.error.message);
    lap_report_builder_destroy(state.builder);
    lap_recording_free(recording);
    return printed;
}

bool lap_report_on(const char *path, lap_report_printer print, FILE *output) {
    return report_on(path, false, print, output);
}

bool lap_report_with_frames(const char *path, lap_report_printer print, FILE *output) {
    return report_on(path, true, print, output);
}
