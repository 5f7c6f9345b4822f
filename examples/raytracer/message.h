/* Lines for the terminal. File names and what libraries say about files are untrusted, so each
 * character that could steer a terminal is shown as a question mark. */
#ifndef DEMO_MESSAGE_H
#define DEMO_MESSAGE_H

/* To standard output. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

/* To standard error, after the program's name. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Complains, and is false. A macro, so that static analysis sees as much. */
#define FAIL(...) (complain(__VA_ARGS__), false)

#endif
