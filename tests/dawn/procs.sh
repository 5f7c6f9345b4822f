#!/usr/bin/env bash
# gpulap/dawn.h, under gpulap record.
# shellcheck source-path=SCRIPTDIR
project=$(realpath "$(dirname "$0")/../..")
source "$(dirname "$0")/../record/common.sh"

# It must wrap every entry of Dawn's that capture has a hook for.
listed() {
    grep -Eo '\bX\([A-Za-z]+\)' "$1" | sed -E 's/X\((.)(.*)\)/\l\1\2/' | sort -u
}
grep -Eo '\w+ = nullptr' "$DAWN/include/dawn/dawn_proc_table.h" | cut -d ' ' -f 1 | sort >entries
listed "$project/src/capture/functions.h" | comm -12 - entries >hooked
listed "$project/include/gpulap/dawn.h" | diff hooked - || fail "gpulap/dawn.h and the hooks differ"

"$project/tests/docs/block.sh" library.cpp.1 >manual.h
c++ -std=c++20 -Wall -Wextra -Wpedantic -Werror ${SANITIZE:+"-fsanitize=$SANITIZE"} -o procs \
    -I . -I "$project/include" -isystem "$DAWN/include" "$project/tests/dawn/procs.cpp" \
    -L"$DAWN/lib" -Wl,-rpath,"$DAWN/lib" -lwebgpu_dawn -ldl
export ASAN_OPTIONS=detect_leaks=0 # The driver is unloaded before its globals are looked for.

run ./procs table
exited 0
has out '^wrapped 0'

run "$gpulap" record -- ./procs bare
has out '^wrapped 0'
[[ ! -e gpulap.json ]] || fail "the calls were seen without the wrapper"

for mode in table installed; do
    record -- ./procs $mode
    exited 0
    [[ $mode == installed ]] || has out '^wrapped 1'
    holds '.complete and .source == "timestamps" and (.scopes[] | select(.name == "mine") | .calls == 5)'
done

run "$gpulap" record -- ./procs late
has out '^wrapped 0'
has err 'gpulap_wrap_procs after its first WebGPU call'
