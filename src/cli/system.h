/* What the portable commands ask of the operating system, beyond the C library. */
#ifndef LAP_CLI_SYSTEM_H
#define LAP_CLI_SYSTEM_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* Before any input or output, which is then bytes, and UTF-8 on a terminal. */
void lap_set_up_streams(void);

/* Until the last of these, a signal that ends the command removes the file whose name `draft` then
 * holds, and a limit on a file's size is only a failed write. From the second on, such a signal
 * waits, so that it cannot leave an earlier file half replaced. */
void lap_guard_draft(const char *draft);
void lap_hold_signals(void);
void lap_stop_guarding_draft(void);

/* These two complain if they fail. */
bool lap_make_temporary_page(char path[PATH_MAX]);
bool lap_show_page(const char *path);

/* The text has room for 4 characters for each 3 bytes, and a NUL. */
void lap_base64(const unsigned char *bytes, size_t length, char *text, size_t room);

#endif
