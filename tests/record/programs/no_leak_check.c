/* These programs exit without releasing things on purpose. The command is still checked. */
__attribute__((visibility("default"))) const char *options(void) __asm__("__asan_default_options");

const char *options(void) {
    return "detect_leaks=0";
}
