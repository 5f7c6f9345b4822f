#!/usr/bin/env bash
# What wgpu, in Deno, and Dawn, in Node.js, ran for a program. Their own work is not counted.
program=$(realpath "$(dirname "$0")/scene.mjs")
# shellcheck source=tests/vulkan/workloads/common.sh
source "$(dirname "$0")/common.sh"

use_driver "${PROGRAMS:?}/lavapipe.json"
export DENO_DIR=$scratch/deno DENO_NO_UPDATE_CHECK=1 MESA_SHADER_CACHE_DIR=$scratch/shaders

buffers=$((4096 + 32 + 64 + 1024 + 128))
textures=$((2 * 32 * 16 * 4 * 4 + 32 * 16 * 4 + (32 * 16 + 16 * 8) * 4 + 4 * 4 * 4))

# ran_scene COMMAND...
ran_scene() {
    record -- "$@"
    exited 0
    expect 'counters | [.dispatches, .draws]' '[10, 15]' '.counters[] | select(.name == "passes").p50' 4 \
        '[rows[] | select(.work.workgroup_size == [8, 4, 1]) | amounts] | unique' \
        '[{dispatches: 1, workgroups: 6, invocations: 192, buffer_bytes: (3072 + 16)}]' \
        '[rows[] | select(.work.workgroup_size == [2, 1, 1]).work | [.indirect_calls, .workgroups]] | unique' '[[1, null]]' \
        '[rows[] | select(.work.triangles == 7) | amounts | del(.buffer_bytes)]' \
        '[{draws: 2, vertices: 21, instances: 3, triangles: 7, pixels: 512, texture_bytes: 2560}]' \
        '[rows[] | select(.work.triangles == 7).work.attachments[] | [.format, .width, .height, .samples]]' \
        '[["rgba8unorm", 32, 16, 4], ["depth32float", 32, 16, 4]]' \
        '[.memory.labels[] | select(.kind == "textures").peak_bytes] | add' "$textures"
    # Both pad some buffers, and Dawn has small ones that nothing tells from the program's.
    holds ".memory.peak_bytes - $textures - $buffers | . >= 0 and . < 500"
    gated_counts >counts
    has counts '"workgroups":30,"triangles":35,'
    record -- "$@"
    gated_counts | diff counts - >&2 || fail "a second run has other counts"
}

dawn=(node "$program" "$PROGRAMS/node_modules/webgpu/index.js")
ran_scene "$PROGRAMS/conda/bin/deno" run --unstable-webgpu "$program"
ran_scene "${dawn[@]}"
ran_scene "${dawn[@]}" use_user_defined_labels_in_backend
expect 'held(.peak_bytes) | [.values, .step, .picture]' '[4096, 32, 2560]'
