#!/usr/bin/env bash
# Another program on the GPU, as a mock of NVML tells it. tests/queue/mock_nvml.c describes scenes.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # Scripts expand their own variables.
source "$(dirname "$0")/common.sh"

record_steps 'open pass submit wait'
holds '.device.sharing == "unchecked"'
MOCK_NVML_NAME=$(jq -r .device.name report.json)
export MOCK_NVML_NAME MOCK_NVML_SCENE=scene LD_LIBRARY_PATH=$build/tests/queue/nvml

# Runs the program, and shows each scene for some looks at the driver. OWN stands for the
# program, and CHILD for a process that it started and that has lost its parent.
cat >play <<'END'
steps=$1
shift
(tail -f /dev/null --pid=$$ -s 0.05 & echo $! >child)
"$steps" 'open pass submit wait say:ready until:enough [ pass submit wait sleep_ms:10 ]' >ready &
until grep -q ready ready; do sleep 0.05; done
for scene; do
    scene=${scene//OWN/$!}
    echo "${scene//CHILD/$(<child)}" >next
    mv next scene
    : >scene.samples
    until (($(wc -c <scene.samples) >= ${LOOKS:-10})); do sleep 0.05; done
done
[[ ${CRASH:-} ]] && kill -KILL $! || touch enough
wait
END

# scenes VERDICT SCENE...
scenes() {
    rm -f enough
    echo "1 $$ 0" >scene
    : >ready
    record -- bash play "$steps" "${@:2}"
    exited 0
    holds ".device.sharing == \"$1\" and finds(\"shared\") == (\"$1\" == \"shared\")"
}

named=".device.rivals == \"$(</proc/$$/comm) ($$)\""

scenes shared "1 OWN 90 1 $$ 0" "1 OWN 0 1 $$ 99" "1 OWN 90 1 $$ 0"
holds "$named and .complete"
CRASH=1 scenes shared "1 OWN 0 1 $$ 99"
holds "$named and (.complete | not)"

# One neighbour only holds the GPU open. The other works, but on its twin.
scenes alone "1 OWN 90 1 $$ 0 0 $PPID 99"
scenes alone "1 OWN 0 1 CHILD 99 1 $$ 0"

LOOKS=24 LD_LIBRARY_PATH=$build/tests/queue/old_nvml scenes unchecked "1 OWN 90 1 $$ 0"
