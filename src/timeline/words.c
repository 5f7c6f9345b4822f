/* The names that recordings and reports use. Released names never change. */
#include "timeline/frame.h"

#include <stdio.h>
#include <string.h>

#define WORD(table, value) ((size_t)(value) < LAP_COUNT(table) ? (table)[value] : NULL)

static const char *const details[] = {"spans", "laps", "frame", "fence", "dispatches"};
static const char *const kinds[] = {"compute", "render", "copy",    "group",  "dispatches",
                                    "draws",   "cpu",    "encoder", "submit", "unknown"};
static const char *const activities[] = {"other", "pipeline", "shader",    "upload",
                                         "wait",  "stall",    "rejection", "stale-read"};
static const char *const sources[] = {"none",     "pass",  "encoder",  "in-pass", "lap",
                                      "children", "fence", "imported", "split"};

static const char *const reasons[LAP_REASON_COUNT][2] = {
    [GPULAP_MEASURED] = {"measured", "measured"},
    [GPULAP_REASON_CPU_ONLY] = {"cpu-only", "the scope runs only on the CPU"},
    [GPULAP_REASON_DETAIL] = {"detail", "this detail does not time it"},
    [GPULAP_REASON_NO_TIMESTAMPS] = {"no-timestamps", "the device has no timestamps"},
    [GPULAP_REASON_NO_TICK_PERIOD] = {"no-tick-period", "the timestamp period is unknown"},
    [GPULAP_REASON_NO_ENCODER_STAMPS] = {"no-encoder-stamps",
                                         "the device has no timestamps between passes"},
    [GPULAP_REASON_NO_IN_PASS_STAMPS] = {"no-in-pass-stamps",
                                         "the device has no timestamps inside passes"},
    [GPULAP_REASON_OWN_STAMPS] = {"own-stamps", "the pass has timestamp writes of its own"},
    [GPULAP_REASON_UNSPLIT] = {"unsplit", "the pass could not be split here"},
    [GPULAP_REASON_REFERENCE] = {"reference", "reference frames do not time it"},
    [GPULAP_REASON_UNTIMED_WORK] = {"untimed-work",
                                    "a submit held work that gpulap did not see encoded"},
    [GPULAP_REASON_CONCURRENT] = {"concurrent", "it runs at the same time as other work"},
    [GPULAP_REASON_OVERWRITTEN] = {"overwritten",
                                   "the commands ran again before their timestamps were read"},
    [GPULAP_REASON_NO_SLOTS] = {"no-slots", "no timestamp queries were free"},
    [GPULAP_REASON_DROPPED] = {"dropped", "too many earlier results were still unread"},
    [GPULAP_REASON_ZERO_STAMPS] = {"zero-stamps",
                                   "the timestamps were zero, which can mean an empty pass"},
    [GPULAP_REASON_MISSING_STAMP] = {"missing-stamp", "one of the two timestamps is missing"},
    [GPULAP_REASON_BACKWARDS] = {"backwards", "the timestamps run backwards"},
    [GPULAP_REASON_STALE] = {"stale", "the timestamps are left over from earlier work"},
    [GPULAP_REASON_IMPLAUSIBLE] = {"implausible", "the CPU clock contradicts the timestamps"},
    [GPULAP_REASON_BELOW_RESOLUTION] = {"below-resolution",
                                        "it is shorter than one step of the clock"},
    [GPULAP_REASON_BELOW_FENCE_FLOOR] = {"below-fence-floor",
                                         "it is too short to time with a fence"},
    [GPULAP_REASON_OVERLAPPED] = {"overlapped", "it finished before an earlier pass did"},
    [GPULAP_REASON_UNCLOSED] = {"unclosed", "the scope was never ended"},
    [GPULAP_REASON_INCOMPLETE] = {"incomplete", "part of it went untimed"},
    [GPULAP_REASON_NO_WORK] = {"no-work", "gpulap saw no GPU work in it"},
    [GPULAP_REASON_READBACK_FAILED] = {"readback-failed", "the timestamps could not be read back"},
    [GPULAP_REASON_DEVICE_LOST] = {"device-lost", "the device was lost"},
    [GPULAP_REASON_UNFINISHED] = {"unfinished", "the work was still running when profiling ended"},
    [GPULAP_REASON_NOT_SAMPLED] = {"not-sampled", "sampling left it out"},
    [GPULAP_REASON_OVER_BUDGET] = {"over-budget",
                                   "the requested detail would exceed the overhead budget"},
    [GPULAP_REASON_NO_FRAMES] = {"no-frames", "the trace does not mark frames"},
    [GPULAP_REASON_NO_LAPS] = {"no-laps", "a pass needs both of its timestamps under Emscripten"},
    [GPULAP_REASON_FROZEN] = {"frozen", "the job was frozen, or gave way to another"},
    [LAP_REASON_UNKNOWN] = {"unknown", "something happened that only a newer gpulap knows about"},
};

/* Apart from their texts, which the npm package's timing module then leaves out. */
static const char *const boundary_names[LAP_BOUNDARY_COUNT] = {
    [LAP_BY_CALL] = "call",         [LAP_BY_PRESENT] = "present", [LAP_BY_WAIT] = "wait",
    [LAP_BY_READBACK] = "readback", [LAP_BY_SUBMIT] = "submit",   [LAP_BY_TICK] = "tick",
    [LAP_BY_SIZE] = "size",         [LAP_BY_UNKNOWN] = "unknown", [LAP_BY_EXIT] = "exit",
};
static const char *const boundary_texts[LAP_BOUNDARY_COUNT] = {
    [LAP_BY_CALL] = "the program's own call",
    [LAP_BY_PRESENT] = "a present",
    [LAP_BY_WAIT] = "a blocking wait",
    [LAP_BY_READBACK] = "a readback",
    [LAP_BY_SUBMIT] = "a submit",
    [LAP_BY_TICK] = "an animation-frame tick",
    [LAP_BY_SIZE] = "the limit on a frame's size",
    [LAP_BY_UNKNOWN] = "something that only a newer gpulap knows",
    [LAP_BY_EXIT] = "the program's exit",
};

const char *lap_boundary_name(lap_boundary boundary) {
    return boundary_names[boundary];
}

const char *lap_boundary_text(lap_boundary boundary) {
    return boundary_texts[boundary];
}

lap_boundary lap_boundary_named(const char *name) {
    lap_boundary boundary = LAP_BY_CALL;
    while (boundary != LAP_BOUNDARY_COUNT && strcmp(name, lap_boundary_name(boundary)) != 0)
        boundary++;
    return boundary;
}

static const char numbered_submit[] = "submit ";

lap_submit_name lap_name_submit(uint32_t submit) {
    /* Later ones share a name, so that they cannot use up all names. */
    lap_submit_name name = {"later submits"};
    if (submit <= 64)
        snprintf(name.text, sizeof name.text, "%s%u", numbered_submit, (unsigned)submit);
    return name;
}

bool lap_is_submit_name(const char *name) {
    size_t stem = strlen(numbered_submit);
    return strncmp(name, numbered_submit, stem) == 0 &&
           !name[stem + strspn(name + stem, "0123456789")];
}

const char *gpulap_detail_name(gpulap_detail detail) {
    return detail == LAP_DETAIL_UNKNOWN ? "unknown" : WORD(details, detail);
}

const char *gpulap_kind_name(gpulap_kind kind) {
    return WORD(kinds, kind);
}

const char *gpulap_activity_name(gpulap_activity activity) {
    return WORD(activities, activity);
}

const char *gpulap_source_name(gpulap_source source) {
    return WORD(sources, source);
}

const char *gpulap_sharing_name(gpulap_sharing sharing) {
    static const char *const names[] = {[GPULAP_SHARING_UNCHECKED] = "unchecked",
                                        [GPULAP_SHARING_ALONE] = "alone",
                                        [GPULAP_SHARING_SHARED] = "shared"};
    return WORD(names, sharing);
}

const char *gpulap_host_name(gpulap_host host) {
    static const char *const names[] = {[GPULAP_HOST_UNKNOWN] = "unknown",
                                        [GPULAP_HOST_LIBRARY] = "library",
                                        [GPULAP_HOST_UNMODIFIED] = "unmodified",
                                        [GPULAP_HOST_JAVASCRIPT] = "javascript"};
    return WORD(names, host);
}

const char *gpulap_reason_name(gpulap_reason reason) {
    return (size_t)reason < LAP_COUNT(reasons) ? reasons[reason][0] : NULL;
}

const char *gpulap_reason_text(gpulap_reason reason) {
    return (size_t)reason < LAP_COUNT(reasons) ? reasons[reason][1] : NULL;
}

bool gpulap_detail_from_name(const char *name, gpulap_detail *detail) {
    for (size_t index = 0; name && detail && index < LAP_COUNT(details); index++) {
        if (strcmp(name, details[index]) == 0) {
            *detail = (gpulap_detail)index;
            return true;
        }
    }
    return false;
}
