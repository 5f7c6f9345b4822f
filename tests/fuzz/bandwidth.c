/* Any text gives no bandwidth, or one whose figures a recording holds exactly. */
#include "measured/bandwidth.h"

#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    if (!text)
        return 0;
    lap_bandwidth read = lap_parse_bandwidth(text, "Example GPU");
    bool sound = read.bytes_per_second == 0
                     ? read.cache_bytes == 0
                     : read.bytes_per_second < 0x1p53 && read.cache_bytes >> 53 == 0 &&
                           strstr(text, " Example GPU\n");
    free(text);
    if (!sound)
        abort();
    return 0;
}
