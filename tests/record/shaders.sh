#!/usr/bin/env bash
# gpulap shaders, and the swapping of edits under record and bench.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

result='copy submit map wait print'
script="open material:flat target 3 [ pass:count render [ draw:0 ] submit wait ] $result"
original='@group(0) @binding(0) var<storage, read_write> total: u32;
@compute @workgroup_size(1) fn advance() { total = total * 3 + 1; }'

# edit SED: makes edit/advance.wgsl from the original.
edit() {
    echo "$original" | sed "$1" >edit/advance.wgsl
}

# refused PATTERN [SCRIPT]: the edit fails a run, which ends at once and leaves gpulap.json be.
refused() {
    echo earlier >gpulap.json
    run "$gpulap" record --shaders edit -- "$steps" "${2:-$script} say:ran_on"
    exited 1
    has err "^gpulap: $1"
    lacks err 'panick|signal|nothing was captured'
    [[ $(cat gpulap.json*) == earlier ]] || fail "a recording was kept"
    [[ -z $(ls -A "$TMPDIR") ]] || fail "files were left in TMPDIR"
}

bench() {
    run "$gpulap" bench --no-queue --rounds 1 --json --shaders edit "$@"
}

judged() {
    jq -e "$1" out >/dev/null || fail "the verdicts do not satisfy: $1"
}

record_steps "$script"
has out '^total 13$'
cp gpulap.json original.json
run "$gpulap" shaders -o edit
exited 0
has out '^edit/advance.wgsl +[0-9.]+% +count$'
has out '^edit/flat.wgsl '
awk '/%/ { print $2 + 0 }' out | LC_ALL=C sort -cnr || fail "the costliest is not first"
printf %s "$original" | cmp - edit/advance.wgsl || fail "the file is not the shader as written"

# The program runs the edit, and the recording holds it and names the original.
edit 's/\* 3/* 2/'
record_steps "$script" --shaders edit/
has out '^total 7$'
has err 'the program ran with edit/advance.wgsl$'
id=$(jq -r '.shaders[] | select(.file == "advance.wgsl").id' edit/gpulap-shaders.json)
holds "[.shaders[] | select(.replaces) | [.replaces, (.source | contains(\"* 2\"))]] == [[\"$id\", true]]"
holds 'finds("edited-shaders")'
cp gpulap.json edited.json
run "$gpulap" compare --json original.json edited.json
judged '[.scopes[] | select(.changed) | [.name, .changed]] == [["count", "shader"]] and .added == []'

# Any process of the run may be the one that has the shader, and it may time itself.
sed -i 's/vec4f(); }$/vec4f(1); }/' edit/flat.wgsl
library=${steps/steps/steps_with_library}
# shellcheck disable=SC2016
record --shaders edit -- sh -c '"$0" "open:stamps profile [ material target
    render [ draw:0 ] submit wait profiled_frame wait ]"; "$1" "open pass submit wait"' "$library" "$steps"
exited 0
holds '[.shaders[] | select(.replaces)] | length == 1'
refused 'edit/flat.wgsl: the program never created the shader' 'open pass submit wait'
rm edit/flat.wgsl

edit 's/+ 1/+ one/'
for opening in open open:default; do
    refused 'edit/advance.wgsl:2:64: the edit does not compile: .*one' "$opening pass submit wait"
    has err '^ .*total \* 3 \+ one;'
    lacks out ran_on
done

# Without the binding the pipeline is sound, and it is the program's bind group that fails.
edit 's/@binding(0)/@binding(1)/'
for opening in open open:default; do
    refused 'edit/advance.wgsl: the program had an error that it did not have before: .*[Bb]inding' \
        "$opening pass submit wait"
done

edit 's/@compute @workgroup_size(1)//'
refused 'edit/advance.wgsl: the edit does not fit its pipeline: .*[Ee]ntry.point'

if on_dawn; then
    record_steps 'open async_kernel pass submit wait'
    "$gpulap" shaders -o later >out
    sed -i 's/size(1)/size(9999)/' later/later.wgsl
    run "$gpulap" record --shaders later -- "$steps" 'open async_kernel pass submit wait'
    has err '^gpulap: later/later.wgsl: the edit does not fit its pipeline: .*9999'
    # The rest does not depend on the implementation.
    exit
fi

# An error that the program had before is not the edit's.
record_steps "$script" && mv edit sound
record -- "$steps" "open bad_buffer pass submit wait"
"$gpulap" shaders -o edit >out
edit 's/\* 3/* 2/'
record --shaders edit -- "$steps" "open bad_buffer 3 [ pass submit wait ] $result"
has out '^total 7$'
run "$gpulap" record --shaders edit -- "$steps" 'open:default bad_buffer say:ran_on'
exited 134
has err 'no callback for this WebGPU error'
rm -r edit
mv sound edit

edit 's/\* 3/* 2/'
# shellcheck disable=SC2016
STEPS=$steps record --shaders edit -- env --unset=LD_PRELOAD "$programs/steps_with_capture" "$script"
has out '^total 7$'

# A module that the program gives as SPIR-V is swapped too.
record_steps 'open compute [ spirv_dispatch ] submit wait'
"$gpulap" shaders -o spirv >out
sed -i 's/LocalSize 4/LocalSize 2/' spirv/main.spvasm
record_steps 'open compute [ spirv_dispatch ] submit wait' --shaders spirv
holds '.shaders[0] | .replaces and (.source | contains("1100000002000000"))'

# With --api vulkan the layer has the device, and never sees the WGSL.
run "$gpulap" record --api vulkan --shaders edit -- "$steps" "$script"
exited 1
has err 'edit/advance.wgsl: the program never created the shader'

# A bench runs the original against the edit.
app="$steps '$script'"
edit 's/total \* 3/3 * total/'
bench --name app --html page.html "$app"
exited 0
judged '[.old.label, .new.label] == ["app", "app with edit/advance.wgsl"]
    and (.scopes[] | select(.name == "count").changed) == "shader" and .outputs == "same"'
sed -n 's/.*"application\/gzip">\([^<]*\)<.*/\1/p' page.html | base64 -d | gunzip >page.data
has page.data 'total \* 3'
has page.data '3 \* total'
edit 's/+ 1/+ one/'
bench "$app"
exited 1
has err "failed: edit/advance.wgsl:2:64: the edit does not compile"
bench "$app" "$app"
exited 2

# Only swept names are filled in. In a pass of several kernels, the one with smaller workgroups does
# less work, and cannot win by that.
several='open compute [ sized_dispatches ] submit wait'
record_steps "$several"
"$gpulap" shaders -o swept >out
sed -i 's/@workgroup_size(8)/@workgroup_size({size})/; $a fn unused() {return;}' swept/sums.wgsl
bench --shaders swept --name app --sweep size=2,8,many "$steps '$several'"
exited 0
judged '[., .others[] | [.old.label, .new.label, any(.notes[]; .id == "invocations-differ")]] == [
    ["app", "app with swept/sums.wgsl size=2", true], ["app", "app with swept/sums.wgsl size=8", false]]'
judged 'any(.notes[].message; test("from 8 invocations to 2,"))'
judged '.ranking.values[-2:] | map([.label, .standing]) == [["size=2", "disqualified"], ["size=many", "failed"]]
    and (.[0].remark | test("it ran fewer invocations$"))
    and (.[1].remark | test("^it failed: swept/sums.wgsl:[0-9:]+ the edit does not compile: [^:]*: .many.$"))'
bench --sweep width=1,2 "$app"
exited 2
has err 'no command or edited shader has \{width\}'

# What an editor does by itself is no edit.
{ printf '\xef\xbb\xbf' && printf '%s\r\n' "${original//$'\n'/$'\r\n'}"; } >edit/advance.wgsl
touch edit/{advance.wgsl~,advance.wgsl.orig,.advance.wgsl.swp,'#advance.wgsl#',._advance.wgsl}
bench --name app "$app"
has err '^gpulap: nothing in edit has been edited'
judged '.new.label == "app with edit (nothing edited)" and all(.scopes[]; .changed == null)'
sed -i 's/\* 3/* 2/' edit/advance.wgsl
record_steps "$script" --shaders edit
has out '^total 7$'

# No later export touches an edit, whether its recording has the original, the edit or neither.
cp edit/advance.wgsl mine
record_steps 'open fresh_pass submit wait'
for recording in original.json edited.json gpulap.json; do
    run "$gpulap" shaders "$recording" -o edit
    exited 0
    cmp mine edit/advance.wgsl || fail "the edit was overwritten"
    has out '^edit/advance.wgsl .* edited'
done
has out 'this recording does not have its shader'
[[ $(echo edit/*.wgsl) == 'edit/advance.wgsl edit/fresh.wgsl' ]] || fail "the files are" edit/*

# A label gives a safe name, which differs from the others by more than its case.
record_steps 'open material:../Sky.wgsl target kernel:SKY render [ draw:0 ] compute [ dispatch:0 ] submit wait'
"$gpulap" shaders -o named >out
[[ $(printf '%s\n' named/*.wgsl | tr '[:upper:]' '[:lower:]' | LC_ALL=C sort | xargs) == 'named/sky-2.wgsl named/sky.wgsl' ]] ||
    fail "the files are" named/*

# The folder of an edited recording replaces the same original.
"$gpulap" shaders edited.json -o again >out
record_steps "$script" --shaders again
has out '^total 7$'

# fails PATTERN ARGUMENT...
fails() {
    run "$gpulap" "${@:2}"
    exited 1
    has err "$1"
}

cp mine edit/faster.wgsl
fails 'edit/faster.wgsl is not one of the files' record --shaders edit -- true
fails 'edit/faster.wgsl was not written by gpulap shaders' shaders -o edit
rm edit/faster.wgsl
iconv -f UTF-8 -t UTF-16 mine >edit/advance.wgsl
fails 'edit/advance.wgsl is not UTF-8' record --shaders edit -- true
sed -i 's|"advance.wgsl"|"../mine"|' edit/gpulap-shaders.json
fails 'edit/gpulap-shaders.json: the "file" of shader 2' record --shaders edit -- true
fails 'temporary has no gpulap-shaders.json' bench --shaders temporary true
fails 'absent does not exist' record --shaders absent -- true
fails 'cannot make the folder mine: a file has that name' shaders original.json -o mine
record_steps "$script" --no-source
fails 'no shader source.*--no-source' shaders -o empty
[[ ! -e empty ]] || fail "a folder was made"
