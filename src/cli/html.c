#include "cli/html.h"

#include "cli/outputs.h"
#include "cli/packer.h"
#include "cli/summary.h"
#include "cli/system.h"
#include "console/complaints.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The page on each side of its data, from web/panels/build.js. */
extern const char lap_page_head[], lap_page_tail[];

bool lap_print_page_around(FILE *file, void (*put_members)(lap_json *json, void *user),
                           void *user) {
    lap_packer *packer = lap_begin_packing(file);
    if (!packer)
        return lap_complain(false, "out of memory");
    lap_json json = {.output = {.write = lap_pack, .user = packer}};
    fputs(lap_page_head, file);
    lap_json_open_document(&json);
    put_members(&json, user);
    lap_json_end(&json);
    lap_end_packing(packer);
    fputs(lap_page_tail, file);
    return true;
}

static void put_panels(lap_json *json, void *report) {
    lap_json_panels(json, report);
}

static bool print_page(FILE *file, const lap_report *report, const lap_report_request *request) {
    if (!lap_print_page_around(file, put_panels, (void *)report))
        return false;
    if (lap_report_holds_source(report))
        lap_complain(0, "%s shader source; --no-source leaves it out",
                     request->is_new ? "the recording and its report hold" : "the page holds");
    return true;
}

static bool would_replace_recording(const char *recording, const char *path) {
    const char *ending = strrchr(path, '.');
    lap_file_facts input =
        strcmp(recording, "-") == 0 ? lap_facts_of_file(stdin) : lap_facts_of_path(recording);
    return (ending && strcmp(ending, ".json") == 0) ||
           (input.type == LAP_FILE_REGULAR && lap_is_one_file(input, lap_facts_of_path(path)));
}

static bool print_page_of(FILE *file, const void *request) {
    return lap_report_on(request, print_page, file);
}

bool lap_write_page(lap_report_request request, const char *path, bool then_open) {
    char temporary[PATH_MAX];
    request.with_frames = true;
    if (path && strcmp(path, "-") == 0)
        return print_page_of(stdout, &request);
    if (path && would_replace_recording(request.path, path))
        return lap_complain(false, "--html names the page to write, and %s looks like a recording",
                            path);
    if (!path && !lap_make_temporary_page(temporary))
        return false;
    const char *written =
        lap_write_output(path ? path : temporary, LAP_PAGE_FILE, print_page_of, &request);
    if (!written && !path)
        remove(temporary);
    return written && (!then_open || lap_show_page(written));
}
