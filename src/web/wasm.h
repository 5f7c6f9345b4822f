/* The border with the TypeScript in web/gpulap, which declares each of these functions too. Numbers
 * cross it as they are, and text as the address of UTF-8 that ends in a NUL. */
#ifndef LAP_WEB_WASM_H
#define LAP_WEB_WASM_H

#ifdef __wasm__
#define LAP_IMPORT(name) __attribute__((import_module("gpulap"), import_name(#name)))
#define LAP_WASM_NAME(name) __attribute__((export_name(#name)))
#else
#define LAP_IMPORT(name)
#define LAP_WASM_NAME(name)
#endif

/* Begins the definition of a function that only TypeScript calls. */
#define LAP_EXPORT(result, name, ...)                                                              \
    LAP_WASM_NAME(name) result lap_web_##name(__VA_ARGS__);                                        \
    result lap_web_##name(__VA_ARGS__)

#endif
