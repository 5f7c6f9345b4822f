#include "compare/baseline.h"

#include <string.h>

enum {
    MAX_MEBIBYTES = 256,
    MAX_NESTING = 64 /* YAJL frees a tree by recursion. */
};

static bool is_too_long(const lap_baseline_scan *scan) {
    return scan->bytes > (size_t)MAX_MEBIBYTES << 20;
}

static void scan_byte(lap_baseline_scan *scan, char byte) {
    static const char wanted[] = "\"format\":\"" LAP_BASELINE_MARK "\"";
    if (!scan->quoted)
        scan->depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    scan->deepest = LAP_MAX(scan->deepest, scan->depth);
    scan->quoted ^= byte == '"' && !scan->escaped;
    scan->escaped = byte == '\\' && !scan->escaped;
    bool continues = scan->depth == 1 && byte == wanted[scan->matched];
    scan->matched = continues ? scan->matched + 1 : byte == '"';
    scan->is_baseline |= scan->matched == sizeof wanted - 1;
    scan->matched %= sizeof wanted - 1;
}

bool lap_scan_for_baseline(lap_baseline_scan *scan, const char *bytes, size_t length) {
    for (size_t at = 0; at < length && !is_too_long(scan); at++) {
        scan->bytes++;
        /* White space, and a byte order mark. */
        if (!scan->quoted && strchr(" \t\r\n\xEF\xBB\xBF", bytes[at]))
            continue;
        if (scan->deepest == 0 && bytes[at] != '{')
            return false;
        scan_byte(scan, bytes[at]);
    }
    return !is_too_long(scan);
}

bool lap_baseline_fits(const lap_baseline_scan *scan, gpulap_error *error) {
    if (is_too_long(scan))
        return lap_fail(error, GPULAP_ERROR_LIMIT, "the baseline is over %d MiB", MAX_MEBIBYTES);
    if (scan->deepest > MAX_NESTING)
        return lap_fail(error, GPULAP_ERROR_LIMIT, "the baseline nests over %d deep", MAX_NESTING);
    return true;
}
