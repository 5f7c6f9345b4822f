#include "cli/record/overlap.h"

#include "reader/reader.h"
#include "recording/format.h"

#include <stdio.h>
#include <stdlib.h>

/* Two runs never agree on the last of these. */
typedef struct tally {
    uint64_t frames, spans, graph_runs, cpu_ns;
} tally;

static void add_frame(void *user, size_t part, const lap_frame *frame) {
    tally *of = (tally *)user + part;
    of->frames++;
    of->spans += frame->spans.count;
    of->graph_runs += frame->runs.count;
    of->cpu_ns += (uint64_t)frame->view.cpu_ns;
}

/* Returns the number of parts, which is 0 if it is not a recording. */
static size_t tally_parts(const char *path, tally parts[LAP_MAX_PARTS]) {
    FILE *file = lap_open_file(path, LAP_OPEN_TO_READ);
    if (!file)
        return 0;
    lap_recording *recording = lap_read_recording(file, add_frame, parts, &(gpulap_error){0});
    fclose(file);
    size_t count = recording ? recording->parts.count : 0;
    lap_recording_free(recording);
    return count;
}

static bool holds_all_of(const char *ours, const char *theirs) {
    tally *own = calloc(2 * (size_t)LAP_MAX_PARTS, sizeof *own);
    bool held = false;
    if (own && tally_parts(theirs, own) == 1) {
        tally *parts = own + LAP_MAX_PARTS;
        held = own->frames == 0;
        for (size_t part = tally_parts(ours, parts); part-- > 0;)
            held |= parts[part].frames == own->frames && parts[part].spans == own->spans &&
                    parts[part].graph_runs == own->graph_runs && parts[part].cpu_ns == own->cpu_ns;
    }
    free(own);
    return held;
}

void lap_supersede_own_recording(lap_destination *to) {
    lap_file_facts now = lap_facts_of_path(to->wanted.path);
    if (now.type == LAP_FILE_REGULAR && !lap_is_untouched(&to->wanted, now) &&
        holds_all_of(to->draft, to->wanted.path))
        to->wanted.found = now;
}
