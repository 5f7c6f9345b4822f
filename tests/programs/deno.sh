#!/usr/bin/env bash
# Deno, which has Rust's wgpu in it. The commands that read recordings are tried on it too.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

export DENO_DIR=$scratch/deno DENO_NO_UPDATE_CHECK=1
deno=("$PROGRAMS/conda/bin/deno" run --unstable-webgpu)

unchanged -- "${deno[@]}" "$rounds" 6
six_rounds
adds_no_message "${deno[@]}" "$rounds" 6

unchanged --detail dispatches -- "${deno[@]}" "$rounds" 2
holds 'tally(.kind == "dispatches") | [.[]] | add == 6'
for detail in laps frame; do
    record --detail $detail --skip 1 --frames 4 -- "${deno[@]}" "$rounds" 6
    holds ".complete and .frames.timed == 4 and .parts[0].detail == \"$detail\""
done

record -- "${deno[@]}" "$rounds" 6
run "$gpulap" report
has out '^heavy .* compute '
run "$gpulap" report --html page.html
exited 0

# A kernel that was edited is compared with its former self.
sed 's/2000/8000/' "$rounds" >edited.mjs
mv gpulap.json before.json
record -- "${deno[@]}" edited.mjs 6

# pairs_kernels: in the verdicts of the last run.
pairs_kernels() {
    exited 0
    jq -e '[.. | objects | select(.kind == "compute" and .old and .new) | {(.name): (.changed != null)}]
        | add == {light: false, heavy: true}' out >/dev/null || fail "the kernels were not paired"
}

run "$gpulap" compare --json before.json gpulap.json
pairs_kernels

# The bench ends each run once it has its frames.
run "$gpulap" bench --no-queue --rounds 2 --frames 4 --json \
    "${deno[*]@Q} ${rounds@Q} 1000000" "${deno[*]@Q} edited.mjs 1000000"
pairs_kernels

# So is one whose workgroup size was tuned, though its dispatches' name holds their grid.
sed 's/workgroup_size(64)/workgroup_size(128)/; s/dispatchWorkgroups(64)/dispatchWorkgroups(32)/' \
    "$rounds" >tuned.mjs
record --detail dispatches -- "${deno[@]}" "$rounds" 3
mv gpulap.json before.json
record --detail dispatches -- "${deno[@]}" tuned.mjs 3
run "$gpulap" compare --json before.json gpulap.json
jq -e '.added + .removed == [] and ([.scopes[] | select(.kind == "dispatches")] | length == 2 and
    all(.changed == "shader" and .changes[-1] == {what: "grid", old: "64x1x1", new: "32x1x1"}))' \
    out >/dev/null || fail "the tuned kernels were not paired"
