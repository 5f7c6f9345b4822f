#!/usr/bin/env bash
# The refreshing table.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

endless='open until:stop [ pass:shown submit wait sleep_ms:10 ] say:last'

live=("$gpulap" record --live -- "$steps" "$endless")
refreshed='Live: .*Live: '

"${live[@]}" >out 2>err &
eventually grep -zq "$refreshed" err
touch stop
wait $!
read_recording
has err '^shown +compute'
lacks err $'\e'
lacks out 'Live'

# Rows, calls and counters are those of the latest frames.
rm stop
"$gpulap" record --live -- "$steps" \
    'open 5 [ write pass:early submit wait ] 300 [ pass:late submit wait ] until:stop [ sleep_ms:10 ]' \
    >out 2>err &
eventually grep -Eq '^30[45] frames.*figures cover the latest 120' err
touch stop
wait $!
sed -En '/^30[45] frames.*latest 120/,/^Live: |^steps/p' err >window
has window '^late +compute .* 120 '
lacks window '^early|uploaded bytes'

# rows_are_back_by TEXT: the last scrolling region that was set before the text is the whole screen.
rows_are_back_by() {
    [[ $(grep -Eo $'\e\\[[0-9;]*r|'"$1" out | grep -B 1 "$1") == $'\e[r\n'"$1" ]] ||
        fail "the terminal's rows were not given back by '$1'"
}

in_terminal "$refreshed" '' "${live[@]}"
has out $'\e\\[1;[0-9]+r.*shown +compute'
rows_are_back_by 'recorded in'

ctrl_z=$'\032'
in_terminal "$refreshed" $ctrl_z bash -mc '"$@"; echo "the prompt"; touch stop; fg' - "${live[@]}"
rows_are_back_by 'the prompt'
has out '^last'
