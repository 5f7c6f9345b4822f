#!/usr/bin/env bash
# What a job is given, what it gives back, and what is refused.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

expect '.v == 1 and .paused == false and .jobs == []'
exits 0 '' resume
[[ ! -e run/gpulap ]] || fail "looking made a queue folder"

exits 0 '' run -- bash -c 'echo "$GPU_QUEUE $GPU_QUEUE_PID $GPU_QUEUE_TURN $GPU_QUEUE_FROZEN"
    cat "$GPU_QUEUE_FROZEN"; echo "|$(pgpu status --json | jq .jobs[0].pid)"'
read -r queued pid turn frozen <out
[[ $queued == 1 && $turn == "$scratch/run/gpulap/gpu0/turns/$pid" && $frozen == "$turn.frozen" &&
    $(tail -n 1 out) == "0|$pid" ]] || fail "the job's environment"
[[ $(stat -c %a run/gpulap) == 700 ]] || fail "the folder is not private"
[[ $(echo text | "$gpulap" run -- cat) == text ]] || fail "standard input"
signals=(grep -E '^Sig(Blk|Ign)' /proc/self/status)
[[ $("$gpulap" run -- "${signals[@]}") == "$("${signals[@]}")" ]] || fail "the job's signals"
"$gpulap" run -- touch made <&- >&- 2>&-
[[ -e made ]] || fail "without standard streams"

exits 3 '' run -- sh -c 'exit 3'
exits 139 '' run -- sh -c 'ulimit -c 0; kill -SEGV $$'
exits 127 'cannot run ./missing: No such file' run -- ./missing
exits 0 'have no effect' run --alone 'my reason' --exclusive -- true
exits 0 '' turn --work-ms abc --unknown -3
exits 0 '' run -- "$gpulap" run -- pgpu status --json
holds '.jobs | length == 1'
has_no_files || fail "a job left files"

# described FILTER OPTION...
described() {
    exits 0 '' run "${@:2}" -- pgpu status --json
    holds ".jobs[0] | $1"
}
described '.class == "interactive" and .budget_ms == 300000 and .as == "a_b_.c"' --as 'a-bé.c'
described '.as == "unknown" and .budget_ms == 5400000' --as .. --budget 1h30m
for pair in 5min:300000 '1h 30m:5400000' 1d:86400000 '2 weeks 1.5sec:1209601500'; do
    described ".budget_ms == ${pair#*:}" --budget "${pair%:*}"
done
described '.as | length == 255' --as "$(printf %0300d 0)"
PGPU_CLASS=render described '.class == "render" and .budget_ms == 1500000'
PGPU_CLASS=warp described '.class == "interactive"'
mkdir -p 'my repo/.git' 'my repo/src'
(cd 'my repo/src' && described '.as == "my_repo"')

exits 2 "--class needs interactive, test, bench, clip, render, truth or search, not 'warp'" \
    run --class warp -- true
for budget in 0s 5 1x h -1s 1.h 1mi "1h 5" " " 9999999999h 2000000000h; do
    exits 2 '--budget needs' run --budget "$budget" -- true
done
for size in 0 512K 1.5G 1GX '1 G' 1X 99999999999T; do
    exits 2 '--memory needs' run --memory "$size" -- true
done
exits 2 'run needs a command' run --class clip
exits 2 "unknown option '--json'" pause --json
exits 2 "unknown option '--pace'" status --pace
exits 2 "unexpected argument 'now'" resume now
exits 2 '--gpu needs a number' status --gpu 64
GPULAP_GPU=first exits 2 'GPULAP_GPU needs a number' run -- true
exits 2 '--days needs' stats --days 0

for line in GPU_SLOTS=5 GPU_SLOTS=0 PREEMPT=yes ORDER=age CGROUP=here LOCK=here LANES=2 words; do
    configure '# A comment.' "$line"
    exits 1 'config, line 4: ' run -- true
done
for end in '\r' '\r\n'; do
    printf '%b' "# A comment.${end}${end}GPU_SLOTS=9$end" >config/gpulap/config
    exits 1 'config, line 3: GPU_SLOTS' run -- true
done
printf '\0#\0\n' >config/gpulap/config
exits 1 'plain text' run -- true
printf '\xef\xbb\xbfCGROUP=off\r\nLOCK=off\n GPU_SLOTS = 2 # Two.\r\n' >config/gpulap/config
exits 0 '' run -- true

chmod 755 run/gpulap
exits 1 'others have access' run -- true
chmod 700 run/gpulap
mv run/gpulap elsewhere && ln -s ../elsewhere run/gpulap
exits 1 'it is not a folder' status
