# shellcheck shell=bash disable=SC2154 # The script that sources this sets gpulap, scratch and rounds.
# Runs ways of timing against one another, and sums up their figures.

calculate() {
    awk "BEGIN { printf \"$1\", $2 }"
}

# The least, the median and the greatest of the numbers in a file.
spread() {
    sort -g "$1" | awk '{ sorted[NR] = $1 } END { print sorted[1], sorted[int((NR + 1) / 2)], $1 }'
}

median() {
    spread "$1" | cut -d' ' -f2
}

# Leaves the report in recorded.json. A run that lost frames would look cheap, so it fails.
record() {
    rm -f "$scratch/record.json"
    "$gpulap" record -o "$scratch/record.json" "$@" 2>"$scratch/table" &&
        "$gpulap" report --json "$scratch/record.json" >"$scratch/recorded.json" &&
        jq -e '.complete and .frames.timed + .losses.frames_unsampled == .frames.seen' \
            "$scratch/recorded.json" >/dev/null && return
    cat "$scratch/table" >&2
    return 1
}

# compare_methods TITLE FUNCTION ARGUMENT METHOD...: a process for each run, in a new order each
# round. FUNCTION METHOD ARGUMENT prints microseconds, and the method "none" times nothing.
compare_methods() {
    local title=$1 measure=$2 argument=$3 round method least middle most baseline
    shift 3
    rm -f "$scratch"/method.*
    for ((round = 0; round < rounds; round++)); do
        for method in $(shuf -e none "$@"); do
            "$measure" "$method" "$argument" >>"$scratch/method.$method"
        done
    done
    baseline=$(median "$scratch/method.none")
    echo "$title, against a never-stamped process; median of $rounds"
    for method in none "$@"; do
        read -r least middle most < <(spread "$scratch/method.$method")
        printf '  %s  %-13s %8.1f µs  (%.1f to %.1f)\n' \
            "$(calculate %.3f "$middle / $baseline")" "$method" "$middle" "$least" "$most"
    done
}

# heavy_steps FUNCTION: the steps that make a frame of 8.7 ms on this device.
heavy_steps() {
    local steps=2000
    for _ in 1 2; do
        steps=$(calculate %d "1 + $steps * 8700 / $("$1" none "$steps")")
    done
    echo "$steps"
}
