/* Where a GPU's queue lives: a folder that only its user can enter. */
#ifndef LAP_QUEUE_FOLDER_H
#define LAP_QUEUE_FOLDER_H

#include "queue/files.h"

enum {
    LAP_MAX_GPUS = 64
};

/* Only names it. Fails if what lies there already is not private. Where the runtime folder is gone,
 * as after a logout, or is another user's, it is the one under /tmp. */
bool lap_find_queue_folder(char folder[PATH_MAX], unsigned gpu, gpulap_error *error);

/* Of the folder that the environment asks for, whether or not that is still there. */
uint32_t lap_queue_folder_id(unsigned gpu);

bool lap_make_queue_folder(const char *folder, gpulap_error *error);

/* Makes a folder within the queue's, in which pgpu names this program. */
bool lap_make_pgpu_alias(const char *folder, char alias_folder[PATH_MAX], gpulap_error *error);

#endif
