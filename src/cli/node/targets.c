#include "cli/node/targets.h"

#include "base/json.h"
#include "cli/node/host.h"
#include "cli/pages.h"
#include "console/complaints.h"

#include <stdlib.h>
#include <string.h>

static struct {
    const char *script, *browser;
    const char *flags[256];
    size_t flag_count;
    bool headed;
} given;

static bool has_page;

static const char *take_frame_rule(lap_settings *settings, const char *value) {
    settings->frame_on = lap_boundary_named(value);
    return settings->frame_on >= LAP_BY_WAIT && settings->frame_on <= LAP_BY_TICK
               ? NULL
               : "--frame-on needs tick, wait, readback or submit";
}

bool lap_take_page_option(lap_record_options *recording, int option, const char *value,
                          const char **need) {
    switch (option) {
    case LAP_OPTION_FRAME_ON:
        *need = take_frame_rule(&recording->settings, value);
        return true;
    case LAP_OPTION_API:
        *need = strcmp(value, "webgpu") == 0 ? NULL : "in JavaScript, --api needs webgpu";
        return true;
    case LAP_OPTION_DROP_IN:
        *need = "--drop-in is for the native gpulap; JavaScript needs no library";
        return true;
    case LAP_OPTION_SCRIPT:
        given.script = value;
        if (lap_facts_of_path(value).type != LAP_FILE_REGULAR)
            *need = "--script needs a file that exists";
        return true;
    case LAP_OPTION_HEADED:
        given.headed = true;
        return true;
    case LAP_OPTION_BROWSER:
        given.browser = value;
        return true;
    case LAP_OPTION_BROWSER_ARG:
        if (given.flag_count == LAP_COUNT(given.flags))
            *need = "--browser-arg takes 256 flags at most";
        else
            given.flags[given.flag_count++] = value;
        return true;
    default:
        return false;
    }
}

/* One document at a time, in memory. */
static struct {
    lap_json json;
    char *text;
    size_t size;
} document;

static lap_json *begin_document(void) {
    free(document.text);
    document.text = NULL;
    document.json = (lap_json){.output.file = open_memstream(&document.text, &document.size)};
    if (!document.json.output.file)
        return NULL;
    lap_json_open_document(&document.json);
    return &document.json;
}

static const char *end_document(void) {
    lap_json_end(&document.json);
    return fclose(document.json.output.file) == 0 ? document.text : NULL;
}

/* JavaScript counts frames in 32 bits, which no run outlasts. Zero is left out. */
static void put_count(lap_json *json, const char *key, uint64_t count) {
    if (count)
        lap_json_whole(json, key, (int64_t)LAP_MIN(count, UINT32_MAX));
}

static void put_edits(lap_json *json, const lap_edit_set *set) {
    lap_json_open_list(json, "edits");
    for (size_t index = 0; set && index < set->edits.count; index++) {
        const lap_edit *edit = &set->edits.items[index];
        lap_json_open_object(json, NULL);
        lap_json_text(json, "original", lap_spell_id(edit->original).text);
        lap_json_text(json, "originalCode", set->folder->edited.items[index].original.bytes);
        lap_json_text(json, "code", edit->is_spirv ? "" : edit->code);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
}

static void put_check(lap_json *json, const lap_window *window) {
    lap_json_open_object(json, "check");
    put_count(json, "skip", window->skip);
    put_count(json, "frames", window->frames);
    lap_json_real(json, "durationMs", (double)window->duration_ns / GPULAP_MILLISECOND);
    lap_json_close_object(json);
}

/* A Target of web/gpulap/cli/request.ts, or NULL when out of memory. */
static const char *describe(lap_run_target target) {
    static const char *const kinds[] = {[LAP_NO_PAGE] = "script",
                                        [LAP_PAGE_AT_URL] = "url",
                                        [LAP_PAGE_IN_FOLDER] = "folder",
                                        [LAP_PAGE_IN_FILE] = "file"};
    lap_page_name page = target.line ? lap_read_page_name(target.name) : (lap_page_name){0};
    lap_json *json = begin_document();
    if (!json)
        return NULL;
    has_page |= page.kind != LAP_NO_PAGE;
    lap_json_text(json, "kind", kinds[page.kind]);
    lap_json_text(json, "name", target.name);
    lap_json_text(json, "query", page.path_length ? target.name + page.path_length : "");
    lap_json_text(json, "line", target.line);
    lap_json_open_list(json, "words");
    for (char *const *word = target.words; word && *word; word++)
        lap_json_string(json, *word);
    lap_json_close_list(json);
    put_edits(json, target.edits);
    if (target.check)
        put_check(json, target.check);
    return end_document();
}

static void put_profiler_options(lap_json *json, const lap_settings *settings) {
    lap_json_open_object(json, "options");
    if (settings->keep_detail)
        lap_json_text(json, "detail", gpulap_detail_name(settings->detail));
    if (settings->frame_on != LAP_BY_CALL)
        lap_json_text(json, "frameOn", lap_boundary_name(settings->frame_on));
    if (settings->overhead > 0)
        lap_json_real(json, "overhead", settings->overhead);
    put_count(json, "every", settings->every);
    put_count(json, "skip", settings->window.skip);
    put_count(json, "frames", settings->window.frames);
    lap_json_close_object(json);
}

/* A bench applies them as it reads. */
static void put_renames(lap_json *json, const lap_record_options *options) {
    lap_json_open_list(json, "renames");
    for (lap_rename rule = {0};
         !options->for_bench && lap_next_rename(&options->settings.renames, &rule);)
        lap_json_string(json, lap_spell_rename(rule).text);
    lap_json_close_list(json);
}

/* The Settings of the same file. */
static const char *describe_settings(const lap_record_options *options, bool shows_output,
                                     const char *page) {
    lap_json *json = begin_document();
    if (!json)
        return NULL;
    put_profiler_options(json, &options->settings);
    lap_json_real(json, "durationMs",
                  (double)options->settings.window.duration_ns / GPULAP_MILLISECOND);
    lap_json_flag(json, "forBench", options->for_bench);
    lap_json_flag(json, "showsOutput", shows_output);
    lap_json_flag(json, "omitsSource", options->omits_source);
    lap_json_flag(json, "hasPage", has_page);
    lap_json_flag(json, "headed", given.headed);
    lap_json_text(json, "script", given.script);
    lap_json_text(json, "browser", given.browser);
    put_renames(json, options);
    lap_json_open_list(json, "outputs");
    if (page) {
        lap_json_string(json, options->output);
        lap_json_string(json, page);
    }
    lap_json_close_list(json);
    lap_json_open_list(json, "browserArgs");
    for (size_t index = 0; index < given.flag_count; index++)
        lap_json_string(json, given.flags[index]);
    lap_json_close_list(json);
    return end_document();
}

/* Returns 0, or `status` if the host gave a failure. */
static int ask(char *(*host)(const char *), const char *request, int status) {
    if (!request)
        return lap_complain(EXIT_FAILURE, "out of memory");
    char *failure = host(request);
    status = failure ? lap_complain(status, "%s", failure) : 0;
    free(failure);
    return status;
}

int lap_check_target(lap_run_target target) {
    return ask(lap_host_check_target, describe(target), LAP_EXIT_USAGE);
}

int lap_check_page_options(void) {
    return has_page || !(given.script || given.headed)
               ? 0
               : lap_complain(LAP_EXIT_USAGE, "%s is for a page, not a script's command",
                              given.script ? "--script" : "--headed");
}

bool lap_open_runs(const lap_record_options *options, bool shows_output, const char *page) {
    return ask(lap_host_open_runs, describe_settings(options, shows_output, page), EXIT_FAILURE) ==
           0;
}

bool lap_start_run(lap_run_target target) {
    const char *request = describe(target);
    if (!request)
        return lap_complain(false, "out of memory");
    lap_host_start_run(request);
    return true;
}

void lap_follow_edits(lap_edit_check *check, bool ended) {
    for (char *report; (report = lap_host_take_edit_report()); free(report))
        lap_hear_edit_report(check, report);
    if (!ended && lap_edit_failed(check))
        lap_host_stop_run();
    if (ended)
        lap_end_edit_check(check);
}

bool lap_is_edit_to_blame(const lap_edit_check *check) {
    return lap_edit_failed(check) && !(check->unmatched && lap_host_run_status() != 0);
}

void lap_tell_notices(void) {
    for (char *notice; (notice = lap_host_take_notice()); free(notice))
        lap_complain(0, "%s", notice);
}
