#!/usr/bin/env bash
# Usage: bench/distortion.sh BUILD_DIR [ROUNDS] [SECONDS]
# Sets the frame time that gpulap gives for the light frame against that of the frame detail, which
# stamps nothing inside the frame.
set -euo pipefail
export LC_ALL=C

build=$(realpath "${1:?name the build folder}") rounds=${2:-9} seconds=${3:-0.4}
gpulap=$build/bin/gpulap
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

measure() {
    local program=("$build/bench/bench-frames" none 4 "$seconds" "$scratch/unused.json")
    local record=("$gpulap" record -o "$scratch/run.json")
    rm -f "$scratch/run.json"
    case $1 in
    frame) "${record[@]}" --detail frame -- "${program[@]}" ;;
    plain) "${record[@]}" -- "${program[@]}" ;;
    laps) "${record[@]}" --detail laps -- "${program[@]}" ;;
    every-1) "${record[@]}" --every 1 -- "${program[@]}" ;;
    library) "${program[0]}" spans 4 "$seconds" "$scratch/run.json" ;;
    esac >/dev/null 2>"$scratch/log" || { cat "$scratch/log" >&2 && exit 1; }
    "$gpulap" report --json "$scratch/run.json" | jq -c --arg method "$1" \
        '{method: $method, ns: .frames.gpu.p50_ns, gaps: any(.findings[]; .id == "idle-gaps")}'
}

methods=(frame plain laps library every-1)
for ((round = 0; round < rounds; round++)); do
    for method in $(shuf -e "${methods[@]}"); do
        measure "$method"
    done
done >"$scratch/runs"

echo "The light frame's time, over the frame detail's; median of $rounds"
jq -rs 'def median: sort[length / 2 | floor];
    def micros: . / 100 | round / 10;
    (map(select(.method == "frame").ns) | median) as $baseline
    | group_by(.method)[] | map(.ns) as $ns
    | "  \($ns | median / $baseline * 1000 | round / 1000)\t\(.[0].method)\t\($ns | median | micros) µs"
      + " (\($ns | min | micros) to \($ns | max | micros)); idle gaps found in \(map(select(.gaps)) | length)"' \
    "$scratch/runs"
echo "  Targets: plain and library within 3%. About a third of this frame is gaps of its own."
