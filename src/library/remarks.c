/* Passes a graph's remarks and refusals to an inspector, and to its frames. */
#include "library/inspector.h"

#include <stdio.h>

void lap_remark_on(gpulap_inspector *inspector, gpulap_activity activity, const char *text) {
    if (!LAP_OWN(inspector))
        return;
    lap_frames *frames = inspector->frames;
    if (frames)
        lap_end_cpu_scope(frames, lap_begin_cpu_scope(frames, text), activity);
    text = lap_intern(inspector->names, text, SIZE_MAX);
    lap_lock(&inspector->mutex);
    lap_add_remark(&inspector->core->remarks, activity, text, inspector->core->next_frame);
    lap_unlock(&inspector->mutex);
}

void lap_note_rejection(gpulap_inspector *inspector, const char *message) {
    char cause[sizeof(gpulap_error)];
    const char *advice = strrchr(message, '.');
    snprintf(cause, sizeof cause, "%.*s",
             (int)(advice ? (size_t)(advice - message) : strlen(message)), message);
    lap_remark_on(inspector, GPULAP_ACTIVITY_REJECTION, cause);
}

void lap_tell_refusal(gpulap_inspector *inspector, const lap_refusal *refusal) {
    if (!LAP_OWN(inspector))
        return;
    /* Asking first keeps a message that differs each frame from using up the names. */
    lap_lock(&inspector->mutex);
    const lap_remarks *remarks = &inspector->core->remarks;
    bool news = lap_is_new_refusal(remarks, refusal->text),
         full = remarks->refusal_count == LAP_KEPT_REFUSALS;
    lap_unlock(&inspector->mutex);
    if (news)
        lap_remark_on(inspector, GPULAP_ACTIVITY_REJECTION,
                      full ? "gpulap_* calls besides these were refused too" : refusal->text);
}
