#!/usr/bin/env bash
# The gate passes only on what it has measured.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

runs old '{blur: 1e6, sort: 8e6, tiny: 3000}'
runs slower '{blur: 1.1e6, sort: 8e6, tiny: 3000}'
runs edge '{blur: 1.05e6, sort: 8e6, tiny: 3000}'
runs tiny '{blur: 1e6, sort: 8e6, tiny: 9000}'
gate=(compare --fail-above 5%)

exits 0 "${gate[@]}" old old
shows '^Gate passed'
exits 0 "${gate[@]}" slower old
exits 3 "${gate[@]}" old slower
shows '^Gate failed: blur is over 5% slower'
exits 4 "${gate[@]}" --json old edge
holds '.gate == "undecided" and pass("blur").gate == "undecided" and pass("sort").gate == "passed"'
shows 'blur measured \+[0-9.]+% \(.* to .*\), .* over 5% slower' err
exits 4 "${gate[@]}" old/1.json old/2.json
exits 0 compare --fail-above 20% old/1.json old/2.json

# Filters.
exits 0 "${gate[@]}" --ignore 'b*r' old slower
exits 0 "${gate[@]}" --only 'so?t' --only frame old slower
exits 3 "${gate[@]}" --only '*u*' old slower
exits 3 "${gate[@]}" old tiny
exits 0 "${gate[@]}" --ignore-below 10us --json old tiny
holds '[.scopes[].name] == ["blur", "sort"] and noted("ignored")'
exits 3 "${gate[@]}" --ignore-below 5us old tiny
exits 1 "${gate[@]}" --only blurr old slower
exits 4 "${gate[@]}" --only blurr --only sort old slower
shows "matches --only 'blurr'"

# A group's name chooses what is in it.
grouped=$here/../command/version-1.json
exits 0 compare --json --only post "$grouped" "$grouped"
holds '[.scopes[].path] == ["post", "post / blur"]'

# A new pass shows in the frame, and one without times cannot slip through.
runs added '{blur: 1e6, sort: 8e6, tiny: 3000, extra: 2e6}'
exits 3 "${gate[@]}" old added
shows 'frame is over'
recording holed.json '{blur: null, sort: 8e6}' '{frames: 12}'
exits 4 compare --fail-above 50% old holed.json
exits 4 compare --fail-above 50% --ignore frame --ignore-below 2ms old holed.json
recording blank.json '{blur: null}'
exits 1 compare --fail-above 50% old blank.json
shows 'nothing was measured' err
recording cut.json '{blur: 1e6, sort: 8e6}' '{whole: false}'
exits 4 compare --fail-above 50% old cut.json
shows 'cut short'
exits 0 compare --fail-above 50% --force old cut.json

# A pass that is new or renamed needs a judged time that includes it.
runs renamed '{smear: 9e6, sort: 8e6, tiny: 3000}'
exits 4 "${gate[@]}" --ignore frame old renamed
shows '^Gate undecided: smear is new'
exits 4 "${gate[@]}" --only 's*' --json old renamed
holds '.added[0].gate == "undecided" and pass("sort").gate == "passed"'
exits 0 "${gate[@]}" --ignore frame --ignore smear old renamed
exits 3 "${gate[@]}" --ignore-below 1s old renamed
exits 1 "${gate[@]}" --ignore-below 1s --ignore frame old renamed
runs removed '{blur: 1e6, sort: 8e6}'
exits 0 "${gate[@]}" old removed
exits 0 "${gate[@]}" removed old

# The frame's time includes a rare pass, but not a second device's passes.
loose=(compare --fail-above 20%)
recording one.json '{blur: 1e6}'
jq '. + map(.pid += 2)' one.json >two.json
exits 4 "${loose[@]}" one.json two.json
shows 'part 2 is new'
recording rare.json '{blur: 1e6} + if . % 13 == 5 then {bake: 1e8} else {} end'
mkdir ones rares
for run in 1 2 3; do
    cp one.json ones/$run.json
    cp rare.json rares/$run.json
done
exits 3 "${loose[@]}" ones rares
recording slight.json '{blur: 1e6} + if . % 13 == 5 then {bake: 1e5} else {} end'
exits 0 "${loose[@]}" one.json slight.json
recording always.json '{blur: 1e6, bake: 1e8}'
exits 3 "${loose[@]}" rare.json always.json
exits 3 "${loose[@]}" --only bake rare.json always.json
shows '^bake .* frames that run it went from 7.5% to 100%'

# The frames that lack a time may be the slow ones.
recording patchy.json '{blur: (if . % 3 == 0 then null else 1e6 end)}'
exits 4 "${loose[@]}" one.json patchy.json
shows "^blur .*35% of one side's frames have no time"
exits 0 "${loose[@]}" --force one.json patchy.json
recording skipped.json '{blur: 1e6}' '{frames: 20, frames_skipped: 20}'
exits 4 "${loose[@]}" --json --only blur one.json skipped.json
holds 'pass("blur").new.untimed == 0.5'
recording odd.json '{blur: (if . == 7 then null else 1e6 end)}'
exits 0 "${loose[@]}" one.json odd.json
