#include "timeline/holdings.h"

const char *const lap_object_kind_names[] = {"buffers", "textures",    "pipelines",
                                             "shaders", "bind_groups", "other_objects"};

bool lap_set_account(lap_accounts *accounts, const lap_account *account,
                     const gpulap_allocator *allocator) {
    size_t at = 0;
    while (at < accounts->count && (accounts->items[at].label != account->label ||
                                    accounts->items[at].kind != account->kind))
        at++;
    if (at == LAP_MAX_ACCOUNTS)
        return true;
    if (!LAP_RESERVE(allocator, *accounts, at + 1))
        return false;
    accounts->count += at == accounts->count;
    accounts->items[at] = *account;
    return true;
}
