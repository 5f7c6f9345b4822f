/* Each GPU's device node, and the GPU to take when none is named. Every job asks, so this reads
 * only the kernel's files: NVIDIA's library takes far longer to start than a job may. `root` is the
 * folder above sys, proc and dev. */
#ifndef LAP_QUEUE_NODES_H
#define LAP_QUEUE_NODES_H

#include "queue/sensors.h"

/* GPUs are numbered as lap_open_gpus does. False if that one has no node. */
bool lap_find_node(const char *root, unsigned gpu, char path[PATH_MAX]);

/* The first discrete GPU, or else 0. */
unsigned lap_default_gpu(const char *root);

#endif
