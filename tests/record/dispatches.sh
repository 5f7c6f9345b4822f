#!/usr/bin/env bash
# Each dispatch and draw is timed, by either method, and the program computes what it did before.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

result='copy submit map wait print'
work='def work: [.scopes[] | select(.kind == "dispatches" or .kind == "draws")];'

for method in in-pass split; do
    options=(--detail dispatches)
    [[ $method == in-pass ]] || options+=(--split-passes)

    unchanged "${options[@]}" -- "$steps" "$all_stamps open:special jumble:5000 $result release"
    exited 0
    has out '^total [1-9]'
    lacks out '^error'
    holds "$work"'(work | map(.gpu.count) | add) == 5000 and (work | all(.source == "'$method'"))
        and passes == {jumble: 1} and counters.dispatches == 5000'
    holds "$work"'work | map(.name) | contains(["add 1x1x1", "wide 2x1x1", "bare indirect"])'
    holds '[.scopes[] | select(.kind == "group" and .gpu.count > 0).name] == ["outer", "inner"]'

    unchanged "${options[@]}" -- "$steps" "$all_stamps open:special 12 [ jumble:20 submit wait ] $result release"
    holds "$work"'.frames.undisturbed.count == 3 and (work | map(.gpu.count) | add) == 9 * 20'
    holds 'any(.findings[]; .id == "distortion" and (.message | test("the 3 undisturbed frames")))'

    # Passes that are dropped, never ended, or outlive their device's last handle.
    unchanged "${options[@]}" -- "$steps" "$all_stamps open kernel:k compute [ dispatch:0 dispatch ] drop_encoder
        unended_pass drop_encoder compute:kept [ dispatch:0 release_kernel dispatch ] submit wait
        kernel:k compute [ dispatch:0 release dispatch ]"
    holds "$work"'(work | map({(.name): .gpu.count})) == [{"k 1x1x1": 2}]'

    unchanged "${options[@]}" -- "$steps" "$all_stamps open target:screen material:glass
        render [ group:panes [ draw:0 draw:0 ] bundles:2 ] submit wait release"
    holds "$work"'(work | map({(.name): .calls}) | add) == {glass: 2, bundles: 1}'
done

# Submits that may yet turn out to be one frame are all timed, and the report says what to do.
unwaited="$all_stamps open:special 12 [ jumble:5 submit ] release"
record_steps "$unwaited" --detail dispatches
holds "$work"'(work | map(.calls) | add) == 60 and
    any(.findings[]; .id == "distortion" and (.message | test("unknown, because .* --frame-on submit")))'
record_steps "$unwaited" --detail dispatches --frame-on submit
holds '.frames.undisturbed.count == 3'

unchanged --detail dispatches --split-passes -- "$steps" \
    'open:stamps make_stamps stamped_pass:own submit print_stamps release'
has out 'stamps in order'
holds "$work"'work | map(.reason) == ["unsplit"]'

run "$gpulap" record --split-passes -- true
exited 2
has err 'needs --detail dispatches'
run "$gpulap" record --detail dispatches --overhead 1% -- true
exited 2
has err 'use --every'
