#!/usr/bin/env bash
# A program that presents, and submits the same command buffers again and again. It needs a display.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

unchanged -- vkcube --c 20
exited 0
frames 20 present
holds '[.scopes[] | select(.kind == "render") | .calls, .gpu.count] == [20, 20] and counters.draws == 20'
# A cube is 12 triangles, in a window of 500 × 500. Its texture is 256 × 256.
holds '.scopes[] | select(.kind == "render") | (.pipelines | map(.stages | map(.type))) == [["vertex", "fragment"]] and
    (.work | [.draws, .vertices, .triangles, .pixels, .texture_bytes, (.attachments | map(.type))])
    == [1, 36, 12, 250000, 262144, ["color", "depth"]]'
adds_no_message vkcube --c 20

# Its presented pictures are its outputs. A dot product is the same either way round.
"$gpulap" shaders -o edit >/dev/null
sed -i -E 's/(OpDot %float) (%\w+) (%\w+)/\1 \3 \2/' edit/*.fragment.spvasm
(
    validate
    run_bare -- vkcube --c 5
    bench_edit 'vkcube --c 5' same '"compared":5,'
    validation_messages err | comm -13 <(validation_messages bare.out) - >new.kinds
    [[ ! -s new.kinds ]] || fail "the check causes $(<new.kinds)"
)
sed -i 's/%float 0.707[0-9]*/%float 0.5/' edit/*.fragment.spvasm
bench_edit 'vkcube --c 5' different '"presented":true,.*"values":250000,'
