/* Carries one device's frames from a watched program to gpulap record, through a ring in a shared
 * file. What is sent outlives the sender, however that ends, and sending makes no system call. */
#ifndef LAP_CHANNEL_H
#define LAP_CHANNEL_H

#include "channel/faults.h"
#include "frames/adoption.h"
#include "recording/pieces.h"

#include <sys/stat.h>

#define LAP_CHANNEL_PREFIX "channel-"

enum {
    LAP_RING_BYTES = 8 << 20,
    LAP_MAX_SENT_COUNTERS = 1024
};

typedef struct lap_ring {
    _Alignas(64) _Atomic uint64_t written; /* Bytes, from the start. */
    _Atomic bool closed;
    _Atomic bool has_work; /* Passes were submitted, so frames are due. */
    _Alignas(64) _Atomic uint64_t read;
    _Atomic bool unheard;
    /* These are filled in before the first message. */
    _Alignas(64) char program[256];
    pid_t process;
    uint64_t process_space; /* In which that id holds. */
    int64_t opened_ns;      /* By lap_now: about when the frames' CPU times begin. */
    char faults[32];        /* The name of their file, or empty. */
    char device[256], driver[256], backend[256];
    unsigned char bytes[LAP_RING_BYTES];
} lap_ring;

/* Pointers in it mean nothing. A frame is followed by its spans and counters, each with its name:
 * a byte of length, and the text. */
typedef struct lap_message {
    uint32_t bytes; /* With all that follows. */
    bool settles;   /* As lap_sink has it. There is then no frame. */
    gpulap_info info;
    lap_frame frame;
} lap_message;

/* This process's pid namespace, or 0 if that is unknown. */
static inline uint64_t lap_process_space(void) {
    struct stat space;
    return stat("/proc/self/ns/pid", &space) == 0 ? space.st_ino : 0;
}

/* The program's end. */

/* Makes their file in the folder. NULL on failure. */
lap_faults *lap_faults_open(const char *folder);

/* Makes a ring in the folder. Returns false, with errno set, on failure. The sink's last settling
 * frees it. */
bool lap_channel_open(const char *folder, const char *program, const lap_faults *faults,
                      lap_sink *sink);

/* Says that passes were submitted: should no frame follow, the device is missed. */
void lap_channel_expect_frames(lap_sink sink);

/* False once gpulap record has gone. */
bool lap_channel_is_heard(lap_sink sink);

/* The command's end. */

typedef struct lap_receiver {
    lap_ring *ring;
    lap_names *names;
    const lap_faults *faults; /* NULL if they are not watched. */
    bool damaged;             /* The program wrote over the ring. Nothing more is read. */
    /* The latest message. Its names are interned. */
    bool settles;
    gpulap_info info;
    lap_frame frame;
} lap_receiver;

/* Returns false, with errno set, on failure. */
bool lap_receiver_open(lap_receiver *receiver, const char *path, lap_names *names);
/* Faults may come after the last message, so they stay open until they are closed by themselves. */
void lap_receiver_close(lap_receiver *receiver);
void lap_close_faults(lap_receiver *receiver);

/* Brings the errors in the receiver's info up to date, and the loss. `cut_short` says that the
 * program ended abruptly, and so perhaps on an error that went unheard. */
void lap_receive_faults(lap_receiver *receiver, bool cut_short);

/* If so, what is in the ring is all there will be. */
bool lap_sender_has_gone(const lap_receiver *receiver);

/* Takes the next message, if there is one. */
bool lap_receive(lap_receiver *receiver);

#endif
