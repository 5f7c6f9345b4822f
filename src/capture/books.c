#include "capture/books.h"

#include "base/forks.h"
#include "channel/session.h"

static const gpulap_allocator heap;
static lap_catalog catalog;
static lap_names labels;
static pthread_once_t opened = PTHREAD_ONCE_INIT;

static void open_books(void) {
    lap_catalog_init(&catalog, &heap);
    /* A program that times itself writes these entries to its own recording too. */
    catalog.omits_source = lap_session_settings()->omits_source;
    lap_names_init(&labels, &heap);
}

LAP_AFTER_FORK(free_books) {
    lap_mutex_init(&catalog.adding);
    lap_mutex_init(&labels.adding);
}

/* Whoever asks has a device, so its ledger was opened first. */
lap_catalog *lap_shared_catalog(void) {
    return &catalog;
}

void lap_open_ledger(lap_ledger *ledger) {
    pthread_once(&opened, open_books);
    lap_ledger_init(ledger, &labels, &heap);
    ledger->totals.watched = true;
}
