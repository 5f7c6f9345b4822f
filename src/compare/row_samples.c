#include "compare/row_samples.h"

#include "base/error.h"
#include "compare/shaders.h"
#include "compare/traits.h"
#include "timeline/sort.h"

#include <stdlib.h>

/* A row counts toward its own scope. One of a label's sizes counts toward the label's too, which is
 * what a side that has other sizes, or knows of none, is compared with. */
typedef struct share {
    uint32_t scope, row;
} share;

typedef struct sampling {
    const lap_row *rows;
    lap_tracks *tracks;
    const lap_part *about;
    uint64_t frames;
    lap_evidence *evidence;
    gpulap_error *error;
    struct row_scopes {
        uint32_t own, sizeless;
    } * scopes;
    share *shares;
    size_t share_count;
} sampling;

static bool find_scopes(sampling *all, uint32_t row, uint32_t root) {
    const lap_row *of = &all->rows[row];
    const lap_track *track = &all->tracks->rows.items[row];
    struct row_scopes *found = &all->scopes[row];
    *found = row == 0 ? (struct row_scopes){root, root} : all->scopes[of->parent];
    if (track->entries.count + track->holes == 0)
        return true;
    if (row > 0) {
        lap_name_text name = lap_full_row_name(of);
        const char *sizeless = lap_is_one_size(of) ? of->name : name.text;
        if (!(found->own =
                  lap_scope_of(all->evidence, found->own, name.text, of->kind, all->error)) ||
            !(found->sizeless =
                  lap_scope_of(all->evidence, found->sizeless, sizeless, of->kind, all->error)))
            return false;
    }
    all->shares[all->share_count++] = (share){found->own, row};
    if (found->sizeless != found->own)
        all->shares[all->share_count++] = (share){found->sizeless, row};
    return true;
}

static bool comes_before(const void *first, const void *second) {
    const share *one = first, *other = second;
    return one->scope != other->scope ? one->scope < other->scope : one->row < other->row;
}

/* From the shares of one scope. */
static bool make_sample(const sampling *all, const share *first, const share *end, lap_run *run) {
    lap_sample *sample = lap_place_sample(run, first->scope, all->error);
    if (!sample)
        return false;
    lap_track sum = LAP_EMPTY_TRACK;
    lap_trait_notes notes = {0};
    bool whole = true;
    for (const share *each = first; whole && each < end; each++) {
        const lap_row *row = &all->rows[each->row];
        whole = lap_join_tracks(&sum, &all->tracks->rows.items[each->row]) &&
                lap_note_traits(&notes, row) && lap_keep_pipelines(all->evidence, row, sample);
        sample->joins_sizes |= lap_is_one_size(row) && all->scopes[each->row].own != each->scope;
    }
    lap_settle_traits(&notes, sum.workgroups, all->evidence, sample);
    whole = whole && lap_sample_track(all->tracks, &sum, all->frames, &all->about->info, sample);
    lap_track_free(&sum);
    sample->place = first->row;
    if (first->row == 0)
        sample->program = lap_intern(&all->evidence->names, all->about->program, SIZE_MAX);
    return whole || lap_out_of_memory(all->error);
}

bool lap_sample_rows(lap_inspector *inspector, lap_tracks *tracks, const lap_part *about,
                     uint64_t frames, uint32_t root, lap_evidence *evidence, lap_run *run,
                     gpulap_error *error) {
    if (inspector->spans_without_row && inspector->rows.count > LAP_MAX_ROWS)
        return lap_fail(error, GPULAP_ERROR_LIMIT, "there are over %d distinct scopes",
                        LAP_MAX_ROWS);
    lap_settle_rows(inspector);
    size_t count = tracks->rows.count;
    sampling all = {.rows = inspector->rows.items,
                    .tracks = tracks,
                    .about = about,
                    .frames = frames,
                    .evidence = evidence,
                    .error = error,
                    .scopes = calloc(count + 1, sizeof *all.scopes),
                    .shares = calloc(2 * count + 1, sizeof *all.shares)};
    bool sampled = all.scopes && all.shares && !inspector->spans_without_row &&
                   !inspector->sampling.out_of_memory && lap_settle_tracks(tracks, all.rows) &&
                   lap_fill_references(tracks);
    if (!sampled)
        lap_out_of_memory(error);
    for (uint32_t row = 0; sampled && row < count; row++)
        sampled = find_scopes(&all, row, root);
    if (sampled)
        lap_sort(all.shares, all.share_count, sizeof *all.shares, comes_before);
    for (size_t first = 0, end = 0; sampled && first < all.share_count; first = end) {
        while (end < all.share_count && all.shares[end].scope == all.shares[first].scope)
            end++;
        sampled = make_sample(&all, all.shares + first, all.shares + end, run);
    }
    free(all.scopes);
    free(all.shares);
    return sampled;
}
