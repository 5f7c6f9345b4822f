#include "compare/digest.h"

#include "base/error.h"
#include "compare/parts.h"
#include "compare/row_samples.h"
#include "compare/tally.h"

#include <stdlib.h>
#include <string.h>

typedef struct part {
    lap_inspector *inspector; /* Gives each span its row, and knows the frame rule. */
    lap_tracks tracks;
    lap_tally tally;
} part;

struct lap_digestion {
    LAP_ARRAY(part) parts;
    bool out_of_memory;
};

lap_digestion *lap_begin_digestion(void) {
    return calloc(1, sizeof(lap_digestion));
}

static bool take_frame(part *in, const lap_frame *frame) {
    if (!in->inspector && !(in->inspector = lap_inspector_create(1, &lap_heap)))
        return false;
    /* A piece of an imported trace serves as a frame that has no time. */
    bool tail = lap_is_tail(frame) && frame->view.reason != GPULAP_REASON_NO_FRAMES;
    lap_tally_frame(&in->tally, frame, tail);
    lap_inspector_add(in->inspector, frame);
    /* The dispatches detail times some frames in another way, and the two must not mix. */
    return frame->view.reason == GPULAP_REASON_NOT_SAMPLED ||
           lap_is_undisturbed(&frame->view, &in->inspector->times_dispatches) ||
           lap_track_frame(&in->tracks, in->inspector, frame, tail);
}

void lap_digest_frame(void *digestion, size_t number, const lap_frame *frame) {
    lap_digestion *all = digestion;
    if (all->out_of_memory ||
        (all->out_of_memory = !LAP_RESERVE(&lap_heap, all->parts, number + 1)))
        return;
    while (all->parts.count <= number)
        all->parts.items[all->parts.count++] = (part){0};
    all->out_of_memory = !take_frame(&all->parts.items[number], frame);
}

/* What differs between the parts is listed, in an order that does not depend on theirs. */
static void add_word(lap_names *names, const char **list, const char *word) {
    static const char joint[] = " + ";
    char both[2 * LAP_MAX_NAME_BYTES + 4];
    if (*list && strstr(*list, word))
        return;
    const char *rest = *list ? *list : "";
    while (*rest && strcmp(rest, word) < 0) {
        const char *next = strstr(rest, joint);
        rest = next ? next + strlen(joint) : rest + strlen(rest);
    }
    snprintf(both, sizeof both, "%.*s%s%s%s%s", *list ? (int)(rest - *list) : 0, *list ? *list : "",
             *list && !*rest ? joint : "", word, *rest ? joint : "", rest);
    *list = lap_intern(names, both, SIZE_MAX);
}

static void describe_part(lap_names *names, const gpulap_info *info, lap_boundary rule,
                          lap_timing_method *method) {
    add_word(names, &method->device, info->device);
    add_word(names, &method->driver, info->driver);
    add_word(names, &method->backend, info->backend);
    add_word(names, &method->detail, info->imported ? "unknown" : gpulap_detail_name(info->detail));
    add_word(names, &method->frame_rule, lap_boundary_name(rule));
    method->software |= info->software;
}

/* Returns whether every part was checked for other users of its GPU. */
static bool note_conditions(const lap_recording *recording, lap_names *names, lap_run *run) {
    enum {
        INTERRUPT = 2,
        TERMINATE = 15,
        BY_SHELL = 128
    };
    bool checked = true;
    run->cut = true;
    for (size_t index = 0; index < recording->parts.count; index++) {
        const lap_part *about = &recording->parts.items[index];
        const gpulap_info *info = &about->info;
        run->conditions[LAP_CUT_SHORT] |= !about->complete || info->device_lost;
        run->conditions[LAP_SHARED] |= info->sharing == GPULAP_SHARING_SHARED;
        run->cut &= info->window_ended || info->imported;
        run->errors += info->validation_errors + info->memory_errors;
        if (info->first_error && !run->first_error)
            run->first_error = lap_intern(names, info->first_error, SIZE_MAX);
        checked &= info->sharing != GPULAP_SHARING_UNCHECKED;
    }
    /* Once all that was asked for is recorded, the program may be told to end. */
    int64_t signal =
        recording->exit_signal ? recording->exit_signal : recording->exit_status - BY_SHELL;
    run->conditions[LAP_FAILED_EXIT] = (recording->exit_status || recording->exit_signal) &&
                                       !(run->cut && (signal == INTERRUPT || signal == TERMINATE));
    return checked;
}

static bool make_run(lap_digestion *all, const lap_recording *recording, lap_evidence *evidence,
                     lap_run *run, lap_timing_method *method, gpulap_error *error) {
    if (all->out_of_memory || lap_lost_names(&recording->names) ||
        lap_lost_names(&recording->device_names))
        return lap_out_of_memory(error);
    unsigned used = 0;
    for (size_t index = 0; index < all->parts.count; index++) {
        const lap_part *about = &recording->parts.items[index];
        part *each = &all->parts.items[index];
        if (each->tally.frames == 0)
            continue;
        uint32_t root = LAP_FRAME_SCOPE;
        if ((++used > 1 && !(root = lap_scope_of_part(evidence, used, error))) ||
            !lap_sample_rows(each->inspector, &each->tracks, about, each->tally.frames, root,
                             evidence, run, error))
            return false;
        const gpulap_summary *summary = lap_inspector_summary(each->inspector, &about->info);
        if (!summary)
            return lap_out_of_memory(error);
        lap_boundary rule = lap_whole_summary(summary)->rule;
        lap_add_tally(run, &each->tally, about, rule);
        describe_part(&evidence->names, &about->info, rule, method);
    }
    return used > 0 || lap_fail(error, GPULAP_ERROR_FILE, "it holds no frame");
}

bool lap_end_digestion(lap_digestion *all, const lap_recording *recording, lap_evidence *evidence,
                       lap_side *side, gpulap_error *error) {
    lap_run run = {0};
    lap_timing_method method = {0};
    bool added = recording && make_run(all, recording, evidence, &run, &method, error);
    if (added) {
        bool checked = note_conditions(recording, &evidence->names, &run);
        side->watched = checked && (side->watched || side->runs.count == 0);
        added =
            lap_match_parts(evidence, side, &run, error) && lap_add_run(side, &run, method, error);
    }
    lap_run_free(&run);
    for (size_t index = 0; index < all->parts.count; index++) {
        lap_tracks_free(&all->parts.items[index].tracks);
        lap_inspector_destroy(all->parts.items[index].inspector);
    }
    free(all->parts.items);
    free(all);
    return added;
}
