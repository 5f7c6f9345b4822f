#include "script.h"

int main(int argc, char **argv) {
    run_script(argc > 1 ? argv[1] : "");
    return EXIT_SUCCESS;
}
