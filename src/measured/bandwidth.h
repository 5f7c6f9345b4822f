/* What gpulap doctor measured of a device's memory, kept in the user's cache by the device's name.
 * Writing and recalling block on the disk. */
#ifndef LAP_MEASURED_BANDWIDTH_H
#define LAP_MEASURED_BANDWIDTH_H

#include "base/files.h"

/* Zeroed, it is not known. The figures are as in gpulap_info. */
typedef struct lap_bandwidth {
    double bytes_per_second;
    uint64_t cache_bytes;
} lap_bandwidth;

/* False if the user has no cache. */
bool lap_bandwidth_path(const char *device, char path[LAP_PATH_BYTES]);

/* The path's folder must exist. False, with errno set, on failure. */
bool lap_write_bandwidth(const char *path, const char *device, lap_bandwidth bandwidth);

/* From such a file's text. None, unless it is whole and of that device. */
lap_bandwidth lap_parse_bandwidth(const char *text, const char *device);

/* A file that is missing or damaged gives none. */
lap_bandwidth lap_recall_bandwidth(const char *device);

#endif
