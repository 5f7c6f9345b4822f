#include "cli/summary.h"

#include "cli/renames.h"
#include "console/complaints.h"
#include "console/json.h"
#include "console/terminal.h"
#include "measured/bandwidth.h"
#include "reader/reader.h"
#include "report/builder.h"
#include "tables/tables.h"

#include <errno.h>
#include <string.h>

bool lap_print_table(FILE *file, const lap_report *report, const lap_report_request *request) {
    (void)request;
    lap_output output = LAP_OUTPUT_TO(file);
    lap_put_table(&output, report);
    lap_output_flush(&output);
    return true;
}

bool lap_print_row(FILE *file, const lap_report *report, const lap_report_request *request) {
    lap_output output = LAP_OUTPUT_TO(file);
    bool found = lap_put_row_in_full(&output, report, request->row);
    lap_output_flush(&output);
    return found ||
           lap_complain(false, "no row has '%s' in its name; --all lists them", request->row);
}

bool lap_print_json(FILE *file, const lap_report *report, const lap_report_request *request) {
    (void)request;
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

bool lap_print_csv(FILE *file, const lap_report *report, const lap_report_request *request) {
    (void)request;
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

/* A figure that the recording holds was measured on its own machine, and comes first. */
static gpulap_info with_bandwidth(gpulap_info info) {
    if (info.copy_bandwidth == 0) {
        lap_bandwidth known = lap_recall_bandwidth(info.device);
        info.copy_bandwidth = known.bytes_per_second;
        info.cache_bytes = known.cache_bytes;
    }
    return info;
}

static bool end_parts(lap_report_builder *builder, const lap_recording *recording) {
    for (size_t index = 0; index < recording->parts.count; index++) {
        const lap_part *part = &recording->parts.items[index];
        gpulap_info info = with_bandwidth(part->info);
        if (!lap_end_report_part(builder, index, part->program, &info, part->complete))
            return false;
    }
    return true;
}

bool lap_report_on(const lap_report_request *request, lap_report_printer *print, FILE *output) {
    const char *path = request->path;
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file)
        return lap_complain(false, "cannot read %s: %s", path, strerror(errno));
    summarising state = {.builder = lap_report_builder_create(request->with_frames, 0)};
    lap_recording *recording = NULL;
    if (state.builder)
        recording = lap_read_renamed(file, request->with_frames, &lap_reading_renames, take_frame,
                                     &state, &state.error);
    fclose(file);
    bool printed = false;
    if (recording && end_parts(state.builder, recording)) {
        lap_report report = lap_built_report(state.builder);
        report.omits_source = request->omits_source;
        report.lists_all = request->lists_all;
        printed = print(output, &report, request);
    } else {
        lap_complain(false, "cannot read %s: %s", piped ? "standard input" : path,
                     recording || !state.builder ? "out of memory" : state.error.message);
    }
    lap_report_builder_destroy(state.builder);
    lap_recording_free(recording);
    return printed;
}
