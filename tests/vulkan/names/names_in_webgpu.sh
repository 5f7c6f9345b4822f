#!/usr/bin/env bash
# The rows of wgpu, in Deno, and of Dawn, in Node.js: which are their own, and when advice is given.
program=$(realpath "$(dirname "$0")/indirect.mjs")
# shellcheck source=tests/vulkan/names/common.sh
source "$(dirname "$0")/common.sh"

use_driver "${PROGRAMS:?}/lavapipe.json"
export DENO_DIR=$scratch/deno DENO_NO_UPDATE_CHECK=1 MESA_SHADER_CACHE_DIR=$scratch/shaders

# pipelines NAME...: those that ran, in rows of their own or not, in sorted order.
pipelines() {
    exited 0
    holds "[.scopes[] | select(.kind == \"compute\" or .kind == \"render\").name | split(\" + \")[]] |
        unique | map(sub(\"@[0-9a-f]+\"; \"*\")) == $(jq -nc '$ARGS.positional' --args "$@")"
}

advised_once() {
    (($(grep -c "have no name.*$1" err) == 1)) || fail "it did not say once what gives names"
}

record -- "$PROGRAMS/conda/bin/deno" run --unstable-webgpu "$program"
pipelines '(wgpu internal) indirect '{dispatch,draw}' validation' 'color 8x8' gather 'main *' 'main *'
advised_once InstanceFlags::DEBUG

dawn=(node "$program" "$PROGRAMS/node_modules/webgpu/index.js")
own=('(Dawn internal) indirect '{dispatch,draw}' validation' '(Dawn internal) timestamp conversion')
record -- "${dawn[@]}"
pipelines "${own[@]}" 'color 8x8' 'pipeline *' 'pipeline *' 'pipeline *'
advised_once use_user_defined_labels_in_backend

record -- "${dawn[@]}" use_user_defined_labels_in_backend,disable_symbol_renaming
pipelines "${own[@]}" blur canvas gather main
lacks err 'have no name'
