#include "channel/output_file.h"

#include "base/hash.h"
#include "channel/file_limit.h"
#include "channel/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

bool lap_session_checks_outputs(void) {
    return lap_session_settings() && lap_session_settings()->checks_outputs;
}

static bool write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += LAP_MAX(written, 0);
        size -= LAP_MAX(written, 0);
    }
    return true;
}

/* The file is opened each time, since a program may close descriptors that it does not know. */
static bool append(void *unused, const void *head, size_t head_size, const void *body,
                   size_t body_size) {
    (void)unused;
    int kept = errno, file = lap_open_in_session(LAP_OUTPUTS_FILE, O_WRONLY | O_APPEND);
    while (file >= 0 && flock(file, LOCK_EX) != 0 && errno == EINTR) {
    }
    bool fits = file < 0 || lap_file_may_reach(lseek(file, 0, SEEK_END) + head_size + body_size);
    bool written =
        file >= 0 && fits && write_all(file, head, head_size) && write_all(file, body, body_size);
    /* This fails the run, and needs no room on the disk. */
    if (!written)
        lap_note_loss("its outputs could not be written to a temporary file: %s",
                      strerror(fits ? errno : EFBIG));
    if (file >= 0) {
        flock(file, LOCK_UN);
        close(file);
    }
    errno = kept;
    return written;
}

lap_output_writer *lap_session_open_outputs(void) {
    static _Atomic uint32_t opened;
    if (!lap_session_checks_outputs())
        return NULL;
    uint64_t stream = lap_hash_word((uint64_t)lap_now(), (uint64_t)getpid() << 32 | ++opened);
    lap_output_writer *writer =
        lap_output_writer_create((lap_output_sink){.append = append}, stream);
    if (!writer)
        lap_note_loss("its outputs could not be captured: out of memory");
    lap_edits edits = lap_session_edits();
    for (size_t index = 0; index < edits.count; index++)
        lap_write_edit(writer, index, edits.items[index].name);
    return writer;
}

static _Atomic uint64_t own_frames;

static void count_frame(void *user, const lap_frame *frame, const gpulap_info *info) {
    const lap_sink *counted = user;
    own_frames++;
    counted->add(counted->user, frame, info);
}

static void settle(void *user, const gpulap_info *info, bool last) {
    const lap_sink *counted = user;
    counted->settle(counted->user, info, last);
    if (last)
        free(user);
}

void lap_count_own_frames(lap_sink *channel) {
    lap_sink *counted = lap_session_checks_outputs() ? malloc(sizeof *counted) : NULL;
    if (!counted)
        return;
    *counted = *channel;
    *channel = (lap_sink){.add = count_frame, .settle = settle, .user = counted};
}

uint64_t lap_own_frames(void) {
    return own_frames;
}
