/* Statuses, errors, memory and logging: what every other header shares. */
#ifndef GPULAP_BASE_H
#define GPULAP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GPULAP_VERSION "0.1.0"

#if defined(_WIN32) && defined(GPULAP_BUILDING_DLL)
#define GPULAP_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GPULAP_API __attribute__((visibility("default")))
#else
#define GPULAP_API
#endif

/* Every time in the API is in nanoseconds. */
#define GPULAP_MILLISECOND INT64_C(1000000)
#define GPULAP_SECOND INT64_C(1000000000)

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gpulap_status {
    GPULAP_OK,
    GPULAP_ERROR_ARGUMENT,    /* A null, unknown or out-of-range argument. */
    GPULAP_ERROR_MEMORY,      /* The allocator refused, or a thread could not start. */
    GPULAP_ERROR_LIMIT,       /* Past a limit in docs/reference/library.md. */
    GPULAP_ERROR_UNBALANCED,  /* An end without its begin, or a scope outside its pass. */
    GPULAP_ERROR_TIMEOUT,     /* The time limit passed first. */
    GPULAP_ERROR_DEVICE_LOST, /* The device is lost or destroyed. */
    GPULAP_ERROR_FILE,        /* A recording could not be opened, written or read. */
    GPULAP_ERROR_REENTERED,   /* A callback tried to wait, which would deadlock. */
    GPULAP_ERROR_STAGE,       /* A graph is compiled already, or not yet. */
    GPULAP_ERROR_ALIAS,       /* Two bindings overlap, and one is written. */
    GPULAP_ERROR_ORDER,       /* A graph has a cycle, or an unknown dependency. */
    GPULAP_ERROR_STALE_READ,  /* A node reads what was not written. */
    GPULAP_ERROR_CALLBACK,    /* A node's callback failed, or broke a rule. */
    GPULAP_ERROR_WOULD_BLOCK  /* In a browser, where nothing can wait. */
} gpulap_status;

/* Why a call failed, for people. The caller owns it. */
typedef struct gpulap_error {
    gpulap_status status;
    char message[508];
} gpulap_error;

/* Works as realloc does, except that a size of 0 frees the block and returns NULL. It may be called
 * from any thread. A zeroed allocator selects the C library's. */
typedef struct gpulap_allocator {
    void *(*reallocate)(void *user, void *block, size_t size);
    void *user;
} gpulap_allocator;

/* Receives one message for each kind of fallback, limit or misuse. It may be called from any
 * thread, and must not call gpulap. The message is valid only during the call. A zeroed logger
 * discards the messages. */
typedef struct gpulap_logger {
    void (*write)(void *user, const char *message);
    void *user;
} gpulap_logger;

/* Returns a static description of the status. Any thread may call it. */
GPULAP_API const char *gpulap_status_text(gpulap_status status);

#ifdef __cplusplus
}
#endif
#endif
