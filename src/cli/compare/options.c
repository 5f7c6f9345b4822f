#include "cli/compare/options.h"

#include "cli/renames.h"
#include "console/complaints.h"
#include "console/values.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char lap_judging_help[] =
    "      --fail-above P%      fail if any pass, or the frame, is over P percent slower\n"
    "      --fail-on-more LIST  fail if a count rises: all, or a list from passes,dispatches,\n"
    "                           "
    "workgroups,draws,triangles,pixels,uploads,pipelines,objects,memory\n"
    "      --only PATTERN       judge only these passes or groups (wildcards: * ?); repeatable\n"
    "      --ignore PATTERN     leave out these passes or groups; repeatable\n"
    "      --ignore-below TIME  leave out passes shorter than this, such as 10us\n"
    "      --rename RULE        rename labels by PATTERN=NAME (wildcards: * ? #); repeatable\n"
    "      --same-within P%     what counts as no change (default: 0.5% interleaved, else 2%)\n"
    "      --allow P%           the noise to assume between runs that were not interleaved\n"
    "      --force              judge across devices or methods, or on a disturbed GPU\n"
    "      --markdown, --json   print Markdown or JSON instead of the table\n"
    "      --html FILE          also write the result as a web page; - is standard output\n"
    "      --no-source          leave the source of changed shaders out of that page\n"
    "  -h, --help               show this help\n"
    "\n"
    "Exit status: 0 fine, 1 failure or nothing measured, 2 bad usage, 3 a gate found a\n"
    "regression, 4 a gate is undecided.\n";

static bool read_counts(const char *text, lap_count_choice chosen[LAP_COUNT_KINDS]) {
    for (;; text++) {
        size_t length = strcspn(text, ",");
        bool all = length == strlen("all") && strncmp(text, "all", length) == 0, known = false;
        for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
            const char *name = lap_count_names[kind];
            bool named = length == strlen(name) && strncmp(text, name, length) == 0;
            if (named || (all && !chosen[kind]))
                chosen[kind] = named ? LAP_CHOSEN_BY_NAME : LAP_CHOSEN_WITH_ALL;
            known |= named || all;
        }
        text += length;
        if (!known || !*text)
            return known;
    }
}

static const char *add_pattern(lap_patterns *patterns, const char *pattern) {
    if (patterns->count == LAP_MAX_PATTERNS)
        return "--only and --ignore take 64 patterns each";
    patterns->items[patterns->count++] = pattern;
    return NULL;
}

/* Returns what the option needs, if its value is not that; else NULL. */
static const char *take_value(lap_judging *judging, int option, const char *value) {
    lap_criteria *criteria = &judging->criteria;
    int64_t ns;
    switch (option) {
    case LAP_OPTION_FAIL_ABOVE:
        return lap_read_percentage(value, 1e6, &criteria->fail_above)
                   ? NULL
                   : "--fail-above needs a percentage such as 5%";
    case LAP_OPTION_FAIL_ON_MORE:
        return read_counts(value, criteria->fail_on_more)
                   ? NULL
                   : "--fail-on-more needs all, or a list from passes,dispatches,workgroups,draws,"
                     "triangles,pixels,uploads,pipelines,objects,memory";
    case LAP_OPTION_ONLY:
        return add_pattern(&criteria->only, value);
    case LAP_OPTION_IGNORE:
        return add_pattern(&criteria->ignore, value);
    case LAP_OPTION_IGNORE_BELOW:
        /* A bare number would be seconds, and hide every pass. */
        if (!lap_read_duration(value, &ns) || !isalpha((unsigned char)value[strlen(value) - 1]))
            return "--ignore-below needs a time with its unit, such as 10us";
        criteria->ignore_below_ns = (double)ns;
        return NULL;
    case LAP_OPTION_SAME_WITHIN:
        return lap_read_percentage(value, 1, &criteria->margin)
                   ? NULL
                   : "--same-within needs a percentage such as 1%";
    case LAP_OPTION_ALLOW:
        return lap_read_percentage(value, 10, &criteria->allowance)
                   ? NULL
                   : "--allow needs a percentage such as 3%";
    default:
        judging->page = value;
        /* With its value forgotten, it would take a recording's name and write over that. */
        const char *ending = strrchr(value, '.');
        return *value && strncmp(value, "--", 2) != 0 && !(ending && strcmp(ending, ".json") == 0)
                   ? NULL
                   : "--html needs a name for the page, or -";
    }
}

int lap_take_judging_option(lap_judging *judging, int option, const char *value) {
    if (option == LAP_OPTION_READ_RENAMED)
        return lap_take_rename(&lap_reading_renames, value);
    if (option == LAP_OPTION_FORCE) {
        judging->criteria.force = true;
    } else if (option == LAP_OPTION_NO_SOURCE) {
        judging->omits_source = true;
    } else if (option == LAP_OPTION_MARKDOWN || option == LAP_OPTION_JSON) {
        lap_verdict_form form = option == LAP_OPTION_JSON ? LAP_AS_JSON : LAP_AS_MARKDOWN;
        if (judging->form != LAP_AS_TABLE && judging->form != form)
            return lap_complain(LAP_EXIT_USAGE, "choose one of --json and --markdown");
        judging->form = form;
    } else {
        const char *need = take_value(judging, option, value);
        if (need)
            return lap_complain(LAP_EXIT_USAGE, "%s, not '%s'", need, value);
    }
    if (judging->form != LAP_AS_TABLE && judging->page && strcmp(judging->page, "-") == 0)
        return lap_complain(LAP_EXIT_USAGE, "--html - cannot share standard output; name a file");
    return 0;
}
