/* How a command says that it failed. */
#ifndef LAP_CONSOLE_COMPLAINTS_H
#define LAP_CONSOLE_COMPLAINTS_H

#include "base/error.h"
#include "base/exit_status.h"

/* Prints "gpulap: ", the message and a newline on stderr. Returns `status`. */
LAP_PRINTF(2) int lap_complain(int status, const char *format, ...);

/* Complains of what getopt_long, given a leading colon, has just refused. */
int lap_refuse_option(int option, char **argv);

#endif
