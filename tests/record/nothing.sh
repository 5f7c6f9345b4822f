#!/usr/bin/env bash
# When nothing is captured, the program is untouched and the message says why.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # Scripts expand their own arguments.
source "$(dirname "$0")/common.sh"

echo earlier >gpulap.json

# explains PATTERN [OPTION]... -- COMMAND...
explains() {
    run_bare "${@:2}"
    run "$gpulap" record "${@:2}"
    same_as_bare
    has err 'gpulap: nothing was captured: '
    has err "$1"
    [[ $(cat gpulap.json*) == earlier ]] || fail "an earlier recording was not kept as it was"
    [[ -z $(ls -A "$TMPDIR") ]] || fail "files were left in TMPDIR"
}

explains 'no WebGPU or Vulkan calls were seen' -- sh -c 'echo out; echo err >&2; exit 3'
explains 'clears LD_PRELOAD, XDG_CONFIG_DIRS' -- \
    env --unset=LD_PRELOAD --unset=XDG_CONFIG_DIRS "$steps" 'open pass submit wait'
explains 'api kept Vulkan from being watched' --api webgpu -- \
    env --unset=LD_PRELOAD "$steps" 'open pass submit wait'
explains 'started Vulkan, but created no Vulkan device' -- env --unset=LD_PRELOAD "$steps" adapter
explains 'created a Vulkan device, but submitted no dispatch' --api vulkan -- "$steps" open
explains 'links WebGPU, but made no WebGPU calls' -- "$steps" say:hello
explains 'got no device' -- "$steps" adapter
explains 'got no device' -- "$steps" open:impossible
explains 'submitted no compute or render pass' -- "$steps" 'open write copy submit map wait print'
explains 'abruptly before its first results' -- "$steps" 'open pass submit raise:9'
for frame in 'pass submit' 'pass submit pass submit wait'; do
    for skip in 3 100; do
        explains 'during the frames that --skip leaves out' --skip $skip -- "$steps" "open 3 [ $frame ] write"
    done
done

for fate in keep close; do
    explains 'got no device' -- "$programs/host" $fate "$build/lib/libwgpu_native.so"
    explains 'opened .*libwgpu_native.so, but gpulap saw no call to that library.*--drop-in' -- \
        "$programs/host" $fate "$programs/libsteps_plugin.so" say:hello
done

echo 'int main(void) { return 5; }' | "$CC" -static -x c -o static -
explains 'statically linked.*link-time capture' -- ./static

cat "$(type -P true)" - <<<'wgpu_core::device' >rusty
chmod +x rusty
explains "rusty uses Rust's wgpu" -- ./rusty

cat "$(type -P true)" - <<<'timestamp_quantization enable-unsafe-webgpu' >chrome
chmod +x chrome
explains 'chrome is a browser.*npm package' -- ./chrome
explains 'chrome is a browser' -- \
    sh -c './chrome; env --unset=LD_PRELOAD "$0" open' "$steps"
has err 'created a Vulkan device'

echo 'char toggle[] = "timestamp_quantization"; void run_script(void) {}' |
    "$CC" -shared -fPIC -x c -o libonnxruntime.so -
explains 'libonnxruntime.so has WebGPU linked statically' -- \
    "$programs/host" keep "$PWD/libonnxruntime.so" script

explains 'neither wgpu-native nor Dawn' -- "$programs/unversioned_user"
explains 'gives no version.*GPULAP_WGPU_VERSION=27' -- "$programs/versioned_user"
GPULAP_WGPU_VERSION=27 explains 'lacks wgpu' -- "$programs/versioned_user"
OTHER_VERSION=1b000400 explains 'lacks wgpu' -- "$programs/versioned_user"
OTHER_VERSION=1d000101 explains 'lacks wgpu' -- "$programs/versioned_user"
OTHER_VERSION=1d000000 explains 'version 29.0.0, whose ABI' -- "$programs/versioned_user"
explains 'an older Dawn' -- "$programs/old_dawn_user"
has out '^1 2 3 4 5 6 7 8 9$'
OTHER_VERSION=1e010200 explains 'version 30.1.2, whose ABI' -- "$programs/versioned_user"
has out '^1 2 3 4 5 6 7 8 9$'
has out '^3.5$'

# dlsym still knows who is asking: what follows the program is a library that precedes gpulap's.
echo 'int marker;' | "$CC" -shared -fPIC -x c -o marker.so -
"$CC" -D_GNU_SOURCE -x c -o asker - -ldl <<'EOF'
#include <dlfcn.h>
int main(void) { return dlsym(RTLD_NEXT, "marker") ? 7 : 1; }
EOF
LD_PRELOAD=$PWD/marker.so ASAN_OPTIONS=verify_asan_link_order=0 explains 'no WebGPU or Vulkan calls' -- ./asker
exited 7
