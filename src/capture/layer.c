#include "capture/layer.h"

#include <dlfcn.h>
#include <string.h>

static void expect_nothing(lap_expected what) {
    (void)what;
}

static void leave_nothing(void) {}

/* The layer is never unloaded, so its handle is not closed. */
static const lap_layer_calls *find_layer(void) {
    void *layer = dlopen(LAP_LAYER_FILE, RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = layer ? dlsym(layer, "gpulap_layer_calls") : NULL;
    if (!symbol) {
        dlerror(); /* Or the program would find it. */
        return NULL;
    }
    const lap_layer_calls *(*get_calls)(const char *);
    memcpy(&get_calls, &symbol, sizeof get_calls);
    return get_calls(LAP_BUILD);
}

const lap_layer_calls *lap_layer(void) {
    static const lap_layer_calls absent = {expect_nothing, leave_nothing};
    static _Atomic(const lap_layer_calls *) found;
    if (!found)
        found = find_layer();
    const lap_layer_calls *calls = found;
    return calls ? calls : &absent;
}
