/* Has the gpulap command print a recording's table. */
#ifndef DEMO_TABLE_H
#define DEMO_TABLE_H

/* Returns the command's exit status, or complains and returns EXIT_FAILURE. */
int table_print(const char *recording);

#endif
