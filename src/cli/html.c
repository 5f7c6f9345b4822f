#include "cli/html.h"

#include "cli/record/destination.h"
#include "cli/report.h"
#include "cli/text.h"

#include <errno.h>
#include <fcntl.h>
#include <resolv.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

/* The page on each side of its data, from web/panels/build.js. */
extern const char lap_page_head[], lap_page_tail[];

/* The data goes in as gzip, in base64. That makes it a tenth of the size, and no label can end its
 * element. */
typedef struct packer {
    FILE *file;
    z_stream stream;
    unsigned char packed[3 << 12]; /* Whole groups of base64. */
} packer;

static void pack(packer *out, const char *bytes, size_t length, int flush) {
    z_stream *stream = &out->stream;
    stream->next_in = (Bytef *)bytes;
    stream->avail_in = (uInt)length;
    for (bool full = true; full;) {
        deflate(stream, flush);
        full = stream->avail_out == 0;
        if (!full && flush != Z_FINISH)
            return;
        char text[sizeof out->packed / 3 * 4 + 1];
        b64_ntop(out->packed, sizeof out->packed - stream->avail_out, text, sizeof text);
        fputs(text, out->file);
        stream->next_out = out->packed;
        stream->avail_out = sizeof out->packed;
    }
}

static int pack_more(void *out, const char *bytes, size_t length) {
    pack(out, bytes, length, Z_NO_FLUSH);
    return 0;
}

static bool print_page(FILE *file, const lap_report *report) {
    enum {
        GZIP_WINDOW = 16 + MAX_WBITS
    };
    packer out = {.file = file, .stream = {.next_out = out.packed, .avail_out = sizeof out.packed}};
    if (deflateInit2(&out.stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    lap_json json = {.output = {.write = pack_more, .user = &out}};
    fputs(lap_page_head, file);
    lap_json_open_document(&json);
    lap_json_panels(&json, report);
    lap_json_end(&json);
    pack(&out, "", 0, Z_FINISH);
    deflateEnd(&out.stream);
    fputs(lap_page_tail, file);
    return true;
}

static bool would_replace_recording(const char *recording, const char *path) {
    struct stat from, to;
    int found = strcmp(recording, "-") == 0 ? fstat(STDIN_FILENO, &from) : stat(recording, &from);
    const char *ending = strrchr(path, '.');
    return (ending && strcmp(ending, ".json") == 0) ||
           (found == 0 && stat(path, &to) == 0 && from.st_dev == to.st_dev &&
            from.st_ino == to.st_ino);
}

static bool write_whole(const char *recording, const lap_destination *to) {
    FILE *file = fopen(to->partial, "wbe");
    if (!file)
        return lap_complain(false, "cannot write %s: %s", to->final, strerror(errno));
    bool printed = lap_report_with_frames(recording, print_page, file), written = !ferror(file);
    written &= fclose(file) == 0;
    if (printed && written && rename(to->partial, to->final) == 0)
        return true;
    if (printed)
        lap_complain(false, "cannot write %s: %s", to->final, strerror(errno));
    unlink(to->partial);
    return false;
}

/* Some openers last as long as the browser does, so only one that fails soon is waited for. */
static bool open_page(char *path) {
    char *browser = getenv("BROWSER");
    char *arguments[] = {browser && *browser ? browser : "xdg-open", path, NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
    pid_t child;
    int error = posix_spawnp(&child, *arguments, &quiet, NULL, arguments, environ), status = 0;
    posix_spawn_file_actions_destroy(&quiet);
    for (int tries = 0; !error && tries < 200 && waitpid(child, &status, WNOHANG) == 0; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 10 * GPULAP_MILLISECOND}, NULL);
    if (error || status)
        return lap_complain(false, "%s could not open the page (%s). It is at %s", *arguments,
                            error ? strerror(error) : "it failed", path);
    return lap_complain(true, "opened %s", path);
}

static bool make_temporary(char path[PATH_MAX]) {
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    snprintf(path, PATH_MAX, "%s/gpulap-XXXXXX.html", folder);
    int file = mkstemps(path, (int)strlen(".html"));
    if (file < 0)
        return lap_complain(false, "cannot make a page in %s: %s", folder, strerror(errno));
    close(file);
    return true;
}

bool lap_write_page(const char *recording, const char *path, bool then_open) {
    char temporary[PATH_MAX];
    lap_destination to;
    if (path && strcmp(path, "-") == 0)
        return lap_report_with_frames(recording, print_page, stdout);
    if (path && would_replace_recording(recording, path))
        return lap_complain(false, "--html names the page to write, and %s looks like a recording",
                            path);
    if (!path && !make_temporary(temporary))
        return false;
    bool written =
        lap_choose_destination(&to, path ? path : temporary) && write_whole(recording, &to);
    if (!written && !path)
        unlink(temporary);
    return written && (!then_open || open_page(to.final));
}
