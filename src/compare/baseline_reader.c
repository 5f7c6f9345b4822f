#include "compare/baseline.h"

#include "base/error.h"
#include "compare/parts.h"
#include "recording/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

enum {
    MAX_SAMPLES = 2000000
};

/* The first fault is kept, and later reads give harmless values. */
typedef struct baseline_reader {
    lap_evidence *evidence;
    LAP_ARRAY(uint32_t) scopes; /* The evidence's number for each of the file's. */
    size_t samples;             /* In all runs so far, absent ones included. */
    size_t timed_samples;
    bool has_totals;
    gpulap_error *error;
} baseline_reader;

static bool failed(const baseline_reader *reader) {
    return reader->error->status != GPULAP_OK;
}

static bool require(baseline_reader *reader, bool holds, const char *key, const char *fault) {
    if (!holds && !failed(reader))
        lap_fail(reader->error, GPULAP_ERROR_FILE, "the baseline's \"%s\" %s", key, fault);
    return holds;
}

/* NULL if it is absent or null. */
static yajl_val member(yajl_val object, const char *key) {
    yajl_val value = yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
    return YAJL_IS_NULL(value) ? NULL : value;
}

static const char *text_of(baseline_reader *reader, yajl_val object, const char *key) {
    yajl_val value = member(object, key);
    return require(reader, YAJL_IS_STRING(value), key, "must be a string") ? value->u.string : "";
}

static bool flag_of(baseline_reader *reader, yajl_val object, const char *key) {
    yajl_val value = member(object, key);
    require(reader, !value || YAJL_IS_TRUE(value) || YAJL_IS_FALSE(value), key,
            "must be true or false");
    return YAJL_IS_TRUE(value);
}

static double amount_in(baseline_reader *reader, yajl_val value, const char *key) {
    double number = YAJL_IS_DOUBLE(value) ? value->u.number.d : -1;
    return require(reader, number >= 0 && number <= 0x1p90, key, "must be a number, 0 or more")
               ? number
               : 0;
}

static double amount_of(baseline_reader *reader, yajl_val object, const char *key) {
    return amount_in(reader, member(object, key), key);
}

static size_t whole_of(baseline_reader *reader, yajl_val object, const char *key, size_t end) {
    double number = amount_of(reader, object, key);
    return require(reader, number == floor(number) && number < (double)end, key, "is out of range")
               ? (size_t)number
               : 0;
}

static double share_of(baseline_reader *reader, yajl_val object, const char *key) {
    double share = member(object, key) ? amount_of(reader, object, key) : 0;
    return require(reader, share <= 1, key, "is out of range") ? share : 0;
}

typedef struct json_list {
    yajl_val *items;
    size_t count;
} json_list;

static json_list list_of(baseline_reader *reader, yajl_val object, const char *key, size_t least,
                         size_t most) {
    yajl_val value = member(object, key);
    if (!require(reader, YAJL_IS_ARRAY(value), key, "must be a list"))
        return (json_list){0};
    size_t count = value->u.array.len;
    bool fits = require(reader, count >= least, key, "is too short") &&
                require(reader, count <= most, key, "is too long");
    return (json_list){value->u.array.values, fits ? count : 0};
}

static void read_times(baseline_reader *reader, yajl_val object, const char *key, double *times,
                       size_t count) {
    json_list values = list_of(reader, object, key, count, count);
    for (size_t index = 0; index < values.count; index++)
        times[index] = amount_in(reader, values.items[index], key);
}

static gpulap_reason reason_named(const char *name) {
    gpulap_reason reason = GPULAP_MEASURED + 1;
    while ((int)reason != LAP_REASON_UNKNOWN && strcmp(name, gpulap_reason_name(reason)) != 0)
        reason++;
    return reason;
}

static double amount_if_any(baseline_reader *reader, yajl_val object, const char *key) {
    return member(object, key) ? amount_of(reader, object, key) : NAN;
}

static const char *name_of(baseline_reader *reader, yajl_val object, const char *key) {
    return lap_intern(&reader->evidence->names, text_of(reader, object, key), SIZE_MAX);
}

static const char *name_if_any(baseline_reader *reader, yajl_val object, const char *key) {
    return member(object, key) ? name_of(reader, object, key) : NULL;
}

static void read_total(baseline_reader *reader, yajl_val object, lap_total *total) {
    total->frames = whole_of(reader, object, "frames", UINT32_MAX);
    require(reader, total->frames > 0, "frames", "must be above 0");
    total->ns = amount_of(reader, object, "ns");
    total->start_ns = amount_of(reader, object, "start_ns");
    total->slowest_ns = amount_of(reader, object, "slowest_ns");
    total->ceases = flag_of(reader, object, "ceases");
    total->stamps_ns = amount_if_any(reader, object, "stamps_ns");
    total->unseen_ns = fmax(amount_if_any(reader, object, "unseen_ns"), 0);
    total->pair_ns = fmax(amount_if_any(reader, object, "pair_ns"), 0);
    read_times(reader, object, "stretches", total->stretches, LAP_STRETCHES);
    if (member(object, "progress"))
        read_times(reader, object, "progress", total->progress, LAP_MILESTONES);
    json_list last = list_of(reader, object, "last", 0, LAP_LAST_FRAMES);
    for (; total->last_count < last.count; total->last_count++)
        total->last[total->last_count] =
            (float)amount_in(reader, last.items[total->last_count], "last");
}

static void read_sample(baseline_reader *reader, yajl_val object, lap_run *run) {
    size_t number = whole_of(reader, object, "scope", reader->scopes.count);
    uint32_t scope = reader->scopes.items[number];
    if (lap_sample_in(run, scope) && reader->evidence->names.rename && !failed(reader))
        lap_fail(reader->error, GPULAP_ERROR_ARGUMENT,
                 "--rename makes one row, '%s', of several whose times a baseline keeps apart; "
                 "save it again with that rule",
                 reader->evidence->scopes.items[scope].name);
    require(reader, !lap_sample_in(run, scope), "scope", "comes twice in one run");
    lap_sample *sample = failed(reader) ? NULL : lap_place_sample(run, scope, reader->error);
    if (!sample)
        return;
    sample->program = name_if_any(reader, object, "program");
    sample->place =
        (uint32_t)(member(object, "place") ? whole_of(reader, object, "place", UINT32_MAX)
                                           : number);
    sample->joins_sizes = flag_of(reader, object, "joins_sizes");
    for (lap_trait trait = 0; trait < LAP_TRAIT_COUNT; trait++)
        if (member(object, lap_trait_names[trait]))
            sample->traits[trait] =
                lap_trait_text(reader->evidence, text_of(reader, object, lap_trait_names[trait]));
    if (member(object, "shader_name"))
        sample->shader_name =
            lap_trait_text(reader->evidence, text_of(reader, object, "shader_name"));
    if (member(object, "reason")) {
        sample->reason = reason_named(text_of(reader, object, "reason"));
        return;
    }
    yajl_val total = member(object, "total");
    require(reader, reader->timed_samples++ == 0 || reader->has_totals == (total != NULL), "total",
            "must be in every sample that has a time, or in none");
    reader->has_totals = total != NULL;
    if (total)
        read_total(reader, total, &sample->total);
    sample->level.ns = amount_of(reader, object, "ns");
    sample->blur_ns = amount_of(reader, object, "blur_ns");
    sample->calls = amount_of(reader, object, "calls");
    sample->absent = share_of(reader, object, "absent");
    sample->untimed = share_of(reader, object, "untimed");
    sample->level.count = whole_of(reader, object, "frames", UINT32_MAX);
    sample->level.warm_up = whole_of(reader, object, "warm_up", UINT32_MAX);
    read_times(reader, object, "stretches", sample->level.stretches, LAP_STRETCHES);
    read_times(reader, object, "quantiles", sample->level.quantiles, LAP_QUANTILES);
}

static lap_run read_run(baseline_reader *reader, yajl_val object) {
    lap_run run = {.frames = whole_of(reader, object, "frames", UINT32_MAX)};
    run.cut = flag_of(reader, object, "cut");
    if (member(object, "stopped_ns"))
        run.stopped_ns = amount_if_any(reader, object, "stopped_ns");
    run.errors = member(object, "errors") ? whole_of(reader, object, "errors", SIZE_MAX / 2) : 0;
    run.first_error = name_if_any(reader, object, "first_error");
    for (lap_condition condition = 0; condition < LAP_CONDITION_COUNT; condition++)
        run.conditions[condition] = flag_of(reader, object, lap_condition_names[condition]);
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        yajl_val tally = member(object, lap_count_names[kind]);
        run.tallies[kind] = (lap_run_count){amount_if_any(reader, tally, "total"),
                                            amount_if_any(reader, tally, "steady"), !tally,
                                            flag_of(reader, tally, "partial")};
    }
    json_list samples = list_of(reader, object, "samples", 0, reader->scopes.count);
    for (size_t index = 0; index < samples.count && !failed(reader); index++)
        read_sample(reader, samples.items[index], &run);
    return run;
}

/* A verdict of a later release counts as unchecked. */
static lap_output_result outputs_named(const char *name) {
    lap_output_result result = {.verdict = LAP_OUTPUTS_UNCHECKED, .from_baseline = true};
    for (lap_output_verdict each = LAP_OUTPUTS_SAME; each <= LAP_OUTPUTS_DIFFERENT; each++)
        if (strcmp(lap_output_verdict_name(each), name) == 0)
            result.verdict = each;
    return result;
}

static void read_side(baseline_reader *reader, yajl_val object, size_t first, size_t sides) {
    const char *label = text_of(reader, object, "label");
    lap_side *side = failed(reader) ? NULL : lap_add_side(reader->evidence, label, reader->error);
    if (!side || (member(object, "setting") &&
                  !lap_give_setting(side, text_of(reader, object, "setting"), reader->error)))
        return;
    lap_timing_method method = {.device = name_of(reader, object, "device"),
                                .driver = name_of(reader, object, "driver"),
                                .backend = name_of(reader, object, "backend"),
                                .detail = name_of(reader, object, "detail"),
                                .frame_rule = name_of(reader, object, "frame_rule"),
                                .software = flag_of(reader, object, "software")};
    side->session = reader->evidence->sessions;
    side->against = first + whole_of(reader, object, "against", sides);
    if (member(object, "outputs"))
        side->outputs = outputs_named(text_of(reader, object, "outputs"));
    side->stopped_early = flag_of(reader, object, "stopped_early");
    side->watched = flag_of(reader, object, "watched");
    json_list runs = list_of(reader, object, "runs", 1, LAP_MAX_RUNS);
    for (size_t index = 0; index < runs.count && !failed(reader); index++) {
        lap_run run = read_run(reader, runs.items[index]);
        reader->samples += run.samples.count;
        require(reader, reader->samples <= MAX_SAMPLES, "runs",
                "times its scopes is over 2,000,000");
        if (!failed(reader) && lap_match_parts(reader->evidence, side, &run, reader->error))
            lap_add_run(side, &run, method, reader->error);
        lap_run_free(&run);
    }
}

static void read_scope(baseline_reader *reader, yajl_val object) {
    const char *name = text_of(reader, object, "name"), *word = text_of(reader, object, "kind");
    gpulap_kind kind = 0;
    while (gpulap_kind_name(kind) && strcmp(gpulap_kind_name(kind), word) != 0)
        kind++;
    uint32_t parent =
        reader->scopes.items[whole_of(reader, object, "parent", reader->scopes.count)];
    require(reader, reader->evidence->scopes.items[parent].depth < LAP_MAX_SPAN_DEPTH, "parent",
            "nests too deep");
    char room[LAP_MAX_NAME_BYTES + 1];
    lap_scope given = {.name = name, .kind = kind, .parent = parent};
    if (!lap_is_part(&given))
        name = lap_renamed(&reader->evidence->names, (lap_label){name, SIZE_MAX}, room).text;
    if (!failed(reader))
        reader->scopes.items[reader->scopes.count++] =
            lap_scope_of(reader->evidence, parent, name,
                         gpulap_kind_name(kind) ? kind : GPULAP_KIND_UNKNOWN, reader->error);
}

/* A second turn could change its names again. */
static bool was_saved_with(yajl_val root, const lap_renames *renames) {
    yajl_val saved = member(root, "renames");
    size_t count = YAJL_IS_ARRAY(saved) ? saved->u.array.len : 0, same = 0;
    for (lap_rename rule = {0}; renames && lap_next_rename(renames, &rule); same++) {
        const char *text = same < count ? YAJL_GET_STRING(saved->u.array.values[same]) : NULL;
        if (!text || strcmp(text, lap_spell_rename(rule).text) != 0)
            return false;
    }
    return true;
}

static void read_document(baseline_reader *reader, yajl_val root) {
    size_t version = whole_of(reader, root, "v", UINT32_MAX);
    require(reader, version > 0, "v", "must be above 0");
    if (version > LAP_BASELINE_VERSION)
        lap_fail(reader->error, GPULAP_ERROR_FILE,
                 "it is a baseline of version %zu, and this gpulap reads up to version %d; use a "
                 "newer gpulap",
                 version, LAP_BASELINE_VERSION);
    json_list scopes = list_of(reader, root, "scopes", 0, LAP_MAX_SCOPES);
    if (!require(reader, LAP_RESERVE(&lap_heap, reader->scopes, scopes.count + 1), "scopes",
                 "does not fit in memory"))
        return;
    reader->scopes.items[reader->scopes.count++] = LAP_FRAME_SCOPE;
    lap_renames *renames = reader->evidence->renames;
    lap_apply_renames(&reader->evidence->names, was_saved_with(root, renames) ? NULL : renames);
    for (size_t index = 0; index < scopes.count && !failed(reader); index++)
        read_scope(reader, scopes.items[index]);
    json_list sides = list_of(reader, root, "commands", 1, LAP_MAX_SIDES);
    size_t first = reader->evidence->sides.count;
    reader->evidence->sessions++;
    for (size_t index = 0; index < sides.count && !failed(reader); index++)
        read_side(reader, sides.items[index], first, sides.count);
}

bool lap_read_baseline(lap_evidence *evidence, const char *text, gpulap_error *error) {
    char cause[256] = "";
    size_t byte_order_mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    yajl_val root = yajl_tree_parse(text + byte_order_mark, cause, sizeof cause);
    if (!root)
        return lap_fail(error, GPULAP_ERROR_FILE, "the baseline's JSON is damaged (%.*s)",
                        (int)strcspn(cause, "\n"), cause);
    *error = (gpulap_error){0};
    baseline_reader reader = {.evidence = evidence, .error = error};
    read_document(&reader, root);
    yajl_tree_free(root);
    free(reader.scopes.items);
    return !failed(&reader);
}
