#!/usr/bin/env bash
# llama.cpp, against what its own logger counts.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # The shell and jq expand their own variables.
source "$(dirname "$0")/common.sh"

on_new_lavapipe
# It would pass over a software device.
export GGML_VK_VISIBLE_DEVICES=0
"$build/tests/programs/make-model" model.gguf 2 256 512
# What it prints on standard error has times in it.
generate=(sh -c 'exec "$@" 2>log' - "$PROGRAMS/conda/bin/llama-simple" -m model.gguf -n 8 -ngl 99 a)

GGML_VK_PERF_LOGGER=1 run "${generate[@]}"
mv log logged
tokens=$(grep -c '^Vulkan Timings' logged)
((tokens == 8)) || fail "the logger counted $tokens tokens"

# logged OPERATION: how often it ran.
logged() {
    sed -n "s/^$1.*: \\([0-9]*\\) x .*/\\1/p" logged | jq -s add
}

unchanged -- "${generate[@]}"
has out '( w[0-9]+){8}'
# The prompt has one more wait, in which llama.cpp makes its buffers larger.
frames 9 wait
holds '(.parts | length) == 1 and
    ([$recording[0][] | select(.ph == "C" and .name == "dispatches").args.value][2:] | unique | length) == 1'

# Each of these is one dispatch, and no two follow each other. One that overlaps other work is listed
# under the row that they share.
for pair in GLU:swiglu RMS_NORM:rms_norm FLASH_ATTN:flash_attn ROPE:rope SET_ROWS:set_rows; do
    holds "[.scopes[] | select(.name | test(\"^${pair#*:}[^+]*$\")).calls] | add == $(logged "${pair%:*}")"
done

# Its buffers are those that it lists, in MiB, and a little scratch space. The counts do not vary.
listed=$(sed -n 's/.* Vulkan[^ ]* .*buffer size = *\([0-9.]*\) MiB/\1/p' log | jq -s add)
holds ".memory.peak_bytes / 1048576 - $listed | . > -0.02 and . < 0.1"
holds 'all(.scopes[] | select(.kind == "compute").work; .invocations > 0 and .buffer_bytes > 0)'
mv gpulap.json first.json
record --detail laps -- "${generate[@]}"
run "$gpulap" compare --force --fail-on-more all first.json gpulap.json --json
jq -e '[.counts[].change] - ["uncounted"] | unique == ["same"]' out >/dev/null || fail "the counts vary"

adds_no_message "${generate[@]}"

# All of its memory is mapped here, but its outputs are only each token's 512 logits.
"$gpulap" shaders -o edit >/dev/null
sed -i 's/OpFDiv/OpFMul/' edit/swiglu_f32.spvasm
bench_edit "${generate[*]@Q}" different '"compared":8,.*"type":"f32","values":512,'
