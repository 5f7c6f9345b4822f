/* Finds the program's own WebGPU, and steps in when the program looks its functions up by name, as
 * Python, .NET and Java do. The program still chooses and opens the library itself. */
#include "capture/loader.h"

#include "channel/session.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#define OLDEST_GLIBC "GLIBC_2.2.5"
#else
#define OLDEST_GLIBC "GLIBC_2.17"
#endif

/* A sanitizer's runtime calls dlsym before it is ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))

typedef void *(*finder)(void *library, const char *name);

/* The library that is watched. It stays open, since the program may close it before the last frames
 * are read. */
static _Atomic(void *) webgpu;

UNCHECKED static lap_function as_function(void *symbol) {
    return (union {
               void *symbol;
               lap_function function;
           }){symbol}
        .function;
}

UNCHECKED static finder real_dlsym(void) {
    static _Atomic(lap_function) found;
    if (!found)
        found = as_function(dlvsym(RTLD_NEXT, "dlsym", OLDEST_GLIBC));
    return (finder)found;
}

/* Leaves no error for the program to find. */
static void *find_symbol(void *library, const char *name) {
    void *symbol = real_dlsym()(library, name);
    if (!symbol)
        dlerror();
    return symbol;
}

lap_function lap_displaced(const char *name) {
    return as_function(find_symbol(RTLD_NEXT, name));
}

static int copy_path(struct dl_phdr_info *info, size_t size, void *user) {
    (void)size;
    lap_loaded_object *object = user;
    if (object->to_skip-- > 0)
        return 0;
    snprintf(object->path, sizeof object->path, "%s", info->dlpi_name);
    return 1;
}

/* One at a time, since nothing may be opened while the loader's list is being walked. */
bool lap_find_loaded(size_t index, lap_loaded_object *object) {
    object->to_skip = index;
    return dl_iterate_phdr(copy_path, object) != 0;
}

static void *open_owner_of(const void *address) {
    Dl_info owner;
    return address && dladdr(address, &owner) ? dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                                              : NULL;
}

static void *own_entry_point(const char *name) {
    static _Atomic(void *) own;
    if (!own)
        own = open_owner_of((const void *)&webgpu);
    return own ? find_symbol(own, name) : NULL;
}

static const char first_function[] = "wgpuCreateInstance";

/* A plugin's WebGPU is outside the global scope, where RTLD_NEXT looks. */
static void *find_in_any_library(void) {
    void *found = NULL, *own = own_entry_point(first_function);
    lap_loaded_object object;
    for (size_t index = 1; (!found || found == own) && lap_find_loaded(index, &object); index++) {
        void *library = dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        found = find_symbol(library, first_function);
        ((int (*)(void *))lap_displaced("dlclose"))(library);
    }
    return found == own ? NULL : found;
}

/* One that the program links comes first, since it may be a front for the one that was opened. */
static void *watched_library(void *opened) {
    if (webgpu)
        return webgpu;
    void *found = find_symbol(RTLD_NEXT, first_function), *none = NULL;
    if (!found)
        found = opened ? find_symbol(opened, first_function) : find_in_any_library();
    atomic_compare_exchange_strong(&webgpu, &none, open_owner_of(found));
    return webgpu;
}

/* From a procedure table, whose Dawn may have no symbols to be found. */
static _Atomic(WGPUProcGetProcAddress) find_in_table;

WGPUProcGetProcAddress gpulap_capture_procs(WGPUProcGetProcAddress theirs) {
    WGPUProcGetProcAddress first = NULL;
    /* The functions that were found already may lead through the table, and so back here. */
    if (webgpu && !find_in_table) {
        lap_note_message("it called gpulap_wrap_procs after its first WebGPU call, so its table "
                         "was left unchanged.");
        return NULL;
    }
    bool ours = theirs &&
                (atomic_compare_exchange_strong(&find_in_table, &first, theirs) || first == theirs);
    return ours ? (WGPUProcGetProcAddress)as_function(own_entry_point("wgpuGetProcAddress")) : NULL;
}

lap_function lap_find_real(const char *name) {
    if (find_in_table)
        return find_in_table((WGPUStringView){name, strlen(name)});
    void *library = watched_library(NULL);
    return as_function(find_symbol(library ? library : RTLD_NEXT, name));
}

/* One that is opened behind a linked one may be what that is a front for, and so be watched. */
static void note_second_library(void *function) {
    static atomic_flag noted = ATOMIC_FLAG_INIT;
    Dl_info owner;
    if (!dladdr(function, &owner) || atomic_flag_test_and_set(&noted))
        return;
    (find_symbol(RTLD_NEXT, first_function) ? lap_note_message : lap_note_unhooked)(
        "it opened a second WebGPU, %s. Direct calls to that library were not watched.",
        owner.dli_fname);
}

static void *look_up_webgpu_function(void *library, const char *name) {
    void *entry_point = own_entry_point(name);
    /* After that, so that dlerror tells of this lookup alone. */
    void *theirs = real_dlsym()(library, name);
    if (!theirs || !entry_point || theirs == entry_point)
        return theirs;
    void *watched = watched_library(library);
    if (watched && find_symbol(watched, name) == theirs)
        return entry_point;
    if (watched && strcmp(name, "wgpuAdapterRequestDevice") == 0)
        note_second_library(theirs);
    return theirs;
}

/* The two special handles find the entry points unaided. */
UNCHECKED lap_function lap_route_dlsym(void *library, const char *name) {
    bool ours = library != RTLD_DEFAULT && library != RTLD_NEXT && name[0] == 'w' &&
                name[1] == 'g' && name[2] == 'p' && name[3] == 'u';
    return (lap_function)(ours ? look_up_webgpu_function : real_dlsym());
}

/* A jump, since dlsym tells by its return address which library is asking. */
/* clang-format off */
__asm__(".pushsection .text; .globl dlsym; .type dlsym, %function; .p2align 4\n"
        "dlsym:\n"
#if defined(__x86_64__)
        "endbr64; push %rdi; push %rsi; push %rax; call lap_route_dlsym\n"
        "pop %rsi; pop %rsi; pop %rdi; jmp *%rax\n"
#else
        "hint #34; stp x0, x1, [sp, #-32]!; str x30, [sp, #16]; bl lap_route_dlsym; mov x16, x0\n"
        "ldr x30, [sp, #16]; ldp x0, x1, [sp], #32; br x16\n"
#endif
        ".size dlsym, . - dlsym; .popsection\n");
/* clang-format on */
