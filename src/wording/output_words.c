#include "wording/output_words.h"

#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *lap_outputs_clause(const lap_output_result *result) {
    static const char *const clauses[] = {"", "the output is the same", "the output is unchecked",
                                          "the output differs"};
    if (result->verdict == LAP_OUTPUTS_SAME && result->unread_shaders)
        return "what the program read back or presented is the same";
    return clauses[result->verdict];
}

static lap_words output_called(const char *name) {
    return *name ? lap_say("'%s'", name) : lap_say("an output");
}

static lap_words frames_covered(const lap_output_result *result) {
    return result->frames == 0   ? (lap_words){""}
           : result->frames == 1 ? lap_say(" in the first frame")
                                 : lap_say(" in the first %" PRIu64 " frames", result->frames);
}

lap_words lap_unchecked_reason(const lap_output_result *result) {
    switch (result->cause) {
    case LAP_CHECKED:
        return lap_say("%s", result->from_baseline ? "the bench could not check it" : "");
    case LAP_CHECK_RUN_FAILED:
    case LAP_CHECK_GAP:
        return lap_say("%s", result->text);
    case LAP_CHECK_DAMAGED:
        return lap_say("the temporary file of a checking run could not be read");
    case LAP_CHECK_NOTHING:
        return lap_say("%s read back no buffer and presented no picture%s",
                       result->old_count   ? "the new side"
                       : result->new_count ? "the old side"
                                           : "the program",
                       frames_covered(result).text);
    case LAP_CHECK_BLANK:
        return lap_say(
            "everything that the program read back or presented was zero, which proves nothing");
    case LAP_CHECK_UNREACHED:
        return lap_say("nothing that depends on %s was read back or presented, or it was all zero",
                       result->text);
    case LAP_CHECK_UNREPEATED:
        return lap_say("the old side's output changes from one run to the next");
    case LAP_CHECK_FEWER:
        return lap_say("the new side had made only %" PRIu64 " of the %" PRIu64
                       " outputs when its run was ended",
                       result->compared, result->old_count);
    case LAP_CHECK_NOT_KEPT:
        return lap_say("%s is not identical, and came after the first %d MiB of outputs, so the "
                       "tolerance could not be applied; --frames would end the runs sooner",
                       output_called(result->text).text, LAP_MAX_KEPT_MEBIBYTES);
    case LAP_CHECK_CONTESTED:
        return lap_say("%s is within the tolerance if it holds floats, but a shader may have put "
                       "integers there; if it holds floats, give --output-type f32",
                       output_called(result->text).text);
    }
    return (lap_words){""};
}

static lap_words unread_shaders(const lap_output_result *result) {
    uint64_t count = result->unread_shaders;
    if (count == 0)
        return (lap_words){""};
    return count == 1
               ? lap_say(" The shader '%s' was not checked, because its result is never read back.",
                         result->unread_name)
               : lap_say(" %" PRIu64 " shaders, including '%s', were not checked, because their "
                         "results are never read back.",
                         count, result->unread_name);
}

lap_words lap_outputs_summary(const lap_output_result *result) {
    uint64_t count = result->compared;
    lap_words within = frames_covered(result);
    lap_words all = count == 1   ? lap_say("The only output%s", within.text)
                    : count == 2 ? lap_say("Both outputs%s", within.text)
                                 : lap_say("All %" PRIu64 " outputs%s", count, within.text);
    if (result->verdict == LAP_OUTPUTS_NOT_ASKED)
        return (lap_words){""};
    if (result->from_baseline)
        return lap_say("A baseline keeps no details of the output check.");
    if (result->verdict == LAP_OUTPUTS_UNCHECKED)
        return lap_say("The outputs could not be checked, since %s.",
                       lap_unchecked_reason(result).text);
    if (result->verdict == LAP_OUTPUTS_SAME)
        return lap_say("%s %s %s.%s", all.text, count == 1 ? "is" : "are",
                       result->rounded ? "the same within the tolerance" : "identical",
                       unread_shaders(result).text);
    lap_words counts =
        lap_say("The old side has %" PRIu64 " output%s%s, and the new side has %" PRIu64 ".",
                result->old_count, lap_plural(result->old_count), within.text, result->new_count);
    if (result->differing == 0)
        return result->old_count != result->new_count
                   ? counts
                   : lap_say("The two sides do not read back or present the same things.");
    lap_words some =
        lap_say("%" PRIu64 " of the %" PRIu64 " outputs%s", result->differing, count, within.text);
    bool uneven = !result->frames && result->old_count != result->new_count;
    return lap_say("%s differ%s.%s%s", result->differing == count ? all.text : some.text,
                   result->differing == 1 ? "s" : "", uneven ? " " : "", uneven ? counts.text : "");
}

/* With the fewest digits, from six, that tell it from the other. */
static lap_words number_text(double value, double other) {
    if (isnan(value))
        return lap_say("NaN");
    if (isinf(value))
        return lap_say(value > 0 ? "infinity" : "-infinity");
    if (value == floor(value) && fabs(value) < 1e15)
        return lap_say("%.0f", value);
    int digits = 6;
    while (digits < 17 &&
           strcmp(lap_say("%.*g", digits, value).text, lap_say("%.*g", digits, other).text) == 0)
        digits++;
    return lap_say("%.*g", digits, value);
}

static lap_words name_of(const lap_output_difference *difference) {
    lap_words name = lap_say(" '%s'", difference->name);
    lap_words picture = lap_say(" (a %" PRIu32 "×%" PRIu32 " picture, %s)", difference->width,
                                difference->height, *difference->type ? difference->type : "bytes");
    lap_words number = lap_say("output %" PRIu64, difference->number + 1);
    return lap_say("%s%s%s of frame %" PRIu64,
                   difference->presented ? "the presented surface"
                   : *difference->name   ? "buffer"
                                         : number.text,
                   *difference->name ? name.text : "", difference->width ? picture.text : "",
                   difference->frame);
}

static lap_words place_of(const lap_output_difference *difference) {
    if (difference->width)
        return lap_say("x %" PRIu32 ", y %" PRIu32, difference->x, difference->y);
    return difference->index >= 0 ? lap_say("index %" PRId64, difference->index)
                                  : lap_say("byte %" PRIu64, difference->offset);
}

static lap_words change_of(const lap_output_difference *difference) {
    lap_words from = number_text(difference->old_value, difference->new_value);
    lap_words to = number_text(difference->new_value, difference->old_value);
    return difference->channel
               ? lap_say("%s went from %s to %s", difference->channel, from.text, to.text)
               : lap_say("%s became %s", from.text, to.text);
}

lap_words lap_difference_text(const lap_output_result *result, size_t index) {
    const lap_output_difference *difference = &result->differences[index];
    static const char *const sequels[] = {
        [LAP_AS_TYPE_SAYS] = "",
        [LAP_EXACT_UNTYPED] = (" The type of these bytes is not known, so they must match exactly; "
                               "if they are floats, give --output-type f32."),
        [LAP_EXACT_WHOLE_NUMBERS] = " These floats are whole numbers, so they must match exactly.",
        [LAP_EXACT_MOST_PIXELS] =
            " A difference of one step is tolerated in at most half of the pixels."};
    if (difference->old_size != difference->new_size)
        return lap_say("The size of %s went from %" PRIu64 " bytes to %" PRIu64 ".",
                       name_of(difference).text, difference->old_size, difference->new_size);
    const char *noun = difference->width ? "pixel" : *difference->type ? "value" : "byte";
    const char *excuse =
        result->verdict == LAP_OUTPUTS_SAME ? ", but only within the tolerance" : "";
    if (difference->values == 1)
        return lap_say("In %s, the only %s differs%s: %s.%s", name_of(difference).text, noun,
                       excuse, change_of(difference).text, sequels[difference->exactness]);
    double largest = difference->largest;
    lap_words amount = largest == floor(largest) && largest < 1e15 ? lap_say(" %.0f,", largest)
                                                                   : lap_say(" %.3g,", largest);
    return lap_say("In %s, %" PRIu64 " of %" PRIu64
                   " %ss differ%s%s. The largest difference is%s at %s, where %s.%s",
                   name_of(difference).text, difference->differing, difference->values, noun,
                   difference->differing == 1 ? "s" : "", excuse, isinf(largest) ? "" : amount.text,
                   place_of(difference).text, change_of(difference).text,
                   sequels[difference->exactness]);
}
