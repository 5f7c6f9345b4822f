#!/usr/bin/env bash
# The status: its fields, other people's text, and readings from a mock of NVML.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

submit holder "$holding # "$'\e[2J\xff"\tend' --budget 1h
await has_started holder
expect '[.play, .away, .away_reason, .desk, .hour] == [null, null, null, null, null] and
    ([has("gpu_busy", "vram", "outside", "play", "away", "away_reason", "desk", "hour")] | all)'
expect '.jobs[0] | (keys - ["rank"]) == (["pid", "state", "position", "class", "as", "label",
    "realtime", "alone", "arrived", "since", "waits_for", "why", "budget_ms", "ran_ms", "over_ms",
    "frozen_ms", "idle_ms", "pace", "lane"] | sort)'
expect ".jobs[0] | .pid == ${wrapper[holder]} and .since >= .arrived and .budget_ms == 3600000 and
    .over_ms == null and .frozen_ms == 0 and .pace == null and .realtime == false"
expect '.jobs[0].label | contains("\u001b[2J\ufffd\" end")'
iconv -f UTF-8 -t UTF-8 out >/dev/null || fail "the JSON is not UTF-8"
exits 0 '' status
grep -Eq 'running +clip .* holder +bash .*\\x1b\[2J\\xff' out || fail "the table"

export LD_LIBRARY_PATH=$helpers/nvml
MOCK_NVML_USERS="$(<holder.pid) $$"
export MOCK_NVML_USERS
expect '.gpu_name == "Mock 0" and .gpu_busy == 37 and .vram == {used_mib: 1024, total_mib: 8192}'
expect "[.outside[] | [.pid, .vram_mib]] == [[$$, 64]]"
exits 0 '' status
grep -q 'GPU 0: Mock 0, 37% busy, 1024 of 8192 MiB used' out || fail "the readings"
grep -q "Outside the queue: $$ .*, 64 MiB" out || fail "the outsider"

echo "0 $$ 60 0 $PPID 0" >scene
MOCK_NVML_SCENE=scene as_pgpu status --json
holds "[.outside[] | [.pid, .gpu_pct]] == [[$$, 60]] and
    (.outside[0] | keys == [\"comm\", \"gpu_pct\", \"lane\", \"pid\", \"since\", \"vram_mib\"])"
as_pgpu status --json --gpu 1
holds '.outside == []'
[[ $(wc -l <out) == 1 && $(<out) == '{"v":1,'*'"paused":false,'*'}' ]] ||
    fail "pgpu's JSON is not one line"

# To another queue, the holder's processes are no outsiders.
mkdir other
XDG_RUNTIME_DIR=$scratch/other expect ".held_by.pid == ${wrapper[holder]} and [.outside[].pid] == [$$]"

# This one answers little, and nothing of it may pass for a figure.
GPULAP_GPU=1 expect '.gpu_name == "Mock 1" and .gpu_busy == null and .outside == null and
    .vram == {used_mib: 2048, total_mib: 4096}'
GPULAP_GPU=63 expect '[.gpu_name, .gpu_busy, .vram, .outside] == [null, null, null, null]'
MOCK_NVML_BROKEN=1 expect '.gpu_name != "Mock 0"'

# A pid from outside a container could be any job's.
MOCK_NVML_USERS=2000000000
expect '.outside == null'
release holder
expect '.outside == [{pid: 2000000000, name: null, vram_mib: 64}]'
