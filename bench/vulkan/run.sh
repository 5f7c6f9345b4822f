#!/usr/bin/env bash
# Usage: bench/vulkan/run.sh BUILD_DIR [frames|agreement|llama]...
# What the Vulkan layer costs, and how well it agrees with other ways of timing.
# docs/performance.md has the method. BENCH_ROUNDS and BENCH_TRIAL are as in bench/run.sh.
# llama.cpp is the one in PATH, or else the one that scripts/get-programs.sh gets.
# BENCH_MODEL names a model for it, in place of one with random weights.
set -euo pipefail
export LC_ALL=C
# shellcheck source-path=SCRIPTDIR source=../rounds.sh
source "$(dirname "$0")/../rounds.sh"

build=$(realpath "${1:?name the build folder}")
shift
gpulap=$build/bin/gpulap
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rounds=${BENCH_ROUNDS:-11} seconds=0.4 tokens=128 shape=(22 2048 32000)
if [[ ${BENCH_TRIAL:-} ]]; then
    rounds=1 seconds=0.02 tokens=2 shape=(1 256 512)
    export GGML_VK_VISIBLE_DEVICES=0
fi

# through_layer METHOD COMMAND...
through_layer() {
    local options
    case $1 in
    none)
        "${@:2}"
        return
        ;;
    spans | laps | frame) options=(--every 1 --detail "$1") ;;
    plain) options=() ;;
    budget) options=(--overhead 1%) ;;
    esac
    record --api vulkan "${options[@]}" -- "${@:2}"
}

frame_microseconds() {
    through_layer "$1" "$build/bench/bench-frames" none "$2" "$seconds" "$scratch/unused.json"
}

part_frames() {
    compare_methods "The light frame, through the layer" frame_microseconds 4 spans laps frame
    echo "  Targets: spans 1.12, laps 1.04."
    compare_methods "The heavy frame" frame_microseconds "$(heavy_steps frame_microseconds)" spans
    echo "  Target: 1.005."
}

# The three pipelines have one name, so they are paired by their times.
part_agreement() {
    local name by_hand recorded least middle most
    "$build/bench/bench-agreement" hand >"$scratch/hand"
    through_layer spans "$build/bench/bench-agreement"
    echo "Passes of 1 : 2 : 4 work, through the layer against stamped by hand (target: within 1%)"
    jq '[.scopes[] | select(.kind == "compute").gpu.p50_ns] | sort[]' "$scratch/recorded.json" |
        paste "$scratch/hand" - | while read -r name by_hand recorded; do
        echo "  $(calculate %.4f "$recorded / $by_hand")  $name: $recorded ns against $by_hand ns"
    done
    jq '.[].args.uncertainty_ns // empty | . / 1000' "$scratch/record.json" >"$scratch/offsets"
    read -r least middle most < <(spread "$scratch/offsets")
    printf "Its frames' offsets between the clocks: ±%.1f µs (%.1f to %.1f; target: 5)\n" \
        "$middle" "$least" "$most"
}

token_microseconds() {
    local generate=("$llama" -m "$model" -p 0 -n "$tokens" -r 3 -ngl 99 -o json)
    if [[ $1 == logger ]]; then
        GGML_VK_PERF_LOGGER=1 "${generate[@]}" 2>"$scratch/logger"
    elif [[ $1 == none ]]; then
        "${generate[@]}" 2>"$scratch/log"
    else
        through_layer "$1" "${generate[@]}"
        cp "$scratch/recorded.json" "$scratch/$1.json"
    fi | jq '.[0] | .avg_ns / .n_gen / 1000'
}

# Reads lines of a time and an operation's name, and prints each kind's share.
shares_by_kind() {
    awk 'BEGIN { kinds = split("mul_mat flash_attn rms_norm rope|set_rows soft_max glu cont|cpy", kind) }
        {
            for (i = 1; i <= kinds && tolower($0) !~ kind[i]; i++) {}
            time[i > kinds ? "others" : kind[i]] += $1
            total += $1
        }
        END { for (name in time) printf "%s %.1f\n", name, 100 * time[name] / total }' | sort
}

recorded_shares() {
    jq -r '.scopes[] | select(.kind == "compute") | "\(.gpu.total_ns) \(.name)"' \
        "$scratch/$1.json" | shares_by_kind
}

part_llama() {
    local programs model=${BENCH_MODEL:-$scratch/model.gguf} llama
    if ! llama=$(type -P llama-bench); then
        [[ ${BENCH_TRIAL:-} && ! ${GPULAP_PROGRAMS:-} ]] ||
            programs=$("$(dirname "$0")/../../scripts/get-programs.sh" "$build/programs")
        [[ ${programs:-} ]] || { echo "llama.cpp: skipped, since it is not here." && return; }
        llama=$programs/conda/bin/llama-bench
    fi
    [[ ${BENCH_MODEL:-} ]] || "$build/tests/programs/make-model" "$model" "${shape[@]}"
    # The driver compiles the shaders once, and keeps them.
    token_microseconds none >/dev/null
    compare_methods "A token of llama.cpp" token_microseconds "" logger spans plain laps budget
    echo "  Targets: laps 1.25, spans under its own logger, a budget 1.02."
    echo "Shares of its GPU time, in percent (target: within ten points of the logger's)"
    sed -n 's/^\(.*\): [0-9]* x .* = \([0-9.]*\) us.*/\2 \1/p' "$scratch/logger" | shares_by_kind |
        join - <(recorded_shares spans) | join - <(recorded_shares laps) | sort -k2gr |
        xargs printf '  %-14s %6s %6s %6s\n' operation logger spans laps
}

(($#)) || set -- frames agreement llama
for part; do
    case $part in
    frames) part_frames ;;
    agreement) part_agreement ;;
    llama) part_llama ;;
    *) echo "No such part: $part" >&2 && exit 2 ;;
    esac
done
