#!/usr/bin/env bash
# The check of outputs in gpulap bench, on a C program. On wgpu-native it needs a display.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# kernel FILE TYPE STATEMENT: `out` is binding 0, and holds values of that type. `spare` is binding 1.
kernel() {
    cat >"$1" <<END
struct Particle { place: vec3f, id: u32 }
@group(0) @binding(0) var<storage, read_write> out: array<$2>;
@group(0) @binding(1) var<storage, read_write> spare: array<f32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x; let x = sqrt(f32(i + 2u)); _ = out[0]; _ = spare[0];
    $3
}
END
}

# painter FILE RED: the red is in steps of 8 bits.
painter() {
    cat >"$1" <<END
@vertex fn corner(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f {
    return vec4f(f32(n & 1u) * 4 - 1, f32(n & 2u) * 2 - 1, 0, 1);
}
@fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let x = floor(at.x); let y = floor(at.y);
    return vec4f(($2) / 255, 0.2, 0.4, 1);
}
END
}

bench() {
    run "$gpulap" bench --no-queue --rounds 1 "$@"
    [[ -z $(ls -A "$TMPDIR") ]] || fail "files were left in TMPDIR"
}

# gate STATUS ARGUMENT...
gate() {
    bench --json --fail-on-different-outputs "${@:2}"
    exited "$1"
}

judged() {
    jq -e 'def difference: .output_check.differences[0]; def cause: .output_check.cause;
        def sides: [., .others[]];'"$1" out >/dev/null || fail "the verdicts do not satisfy: $1"
}

# An edit that keeps the output, and one that breaks it. The result passes through a second shader.
kernel first.wgsl u32 'spare[i] = x * 3;'
kernel second.wgsl f32 'out[i] = spare[i] + 0.5;'
script='open 3 [ run_file:first.wgsl run_file:second.wgsl read_binding:0 ]'
app="$steps '$script'"
record_steps "$script"
"$gpulap" shaders -o edit >out
kernel edit/first.wgsl u32 'spare[i] = (x + x + x) * 1.000001;'
bench --json --shaders edit "$app"
exited 0
judged '.outputs == "same" and (.output_check | .compared == 3 and .within_tolerance == 3)'
kernel edit/first.wgsl u32 'spare[i] = x * 3 + select(0.0, 0.25, i == 7u || i == 9u) * f32(i);'
bench --save broken.json --shaders edit "$app"
run "$gpulap" compare --json broken.json
judged '.outputs == "different" and .output_check == null and (.summary | test("output differs"))'
run "$gpulap" compare --json broken.json broken.json
judged 'all(sides[]; .outputs == null)'
gate 3 --shaders edit "$app"
judged '.outputs == "different" and (.summary | test("he output differs")) and (difference |
    [.name, .type, .differing, .values, .index, (.largest * 100 | round)]
        == ["result", "f32", 2, 1024, 9, 225])'
has err 'Gate failed: the output differs\.'

# Pictures. The padding of their rows is no output.
painter plain.wgsl 'x * 10 + y'
painter rounded.wgsl 'x * 10 + y + f32(x == 3)'
painter spotted.wgsl 'x * 10 + y + 9 * f32(x == 13 && y == 6)'
shot() {
    echo "$steps 'open picture_target render [ paint_file:$1.wgsl ] read_picture:$2'"
}
gate 3 "$(shot plain 256)" "$(shot rounded 512)" "$(shot spotted 256)"
judged '[sides[] | [.outputs, (difference | .name, .type, .differing, .values, .largest, .x, .y)]]
    == [["same", "screenshot", "bgra8unorm", 10, 200, 1, 3, 0],
        ["different", "screenshot", "bgra8unorm", 1, 200, 9, 13, 6]]'

# Timestamps are no outputs, whether they are the program's or those of the gpulap library in it.
# Each side of an endless program is compared over the same frames.
counting='run_file:count.wgsl read_binding:0'
kernel count.wgsl u32 'out[i] += i;'
stamped="$steps 'open:stamps make_stamps 99999999 [ $counting stamped_pass submit print_stamps ]'"
gate 0 --duration 100ms "$stamped" "$stamped"
judged '.outputs == "same" and .output_check.frames > 0 and (.gate_message | test("passed"))'
# The submits before the first readback are one frame.
slow_start="$steps 'open 12 [ pass submit ] 99999999 [ $counting ]'"
gate 0 --frames 5 "$slow_start" "$slow_start"
judged '.output_check | .frames == 5 and .compared == 5'
profiled="${steps/steps/steps_with_library} 'open:stamps profile [
    99999999 [ profiled_frame $counting ] ]'"
gate 0 --frames 5 "$profiled" "$profiled"
judged '.output_check | .frames == 5 and .compared >= 4'

# The rest does not depend on the implementation, or needs a window.
! on_dawn || exit 0

# The same edit is not read back.
kernel edit/first.wgsl u32 'spare[i] = x;'
gate 4 --shaders edit "$steps 'open run_file:second.wgsl run_file:first.wgsl read_binding:0'"
judged '.outputs == "unchecked" and cause == "edit-not-read"'
has err 'Gate undecided: the output is unchecked, since nothing that depends on first.wgsl was read'
bench --json --shaders edit --no-check-outputs "$app"
judged '.outputs == null'

# Nor is the shader that differs between two commands.
unread="$steps 'open run_file:second.wgsl run_file:first.wgsl read_binding:0'"
gate 4 "$unread" "${unread/first/edit/first}"
has err "nothing that depends on the changed shader 'main' was read"

# Nor is the edited entry point of a file, though another one is.
cat second.wgsl plain.wgsl >both.wgsl
script='open run_file:both.wgsl read_binding:0 picture_target render [ paint_file:both.wgsl ] submit wait'
record_steps "$script"
"$gpulap" shaders -o both >out
cat second.wgsl spotted.wgsl >both/both.wgsl
gate 4 --shaders both "$steps '$script'"
has err "the changed shader 'shade' in both.wgsl"

# A presented picture, in each form.
script='open window 3 [ present [ render [ paint_file:plain.wgsl ] submit ] ]'
record_steps "$script"
"$gpulap" shaders -o paint >out
cp spotted.wgsl paint/plain.wgsl
bench --shaders paint --html page.html "$steps '$script'"
exited 0
has out 'he output differs'
has out '^All 3 outputs differ\.$'
tr '\n' ' ' <out >line
has line 'In the presented surface \(a 32×32 picture, bgra8unorm\) of frame 0, 1 of 1024 pixels'
has line 'The largest difference is 9, at x 13, y 6, where [a-z]+ went from 136 to 145\.'
cp rounded.wgsl paint/plain.wgsl
bench --shaders paint --markdown "$steps '$script'"
has out '^All 3 outputs are the same within the tolerance\.$'

# A sweep names no value best whose output differs. An integer gets no tolerance, even beside floats.
kernel step0.wgsl Particle 'out[i] = Particle(vec3f(x), 1000000000u + i);'
kernel step1.wgsl Particle 'out[i] = Particle(vec3f(x * 1.00001), 1000000000u + i);'
kernel step2.wgsl Particle 'out[i] = Particle(vec3f(x), 1000000000u + i + u32(i == 5u));'
kernel step3.wgsl Particle 'out[i] = Particle(vec3f(x * 1.001), 1000000000u + i);'
swept="$steps 'open run_file:step'{n}'.wgsl read_binding:0'"
bench --json --check-outputs --sweep n=absent,0,1,2,3 "$swept"
exited 0
judged '[sides[] | [.outputs, (difference | .type)]]
        == [["same", "f32"], ["different", "u32"], ["different", "f32"]]
    and (sides[1] | difference | [.offset, .old, .new]) == [92, 1000000005, 1000000006]
    and ([.ranking.values[] | select(.standing == "disqualified").label] | sort) == ["n=2", "n=3"]
    and .failed[0].error != null'
# A first value that fails only in its checking run leaves the others with nothing to match.
bench --json --check-outputs --sweep n=2,0,1 "[ -e tried ] || { touch tried; exit 1; }; $swept"
judged '[sides[] | cause] == ["run-failed", "run-failed"]'
gate 0 --tolerance 1% --sweep n=0,3 "$swept"

varying="$steps 'open upload_time $counting'"
gate 4 "$varying" "$varying"
judged '.outputs == "unchecked" and cause == "varies" and difference.name == "result"'
gate 4 "$steps 'open pass submit wait'" "$steps 'open pass submit wait'"
judged 'cause == "no-outputs"'

# misused PATTERN ARGUMENT...
misused() {
    bench "${@:2}"
    exited 2
    has err "$1"
}

misused 'needs a second command' --check-outputs true
misused 'tolerance needs a number' --tolerance nan true true
misused 'output-type needs a type' --output-type float true true
misused 'cannot go with' --no-check-outputs --fail-on-different-outputs true true
