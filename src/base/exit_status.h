/* What a command exits with, beside EXIT_SUCCESS and EXIT_FAILURE. */
#ifndef LAP_BASE_EXIT_STATUS_H
#define LAP_BASE_EXIT_STATUS_H

enum {
    LAP_EXIT_USAGE = 2,
    LAP_EXIT_REGRESSION,
    LAP_EXIT_UNDECIDED
};

#endif
