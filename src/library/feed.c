#include "library/feed.h"

#include "library/profiler.h"
#include "recording/format.h"
#include "report/history.h"
#include "report/report.h"

#include <errno.h>
#include <gpulap/panels.h>

struct lap_feed {
    const gpulap_allocator *allocator;
    bool live; /* Its data has been asked for. */
    lap_history recent, run;
    lap_summary summary;
    lap_inspector *run_inspector; /* NULL until the run is kept. */
    gpulap_info before_run;
    lap_graph_runs runs;
    LAP_ARRAY(char) text;
    lap_json json;
};

/* As if from a recording, where graphs have no observers and register themselves. */
static void add_to_run(lap_feed *feed, const lap_frame *frame) {
    lap_frame recorded = *frame;
    if (!LAP_RESERVE(feed->allocator, feed->runs, frame->runs.count)) {
        feed->run.sampling.out_of_memory = true;
        return;
    }
    recorded.runs.items = feed->runs.items;
    for (size_t index = 0; index < frame->runs.count; index++) {
        recorded.runs.items[index] = frame->runs.items[index];
        recorded.runs.items[index].observer = recorded.runs.items[index].number = 0;
    }
    lap_inspector_add(feed->run_inspector, &recorded);
    lap_history_add(&feed->run, feed->run_inspector, frame);
}

void lap_feed_add(lap_feed *feed, const lap_inspector *inspector, const lap_frame *frame) {
    if (feed && feed->live)
        lap_history_add(&feed->recent, inspector, frame);
    if (feed && feed->run_inspector)
        add_to_run(feed, frame);
}

void lap_feed_free(lap_feed *feed) {
    if (!feed)
        return;
    lap_history_free(&feed->recent);
    lap_history_free(&feed->run);
    lap_summary_free(&feed->summary, feed->allocator);
    lap_inspector_destroy(feed->run_inspector);
    lap_free(feed->allocator, feed->runs.items);
    lap_free(feed->allocator, feed->text.items);
    lap_free(feed->allocator, feed);
}

/* Needs the inspector's lock. NULL when out of memory. */
static lap_feed *feed_of(lap_library_profiler *library) {
    const gpulap_allocator *allocator = &library->bare.frames.options.allocator;
    if (!library->feed && (library->feed = lap_allocate(allocator, sizeof *library->feed))) {
        lap_feed *feed = library->feed;
        feed->allocator = feed->recent.sampling.allocator = feed->run.sampling.allocator =
            allocator;
        feed->recent.sampling.window = library->bare.frames.options.window;
    }
    return library->feed;
}

static int append(void *user, const char *bytes, size_t length) {
    lap_feed *feed = user;
    if (!LAP_RESERVE(feed->allocator, feed->text, feed->text.count + length + 1))
        return ENOMEM;
    memcpy(feed->text.items + feed->text.count, bytes, length);
    feed->text.items[feed->text.count += length] = '\0';
    return 0;
}

static const char *text_of(lap_feed *feed, lap_inspector *inspector, lap_history *history,
                           const gpulap_info *info) {
    lap_part_report part = {.program = "", .complete = true, .history = history};
    part.summary = lap_summarise_into(inspector, info, &feed->summary);
    if (!part.summary ||
        !lap_settle_pass_courses(&history->passes, &history->sampling, part.summary))
        return NULL;
    lap_json *json = memset(&feed->json, 0, sizeof *json);
    json->output.write = append;
    json->output.user = feed;
    feed->text.count = 0;
    lap_json_open_document(json);
    lap_json_panels(json, &(lap_report){.parts = &part, .part_count = 1});
    lap_json_end(json);
    return json->output.failure ? NULL : feed->text.items;
}

const char *gpulap_panel_data(gpulap_profiler *profiler) {
    lap_library_profiler *library = lap_library_of(profiler);
    if (!library)
        return NULL;
    gpulap_info info = lap_frames_describe(&profiler->frames);
    lap_lock(&library->inspector.mutex);
    lap_feed *feed = feed_of(library);
    if (feed)
        feed->live = true;
    const char *text = feed ? text_of(feed, library->inspector.core, &feed->recent, &info) : NULL;
    lap_unlock(&library->inspector.mutex);
    return text;
}

gpulap_status gpulap_keep_run(gpulap_profiler *profiler) {
    lap_library_profiler *library = lap_library_of(profiler);
    if (!library)
        return GPULAP_OK;
    gpulap_info info = lap_frames_describe(&profiler->frames);
    lap_lock(&library->inspector.mutex);
    lap_feed *feed = feed_of(library);
    if (feed && !feed->run_inspector) {
        feed->run_inspector = lap_inspector_create(0, feed->allocator);
        feed->before_run = info;
    }
    bool kept = feed && feed->run_inspector;
    lap_unlock(&library->inspector.mutex);
    return kept ? GPULAP_OK : GPULAP_ERROR_MEMORY;
}

const char *gpulap_run_data(gpulap_profiler *profiler) {
    lap_library_profiler *library = lap_library_of(profiler);
    if (!library)
        return NULL;
    gpulap_info info = lap_frames_describe(&profiler->frames);
    lap_lock(&library->inspector.mutex);
    lap_feed *feed = library->feed;
    const char *text = NULL;
    if (feed && feed->run_inspector) {
#define SINCE_RUN_BEGAN(field) info.field -= feed->before_run.field;
        LAP_LOSS_COUNTS(SINCE_RUN_BEGAN)
        text = text_of(feed, feed->run_inspector, &feed->run, &info);
        if (feed->run.sampling.out_of_memory || feed->run_inspector->sampling.out_of_memory)
            text = NULL;
    }
    lap_unlock(&library->inspector.mutex);
    return text;
}
