#include "cli/html.h"

#include "cli/outputs.h"
#include "cli/summary.h"
#include "cli/system.h"
#include "console/complaints.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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
        lap_base64(out->packed, sizeof out->packed - stream->avail_out, text, sizeof text);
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
    const char *ending = strrchr(path, '.');
    lap_file_facts input =
        strcmp(recording, "-") == 0 ? lap_facts_of_file(stdin) : lap_facts_of_path(recording);
    return (ending && strcmp(ending, ".json") == 0) ||
           (input.type == LAP_FILE_REGULAR && lap_is_one_file(input, lap_facts_of_path(path)));
}

static bool print_page_of(FILE *file, const void *recording) {
    return lap_report_with_frames(recording, print_page, file);
}

bool lap_write_page(const char *recording, const char *path, bool then_open) {
    char temporary[PATH_MAX];
    if (path && strcmp(path, "-") == 0)
        return print_page_of(stdout, recording);
    if (path && would_replace_recording(recording, path))
        return lap_complain(false, "--html names the page to write, and %s looks like a recording",
                            path);
    if (!path && !lap_make_temporary_page(temporary))
        return false;
    const char *written =
        lap_write_output(path ? path : temporary, LAP_PAGE_FILE, print_page_of, recording);
    if (!written && !path)
        remove(temporary);
    return written && (!then_open || lap_show_page(written));
}
