/* Saves a picture from the device as a PNG. */
#ifndef DEMO_SNAPSHOT_H
#define DEMO_SNAPSHOT_H

#include "resources.h"

/* The picture is RGBA8. Complains on failure. */
bool snapshot_save(const example_device *gpu, const image *picture, extent size, const char *path);

#endif
