/* A program on the fake device: it calls the hooks as the webgpu.h wrappers do, and keeps what the
 * public API gives back. */
#ifndef FAKE_PROGRAM_H
#define FAKE_PROGRAM_H

#include "base/memory.h"
#include "device.h"
#include "library/profiler.h"
#include "profiler/hooks.h"

#define FRAME_NS (16 * MS)
/* As many frames as it takes a profiler with one encoder a frame to use each slot again. */
#define SLOT_CYCLE 32

/* For a test that counts stamps or makes ticks up. With so few readbacks, no submit is bracketed to
 * probe for untimed work. */
#define FEW_READBACKS 48
#define WITHOUT_PROBES ((gpulap_options){.max_readbacks = FEW_READBACKS})

typedef struct kept_frame {
    gpulap_frame view;
    gpulap_span *spans;
    gpulap_counter *counters;
} kept_frame;

typedef struct results {
    LAP_ARRAY(kept_frame) frames;
    _Atomic size_t messages;
    void (*on_frame)(const gpulap_frame *); /* The test's own, run after the frame is kept. */
} results;

typedef struct counted_heap {
    _Atomic size_t requests, blocks;
    _Atomic size_t bytes;             /* Of all the requests, even those whose blocks are gone. */
    size_t refuse_from, refuse_until; /* Requests, numbered from 0. */
} counted_heap;

extern gpulap_profiler *profiler;
extern results seen;
extern counted_heap heap;
extern const gpulap_allocator counted_allocator;

void reset_program(void);

/* These fill in the callback, logger and allocator. The first must succeed. */
void start(gpulap_options options);
gpulap_status try_start(gpulap_options options, gpulap_error *error);
gpulap_status stop(int64_t timeout_ns);

lap_label label(const char *text);

void *begin_pass(void *encoder, gpulap_kind kind, const char *name, bool has_own_stamps);
void end_pass(void *encoder);
gpulap_status begin_scope(void *encoder, gpulap_kind kind, const char *name);
gpulap_status end_scope(void *encoder, gpulap_kind kind);

/* Whole scopes, each around work of this length. */
void compute(void *encoder, const char *name, int64_t ns);
void compute_with_ticks(void *encoder, const char *name, uint64_t begin, uint64_t end);
void copy(void *encoder, const char *name, int64_t ns);

/* Each of these releases what it is given. */
void *finish(void *encoder, const char *name);
void submit_commands(size_t count, void *const *commands);
void submit(void *encoder);

/* Submits one pass. */
void run_pass(const char *name, int64_t ns);
/* Lets FRAME_NS go by, and ends the frame. */
void end_frame(void);
/* Frames of one pass, named "work". */
void run_frames(size_t count, int64_t ns);
/* Each must succeed. The second ends the frame first. */
void flush(void);
void end_and_flush(void);
/* Lets time go by, polling at this interval. */
void poll_for(int64_t ns, int64_t interval_ns);

/* Each of these fails the test if there is no such thing. */
const kept_frame *kept(uint64_t number);
const gpulap_frame *frame(uint64_t number);
const gpulap_span *span(uint64_t frame_number, const char *name);
const gpulap_summary *live(void);
const gpulap_scope_summary *scope(const char *name);

/* Text that lasts until this thread's next call. */
const char *numbered(const char *prefix, size_t number);

#endif
