#include "channel/session.h"

#include "channel/channel.h"
#include "channel/edit_file.h"
#include "channel/file_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROGRAM_PREFIX "%.200s: "

static char folder[PATH_MAX];
static lap_settings settings;
static bool has_settings;
static lap_edits edits;

/* Kept from the first use, since a program may clear its environment. */
static void find_folder(void) {
    const char *named = getenv(LAP_FOLDER_VARIABLE);
    snprintf(folder, sizeof folder, "%s", named ? named : "");
}

static bool find_in_folder(const char *name, char path[PATH_MAX + 32]) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folder);
    snprintf(path, PATH_MAX + 32, "%s/%s", folder, name);
    return *folder != '\0';
}

int lap_open_in_session(const char *name, int flags) {
    char path[PATH_MAX + 32];
    return find_in_folder(name, path) ? open(path, flags | O_CLOEXEC) : -1;
}

void lap_note(lap_note_kind kind, const char *text) {
    int kept = errno, file = lap_open_in_session(LAP_NOTES_FILE, O_WRONLY | O_APPEND);
    if (file >= 0) {
        /* One write, so that notes from several processes do not mix. */
        char note[PATH_MAX + 2];
        snprintf(note, sizeof note, "%c%s", kind, text);
        size_t size = strlen(note) + 1;
        bool fits = lap_file_may_reach(lseek(file, 0, SEEK_END) + size);
        ssize_t unchecked = fits ? write(file, note, size) : 0;
        (void)unchecked;
        close(file);
    }
    errno = kept;
}

__attribute__((format(printf, 2, 0))) static void
note_message(lap_note_kind kind, const char *format, va_list arguments) {
    char message[1024];
    int used = snprintf(message, sizeof message, PROGRAM_PREFIX, program_invocation_short_name);
    vsnprintf(message + used, sizeof message - (size_t)used, format, arguments);
    lap_note(kind, message);
}

void lap_note_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_message(LAP_NOTE_MESSAGE, format, arguments);
    va_end(arguments);
}

void lap_note_loss(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_message(LAP_NOTE_MESSAGE, format, arguments);
    va_end(arguments);
    char path[PATH_MAX + 32];
    int kept = errno;
    if (find_in_folder(LAP_WHOLE_FILE, path))
        unlink(path);
    errno = kept;
}

void lap_note_unhooked(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note_message(LAP_NOTE_UNHOOKED, format, arguments);
    va_end(arguments);
}

void lap_note_vulkan_device(void) {
    char program[256];
    snprintf(program, sizeof program, PROGRAM_PREFIX, program_invocation_short_name);
    lap_note(LAP_NOTE_VULKAN_DEVICE, program);
}

static void read_settings(void) {
    int file = lap_open_in_session(LAP_SETTINGS_FILE, O_RDONLY);
    if (file < 0)
        return;
    has_settings = read(file, &settings, sizeof settings) == sizeof settings &&
                   strncmp(settings.build, LAP_BUILD, sizeof settings.build) == 0;
    close(file);
    if (!has_settings)
        lap_note_unhooked(
            "it has the capture library of gpulap " LAP_BUILD
            ", so its WebGPU calls were not watched. Link it again with this gpulap's.");
}

const lap_settings *lap_session_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return has_settings ? &settings : NULL;
}

static void read_edits(void) {
    int file = lap_open_in_session(LAP_EDITS_FILE, O_RDONLY);
    edits = lap_map_edit_file(file);
    if (file >= 0)
        close(file);
    if (edits.count == 0)
        lap_note_message("cannot read the edited shaders from %s", folder);
}

lap_edits lap_session_edits(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lap_session_settings() && settings.has_edits)
        pthread_once(&once, read_edits);
    return edits;
}

void lap_note_edit(const lap_edit *edit, lap_edit_fate fate, const char *message) {
    if (fate == LAP_EDIT_SUSPECTED && settings.original_had_errors)
        return;
    lap_note(LAP_NOTE_EDIT, lap_write_edit_report(edit, fate, message).text);
    if (fate != LAP_EDIT_SWAPPED)
        _exit(EXIT_FAILURE);
}

static void end_when_told(int number, siginfo_t *received, void *context) {
    (void)context;
    if (received->si_code == SI_QUEUE)
        _exit(EXIT_SUCCESS);
    raise(number);
}

/* A program that gpulap bench ends has not failed, and a shell must go on with `one && other`. */
static void succeed_when_ended(void) {
    struct sigaction action;
    if (sigaction(SIGTERM, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    action =
        (struct sigaction){.sa_sigaction = end_when_told, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGTERM, &action, NULL);
}

lap_faults *lap_session_open_faults(void) {
    return lap_session_settings() ? lap_faults_open(folder) : NULL;
}

bool lap_session_open_channel(const lap_faults *faults, lap_sink *sink) {
    if (lap_session_settings() && settings.ends_programs &&
        (settings.window.frames || settings.window.duration_ns))
        succeed_when_ended();
    bool opened = lap_channel_open(folder, program_invocation_short_name, faults, sink);
    if (!opened)
        lap_note_loss("a device went untimed: cannot make a file in %s: %s", folder,
                      strerror(errno));
    return opened;
}
