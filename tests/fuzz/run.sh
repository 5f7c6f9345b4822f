#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh BUILD_DIR [SECONDS [TARGET]...]
# Fuzzes each target for ten minutes. An input that fails is left in BUILD_DIR; once the fault is
# mended, keep it in tests/fuzz/inputs, which the tests replay.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
build=$(realpath "${1:?name the build folder}")
seconds=${2:-600}
targets=("${@:3}")
((${#targets[@]})) || targets=(bandwidth baseline messages outputs recording queue rename shaders spirv wgsl)

for target in "${targets[@]}"; do
    mkdir -p "$build/fuzz/$target"/{corpus,scratch}
    cd "$build/fuzz/$target/scratch"
    [[ $target != baseline && $target != recording ]] || cp "$here"/../command/*.json ../corpus
    "$build/tests/fuzz/fuzz-$target" -max_total_time="$seconds" -max_len=32768 -timeout=20 \
        -close_fd_mask=3 -artifact_prefix="$build/" -print_final_stats=1 -verbosity=0 -print_funcs=0 \
        ../corpus "$here/inputs/$target"
done
