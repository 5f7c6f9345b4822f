#!/usr/bin/env bash
# Under pgpu's own queue, turns run its command and frozen time comes from its file.
# shellcheck disable=SC2016 source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

mkdir bin
cat >bin/pgpu <<'END'
#!/bin/sh
echo "$*" >>calls
echo 1250.5 >"$GPU_QUEUE_FROZEN"
echo noise
touch done
exit 9
END
chmod +x bin/pgpu
export PATH=$scratch/bin:$PATH

"$gpulap" turn --work-ms 50
[[ ! -e calls ]] || fail "a turn outside any job ran pgpu"

export GPU_QUEUE=1 GPU_QUEUE_TURN=$scratch/turn GPU_QUEUE_FROZEN=$scratch/frozen
GPU_QUEUE_PID=2000000000 "$gpulap" turn
[[ ! -e calls ]] || fail "a turn after its job had ended ran pgpu"
[[ $("$helpers/paced_job" 'done') == '1 1250' ]] || fail "the drain or the frozen time"
echo go >turn
exits 0 '' turn --work-ms 50 --longest-ms 8.0626
exits 0 '' turn
[[ $(<calls) == "turn --work-ms 50.000 --longest-ms 10.000
turn --work-ms 50.000 --longest-ms 8.063
turn" ]] || fail "pgpu was called with: $(<calls)"

# Where pgpu is gpulap itself, or is missing, a turn still ends.
ln -sf "$gpulap" bin/pgpu
exits 0 '' turn
PATH=$scratch/nowhere exits 0 '' turn

# A job of pgpu's has its turn already.
rm bin/pgpu
cat >bin/pgpu <<'END'
#!/bin/bash
GPU_QUEUE_PID=$$ "$@"
exit
END
chmod +x bin/pgpu
pgpu "$gpulap" run -- true
[[ ! -e run/gpulap ]] || fail "a job within pgpu's took a ticket"
