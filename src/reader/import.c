#include "reader/import.h"

#include "base/error.h"
#include "reader/members.h"

#include <math.h>

static const gpulap_allocator heap = {0};

/* A scope that begins at zero and lasts this long lacks its first stamp. */
static const double unbegun_us = 1e6;
/* No GPU stays on one scope for an hour. */
static const double implausible_us = 3600e6;

bool lap_is_importable(const lap_event *event) {
    const unsigned char *types = event->types;
    return lap_text_is(event, LAP_KEY_ph, "X") && types[LAP_KEY_cat] == LAP_ABSENT &&
           types[LAP_KEY_name] == LAP_TEXT && types[LAP_KEY_pid] == LAP_NUMBER &&
           types[LAP_KEY_tid] == LAP_NUMBER && isfinite(lap_microseconds(event, LAP_KEY_ts)) &&
           isfinite(lap_microseconds(event, LAP_KEY_dur));
}

void lap_begin_import(lap_import *import, lap_recording *recording, lap_frame_handler handle,
                      void *user) {
    *import = (lap_import){.recording = recording, .handle = handle, .user = user};
    import->tree.view = (gpulap_frame){.cpu_ns = GPULAP_NO_TIME};
    lap_leave_frame_untimed(&import->tree.view, GPULAP_REASON_NO_FRAMES);
    recording->parts.items[0] =
        (lap_part){.program = "", .complete = true, .info = {.imported = true, LAP_UNKNOWN_DEVICE}};
}

static void hand_over(lap_import *import) {
    lap_frame *tree = &import->tree;
    tree->view.span_count = tree->spans.count;
    if (tree->spans.count == 0)
        return;
    import->handle(import->user, 0, tree);
    tree->view.number++;
    tree->spans.count = 0;
}

/* wgpu-profiler holds each stamp as seconds in a double. On a clock that counts from 1970, as
 * NVIDIA's does, that leaves steps of 238 ns. */
static double step_us(double time_us) {
    double seconds = fabs(time_us) / 1e6;
    return (nextafter(seconds, INFINITY) - seconds) * 1e6;
}

static double slack_us(const lap_imported_scope *scope) {
    return 2 * step_us(scope->begin_us + fabs(scope->length_us));
}

/* wgpu-profiler writes its stamps unchecked. */
static gpulap_reason fault_of(const lap_imported_scope *scope) {
    if (scope->begin_us == 0 && scope->length_us == 0)
        return GPULAP_REASON_ZERO_STAMPS;
    if (scope->begin_us == 0 ? scope->length_us >= unbegun_us
                             : scope->length_us == -scope->begin_us)
        return GPULAP_REASON_MISSING_STAMP;
    if (scope->length_us < 0)
        return GPULAP_REASON_BACKWARDS;
    return scope->length_us > implausible_us ? GPULAP_REASON_IMPLAUSIBLE : GPULAP_MEASURED;
}

static bool encloses(const lap_imported_scope *outer, double begin_us, double length_us) {
    double offset = begin_us - outer->begin_us;
    return offset >= 0 && offset + length_us / 2 < outer->length_us &&
           offset + length_us <= outer->length_us + slack_us(outer);
}

static int32_t parent_of(const lap_import *import, const lap_imported_scope *scope, size_t depth) {
    while (depth-- > 0)
        if (import->open[depth].thread == scope->thread &&
            import->open[depth].process == scope->process)
            return import->open[depth].span;
    return -1;
}

static void note_step(lap_import *import, double time_us) {
    gpulap_info *info = &import->recording->parts.items[0].info;
    double step_ns = fmin(step_us(time_us), implausible_us) * 1000;
    if (step_ns >= 2)
        info->resolution_ns = LAP_MAX(info->resolution_ns, llround(step_ns));
}

void lap_import_event(lap_import *import, const lap_event *event, gpulap_error *error) {
    if (lap_text_is(event, LAP_KEY_ph, "M") && !lap_text_is(event, LAP_KEY_name, "gpulap"))
        return;
    if (!lap_is_importable(event)) {
        lap_fail(error, GPULAP_ERROR_FILE,
                 "it began as wgpu-profiler's trace, whose events have only a name, \"ph\": \"X\" "
                 "and the numbers pid, tid, ts and dur; this one differs");
        return;
    }
    lap_imported_scope scope = {.process = event->numbers[LAP_KEY_pid],
                                .thread = event->numbers[LAP_KEY_tid],
                                .begin_us = lap_microseconds(event, LAP_KEY_ts),
                                .length_us = lap_microseconds(event, LAP_KEY_dur)};
    gpulap_reason fault = fault_of(&scope);
    bool sound = fault == GPULAP_MEASURED;
    /* Bad stamps close no scope, and are placed by whichever of the two is there. */
    double at_us = sound || scope.begin_us != 0 ? scope.begin_us : scope.length_us;
    size_t depth = import->depth;
    while (depth > 0 && !encloses(&import->open[depth - 1], at_us, sound ? scope.length_us : 0))
        depth--;
    if (sound)
        import->depth = depth;
    if (import->depth == 0)
        hand_over(import);

    lap_spans *spans = &import->tree.spans;
    scope.span = (int32_t)spans->count;
    if (depth == LAP_MAX_SPAN_DEPTH || spans->count == LAP_MAX_FRAME_SPANS) {
        lap_fail(error, GPULAP_ERROR_LIMIT,
                 "a scope holds over %d others, or they nest over %d deep", LAP_MAX_FRAME_SPANS,
                 LAP_MAX_SPAN_DEPTH);
        return;
    }
    gpulap_span *span = LAP_PUSH(&heap, *spans);
    if (!span) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
        return;
    }
    *span = (gpulap_span){
        .name = lap_intern_label(&import->recording->names,
                                 (lap_label){event->texts[LAP_KEY_name], SIZE_MAX}, 0),
        .kind = GPULAP_KIND_UNKNOWN,
        .parent = parent_of(import, &scope, depth),
        .source = GPULAP_SOURCE_IMPORTED,
        .cpu_ns = GPULAP_NO_TIME};
    if (!sound) {
        lap_leave_untimed(span, fault);
        return;
    }
    lap_place(span, lap_begin_at(scope.begin_us), llround(scope.length_us * 1000));
    note_step(import, scope.begin_us);
    import->open[import->depth++] = scope;
}

void lap_end_import(lap_import *import) {
    hand_over(import);
    lap_frame_free(&import->tree, &heap);
}
