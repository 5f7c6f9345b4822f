/* Has the gpulap command print a recording's table, or save its page. */
#ifndef DEMO_TABLE_H
#define DEMO_TABLE_H

/* Each returns the command's exit status, or complains and returns EXIT_FAILURE. */
int table_print(const char *recording);
int table_save_page(const char *recording, const char *page);

#endif
