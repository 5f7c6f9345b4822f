#include "cli/packer.h"

#include "cli/system.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    GZIP_WINDOW = 16 + MAX_WBITS
};

struct lap_packer {
    FILE *file;
    z_stream stream;
    unsigned char packed[3 << 12]; /* Whole groups of base64. */
};

static void pack(lap_packer *out, const char *bytes, size_t length, int flush) {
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

lap_packer *lap_begin_packing(FILE *file) {
    lap_packer *out = malloc(sizeof *out);
    if (!out)
        return NULL;
    *out = (lap_packer){.file = file,
                        .stream = {.next_out = out->packed, .avail_out = sizeof out->packed}};
    if (deflateInit2(&out->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) == Z_OK)
        return out;
    free(out);
    return NULL;
}

int lap_pack(void *packer, const char *bytes, size_t length) {
    pack(packer, bytes, length, Z_NO_FLUSH);
    return 0;
}

void lap_end_packing(lap_packer *packer) {
    pack(packer, "", 0, Z_FINISH);
    deflateEnd(&packer->stream);
    free(packer);
}
