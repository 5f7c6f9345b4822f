# Turns the WebGPU headers into the source of an archive that stands in for libwgpu_native.a. It
# defines every function, and forwards each to the library named in STAND_IN_ENGINE.
BEGIN {
    print "#include <dlfcn.h>\n#include <stdlib.h>\n#include <wgpu.h>" > output
    print "static void *find(const char *name) {" > output
    # The C library's own dlsym, since the calls inside a real archive cannot be seen.
    print "    __typeof__(&dlsym) unseen = dlsym(dlopen(\"libc.so.6\", RTLD_LAZY), \"dlsym\");" > output
    print "    return unseen(dlopen(getenv(\"STAND_IN_ENGINE\"), RTLD_LAZY), name);\n}" > output
}

/^[A-Za-z].* wgpu[A-Za-z]+\(.*\).*;/ {
    sub(/\)[^)]*$/, "")
    split($0, halves, "(")
    name = halves[1]
    sub(/.* /, "", name)
    arguments = halves[2] == "void" ? "" : halves[2]
    gsub(/[^,]*[ *]/, "", arguments)
    printf "%s) { return ((__typeof__(&%s))find(\"%s\"))(%s); }\n",
        $0, name, name, arguments > output
}
