#ifndef LAP_CHANNEL_FILE_LIMIT_H
#define LAP_CHANNEL_FILE_LIMIT_H

#include <stdbool.h>
#include <sys/resource.h>

/* Growing a file past the program's limit would end it with a signal. */
static inline bool lap_file_may_reach(rlim_t bytes) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

#endif
