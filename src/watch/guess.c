#include "watch/guess.h"

#include "base/hash.h"
#include "timeline/name_parts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char separators[] = " _-#:@.", digits[] = "0123456789";

struct lap_name_in_use {
    uint64_t hash;
    uint32_t taken; /* A bit for each ordinal. */
};

static size_t hex_digits(const char *text, size_t most) {
    size_t count = 0;
    while (count < most && isxdigit((unsigned char)text[count]))
        count++;
    return count;
}

/* The length of the address or UUID that starts the text, or 0. */
static size_t address_length(const char *text) {
    if (strncmp(text, "0x", 2) == 0 && hex_digits(text + 2, 6) == 6)
        return 2 + hex_digits(text + 2, SIZE_MAX);
    static const size_t groups[] = {8, 4, 4, 4, 12};
    size_t at = 0;
    for (size_t group = 0; group < LAP_COUNT(groups); group++) {
        if ((group && text[at++] != '-') ||
            hex_digits(text + at, groups[group] + 1) != groups[group])
            return 0;
        at += groups[group];
    }
    return at;
}

/* These three return the length that is left. */
static size_t drop_addresses(char *text) {
    size_t kept = 0;
    for (size_t at = 0, skipped; text[at]; at += skipped ? skipped : 1)
        if (!(skipped = address_length(text + at)))
            text[kept++] = text[at];
    return kept;
}

static size_t drop_separators(const char *text, size_t length) {
    while (length > 0 && strchr(separators, text[length - 1]))
        length--;
    return length;
}

/* Engines end labels with a counter, as in "water_1042". A single digit is taken for the name's. */
static size_t drop_counter(const char *text, size_t length) {
    size_t start = length;
    while (start > 0 && strchr(digits, text[start - 1]))
        start--;
    bool counts = length - start >= 2 && (start == 0 || strchr(separators, text[start - 1]));
    return counts ? drop_separators(text, start) : length;
}

lap_guess lap_guess_from(lap_label text, lap_rank rank) {
    size_t length = text.text ? strnlen(text.text, text.length) : 0;
    /* Addresses are dropped before a long label is cut, since the cut adds a hash of the whole. */
    char usual[512], *whole = length < sizeof usual ? usual : malloc(length + 1);
    if (!whole || length == 0)
        return (lap_guess){0};
    memcpy(whole, text.text, length);
    whole[length] = '\0';
    length = drop_separators(whole, drop_addresses(whole));
    bool may_count = rank == LAP_RANK_PIPELINE || rank == LAP_RANK_SHADER;
    size_t kept = may_count ? drop_counter(whole, length) : length;
    lap_guess guess = {kept < length ? LAP_MIN(rank, LAP_RANK_NUMBERED_PIPELINE) : rank, ""};
    if (lap_fit_name(guess.text, sizeof guess.text, whole, kept) == 0)
        guess.rank = LAP_RANK_NONE;
    if (whole != usual)
        free(whole);
    return guess;
}

lap_guess lap_guess_for_target(lap_label label, bool depth, uint32_t width, uint32_t height) {
    lap_guess size = {LAP_RANK_TARGET_SIZE, ""};
    snprintf(size.text, sizeof size.text, "%s %ux%u", depth ? "depth" : "color", width, height);
    return lap_better_guess(size, lap_guess_from(label, LAP_RANK_TARGET));
}

lap_guess lap_guess_for_view(lap_label label, const lap_guess *texture) {
    return lap_better_guess(*texture, lap_guess_from(label, LAP_RANK_TARGET));
}

void lap_clue_attachment(lap_guess *target, const lap_guess *view, bool depth_stencil) {
    /* Many passes share one depth buffer, so it names only those that have nothing else. */
    if (depth_stencil ? target->rank == LAP_RANK_NONE : view->rank > target->rank)
        *target = *view;
}

lap_guess lap_guess_for_entry_point(lap_label name) {
    static const char *const common[] = {"",   "cs",   "comp",     "compute", "kernel", "fs",
                                         "ps", "frag", "fragment", "vs",      "vert",   "vertex"};
    lap_guess guess = lap_guess_from(name, LAP_RANK_ENTRY_POINT);
    char rest[sizeof guess.text];
    size_t length = 0;
    for (const char *at = guess.text; *at; at++) {
        if (strncasecmp(at, "main", 4) == 0)
            at += 3;
        else if (*at != '_')
            rest[length++] = (char)tolower((unsigned char)*at);
    }
    rest[length] = '\0';
    for (size_t index = 0; index < LAP_COUNT(common); index++)
        if (guess.rank != LAP_RANK_NONE && strcmp(rest, common[index]) == 0)
            guess.rank = LAP_RANK_COMMON_ENTRY_POINT;
    return guess;
}

lap_guess lap_guess_for_pipeline(lap_label label, lap_guess entry_point, lap_guess shader) {
    lap_guess guess = lap_better_guess(lap_guess_from(label, LAP_RANK_PIPELINE), entry_point);
    guess = lap_better_guess(guess, shader);
    return lap_better_guess(guess, (lap_guess){LAP_RANK_COMMON_ENTRY_POINT, "pipeline"});
}

lap_build_name lap_name_build(const char *call, const lap_guess *pipeline) {
    lap_build_name name;
    snprintf(name.text, sizeof name.text, "%.32s %s", call, pipeline->text);
    return name;
}

static void append(lap_guess *guess, const char *suffix) {
    char whole[2 * sizeof guess->text];
    snprintf(whole, sizeof whole, "%s%s", guess->text, suffix);
    lap_fit_name(guess->text, sizeof guess->text, whole, strlen(whole));
}

lap_ordinal lap_take_ordinal(lap_ordinals *ordinals, lap_guess *name) {
    uint64_t hash = lap_hash_text(name->text);
    lap_lock(&ordinals->mutex);
    size_t count = ordinals->names.count, found = count;
    for (size_t index = 0; index < count; index++) {
        struct lap_name_in_use *use = &ordinals->names.items[index];
        if (use->taken ? use->hash == hash : found == count)
            found = index;
    }
    lap_ordinal ordinal = {(uint32_t)found, 0};
    if (found == count && LAP_RESERVE(&(gpulap_allocator){0}, ordinals->names, count + 1))
        ordinals->names.items[ordinals->names.count++].taken = 0;
    if (found < ordinals->names.count) {
        struct lap_name_in_use *use = &ordinals->names.items[found];
        ordinal.bit = ~use->taken & (use->taken + 1);
        *use = (struct lap_name_in_use){hash, use->taken | ordinal.bit};
    }
    lap_unlock(&ordinals->mutex);
    char suffix[16] = " #33+";
    if (ordinal.bit)
        snprintf(suffix, sizeof suffix, " #%d", __builtin_ctz(ordinal.bit) + 1);
    if (ordinal.bit != 1)
        append(name, suffix);
    return ordinal;
}

void lap_return_ordinal(lap_ordinals *ordinals, lap_ordinal ordinal) {
    lap_lock(&ordinals->mutex);
    if (ordinal.bit)
        ordinals->names.items[ordinal.name].taken &= ~ordinal.bit;
    lap_unlock(&ordinals->mutex);
}

void lap_clue_pipeline(lap_pass_clues *clues, const void *pipeline, const lap_guess *name) {
    if (!clues->first_pipeline) {
        clues->first_pipeline = pipeline;
        clues->pipeline = *name;
    }
    clues->more_pipelines |= pipeline != clues->first_pipeline;
}

void lap_clue_open_group(lap_pass_clues *clues, lap_label label) {
    if (clues->group_depth++ > 0)
        return;
    clues->outside_group |= clues->group.rank != LAP_RANK_NONE;
    clues->group = lap_guess_from(label, LAP_RANK_GROUP);
}

void lap_clue_pop_group(lap_pass_clues *clues) {
    clues->group_depth -= clues->group_depth > 0;
}

lap_guess lap_guess_for_pass(const lap_pass_clues *clues, const lap_guess *target) {
    if (clues->group.rank != LAP_RANK_NONE && !clues->outside_group)
        return clues->group;
    if (!clues->more_pipelines)
        return lap_better_guess(*target, clues->pipeline);
    /* Which pipeline of a render pass comes first can change with the view. */
    if (target->rank != LAP_RANK_NONE)
        return *target;
    lap_guess guess = {clues->pipeline.rank, LAP_SEVERAL_FROM};
    append(&guess, clues->pipeline.text);
    return guess;
}
