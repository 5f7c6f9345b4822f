#!/usr/bin/env bash
# gpulap bench on a real device. Nothing here depends on how busy the machine is.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

light='bench-pass 1 30' heavy='bench-pass 60000 30'

exits 3 bench --json --fail-above 10% --max-time 300 --save both.json "$light" "$heavy"
holds '.stopped == "decided" and .design == "interleaved" and .new.runs >= 5 and .old.runs == .new.runs'
holds 'pass("churn").low > 1.1 and .counts.dispatches.new == 30'
ratio=$(jq .frame.ratio out)
exits 3 compare --json --fail-above 10% both.json
holds ".frame.ratio | near($ratio)"

# Each round runs each command once, in the queue, in an order that changes.
# shellcheck disable=SC2016 # The command's shell expands it.
exits 0 bench --json --rounds 6 --warmup 1 --sweep 'n=1,2,3' --name run 'echo {n} $GPU_QUEUE >>order; bench-pass 1 {n}'
holds '.stopped == "rounds" and [.old.label, .new.label, .others[].new.label] == ["run n=1", "run n=2", "run n=3"]'
holds '.new.runs == 6 and .others[0].counts.dispatches.new == 3'
[[ $(grep -c ' 1$' order) == 21 ]] || fail "not every run was made in the queue"
cut -c 1 order | paste -d '' - - - >rounds
! grep -Evq '^(123|132|213|231|312|321)$' rounds || fail "a round is not whole"
# Seven rounds in one order come by chance once in 46,656.
(($(sort -u rounds | wc -l) > 1)) || fail "the order never changed"

# Two commands are compared at each point, and a value stays one word of text.
# shellcheck disable=SC2016 # It must not be expanded.
value='a b;$(touch hit)'\''"\`*'
exits 0 bench --json --rounds 1 --no-queue --sweep "v=$value" --sweep n=1,2 --name a --name b \
    "printf '%s\n' {v} '{v}' \"{v}\" >>words; bench-pass 1 {n}" 'bench-pass 2 {n}'
[[ $(sort -u words) == "$value" && ! -e hit ]] || fail "a value was taken for shell syntax"
holds '[.old, .new, .others[].old, .others[].new] | map(.label[:1] + .label[-1:]) == ["a1", "b1", "a2", "b2"]'

# A baseline, and a gate on counts against it.
exits 0 bench --rounds 2 --save base.json --html page.html 'bench-pass 1 5'
shows '^churn +[0-9.]+ [^ ]+s +.* to '
shows 'all the rounds are done'
unpack page.html
holds '.views[0].rows[1].spread | .old == null and (.new.run_means_ns | length) == 2' page.data
holds '.commands[0].runs[0].samples[0].total.progress | length == 16 and . == sort and last == 1' base.json
exits 0 bench --baseline base.json --fail-on-more all 'bench-pass 2 5'
exits 3 bench --baseline base.json --fail-on-more all --name 'bench-pass 1 5' 'bench-pass 1 5; bench-pass 1 5'
shows '^old  bench-pass 1 5 \(baseline\)$'
shows '^Dispatches rose from 5 to 10'
shows '^Gate failed: dispatches rose, and so did .*pipelines'
exits 3 bench --json --baseline base.json --fail-on-more pipelines 'bench-pass 1 2; bench-pass 1 3'
holds '.counts.pipelines.new == 2 and [.added[].path] == ["part 2", "part 2 / churn"]'
cp base.json before.json
for _ in 1 2; do
    exits 3 bench --baseline base.json --save ./base.json --fail-on-more all 'bench-pass 1 9'
    cmp base.json before.json || fail "a regression replaced the baseline"
done
shows 'these runs are saved in ./base.json.rejected' err
exits 0 bench --baseline base.json.rejected --save base.json.rejected --fail-on-more all 'bench-pass 1 5'
holds '.commands[0].runs[0].frames == 5' base.json.rejected
refuses 1 'detail spans and detail laps' bench --baseline base.json --detail laps 'bench-pass 1 5'
exits 0 bench --json --rounds 1 --detail dispatches 'bench-pass 1 20' 'bench-pass 1 20'
holds '[.scopes[].kind] == ["compute", "dispatches"] and .frame.low != null'

# The driver's word on a shared or throttled card takes the verdict's place.
MOCK_NVML_LOAD=90 with_mock_driver exits 4 bench --json --gpu 0 --fail-above 10% --rounds 1 "$light" "$heavy"
holds 'pass("churn") | .verdict == "inconclusive" and .doubt == "shared"'
MOCK_NVML_LOAD=90 MOCK_NVML_USERS=1 MOCK_NVML_FROM=arrived with_mock_driver exits 0 bench --gpu 0 --rounds 3 \
    --save late.json "[ ! -e second ] || touch arrived; touch second; $light"
holds '[.commands[0].runs[].shared] == [null, true, true]' late.json
export MOCK_NVML_LOAD=0
MOCK_NVML_CLOCK_REASONS=0x40 with_mock_driver exits 0 bench --json --gpu 0 --max-time 300 "$light" "$heavy"
holds '.stopped == "disturbed" and pass("churn").doubt == "throttled"'
MOCK_NVML_CLOCK_REASONS=0x5 with_mock_driver exits 0 bench --json --gpu 0 --rounds 1 "$light"
holds 'noted("power-capped") and .frame.doubt == null and .frame.verdict == null'
# Unless it is named, another card's readings do not count.
MOCK_NVML_CLOCK_REASONS=0x40 with_mock_driver exits 0 bench --json --rounds 1 "$light"
holds 'noted("throttled") | not'

script -qec "TERM=xterm '$gpulap' bench --rounds 1 '$light'" /dev/null </dev/null >out
shows '░.* round 1, run 1 of 1'
