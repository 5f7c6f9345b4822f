#!/usr/bin/env bash
# gpulap shaders and --shaders, under the layer.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # jq expands its own variables.
here=$(realpath "$(dirname "$0")")
source "$here/common.sh"

# refused OPTIONS PATTERN: the run fails so, and the program has computed nothing.
refused() {
    rm -f gpulap.json
    run "$gpulap" record --shaders edit -- "$program" "$1"
    exited 1
    has err "$2"
    [[ ! -s out && ! -e gpulap.json ]] || fail "the program ran"
}

line_of() {
    grep -n -- "$2" edit/"$1" | cut -d: -f1
}

# A module with source gives GLSL, with its macro and its include in it.
export_shaders ''
has edit/ramp.comp '^#define FACTOR 3.0$'
has edit/ramp.comp 'return value \* FACTOR;'
original=$(figure '.shaders[0].id')
row=$(jq -c '[.[] | select(.cat == "compute").name] | unique' gpulap.json)
expect '.scopes[] | select(.name == "ramp").work.invocations' 256

validate
edit ramp.comp 's/FACTOR 3.0/FACTOR 5.0/; s/local_size_x = 32/local_size_x = 64/'
prints '' 50
expect '.scopes[] | select(.name == "ramp").work.invocations' 512 \
    '[$recording[0][] | select(.cat == "compute").name] | unique' "$row" \
    '[$recording[0][].args.replaces // empty]' "[\"$original\"]" \
    '.shaders[0].source | test("FACTOR 5.0")' true
do_not_validate
prints inline,libraries 50
(
    on_mock
    record --shaders edit -- "$program" identified
    exited 0
    expect '.shaders[0].source | test("FACTOR 5.0")' true
)

edit ramp.comp 's/return value/return valeu/'
refused '' "^gpulap: edit/ramp.comp:$(line_of ramp.comp valeu): the edit does not compile: 'valeu' : undeclared"
edit ramp.comp 's/binding = 0/binding = 3/'
refused '' 'edit/ramp.comp: the edit does not fit its pipeline: it uses binding 3 of set 0'
edit ramp.comp 's/buffer Values/uniform Values/; s/values\[\]/values[4]/; s/values\[at\] = .*/scale(values[1]);/'
refused '' 'it uses binding 0 of set 0 as a uniform buffer, but the original has a storage buffer there'
edit ramp.comp 's/^void main.*/layout(push_constant) uniform P { vec2 p; }; & values[0] = p.y;/'
refused '' 'it has 8 bytes of push constants, but the original uses 0'
edit ramp.comp 's/local_size_x = 32/&, local_size_y = 64/'
refused '' 'its workgroup size is 32x64x1, but the device allows'
edit ramp.comp 's/value \* FACTOR/float(double(value) * 1.1lf)/'
refused '' 'the SPIR-V capability Float64'
mv edit/ramp.{comp,frag}
refused '' 'edit/ramp.frag is not one of the files'

export_shaders drawn
edit cover.vert 's/^void main.*/layout(location = 2) in float size; & gl_PointSize = size;/'
refused drawn 'it reads the vertex attribute at location 2'

# A module without source gives assembly.
export_shaders stripped
edit ramp.spvasm 's/OpConstant %float 3/OpConstant %float 7/'
prints stripped 70
edit ramp.spvasm 's/OpFMul/OpFMull/'
refused stripped "edit/ramp.spvasm:$(line_of ramp.spvasm OpFMull): the edit does not assemble: .*OpFMull"
edit ramp.spvasm 's/OpFMul/OpIMul/'
refused stripped "edit/ramp.spvasm:$(line_of ramp.spvasm OpIMul): the edit is not valid SPIR-V: Expected int"
edit ramp.spvasm '/OpEntryPoint/s/"main"/"other"/'
refused stripped 'it has no compute entry point named "main"'

# A module that the user has compiled stands in for the file of its name, unless that is edited too.
glslangValidator --quiet -V -DFACTOR=9.0 -o edit/ramp.spv "$here/ramp.comp"
refused stripped 'both edits of one shader'
cp clean/ramp.spvasm edit
prints stripped 90
# It is not overwritten, and the recording of the edit leaves the folder as it is.
cp -r edit before
run "$gpulap" shaders -o edit
has out 'edited'
diff -r before edit || fail "the folder has changed"
truncate -s 101 edit/ramp.spv
refused stripped 'edit/ramp.spv: the edit is not valid SPIR-V'

# Without the tools, a module can still be had, but no edit runs unchecked.
rm -r edit
record -- "$program" stripped
PATH=/nowhere run "$gpulap" shaders -o edit
has out 'spirv-dis is not'
spirv-val edit/ramp.spv
cp before/ramp.spv edit
PATH=/nowhere run "$gpulap" record --shaders edit -- "$program" stripped
exited 1
has err 'edit/ramp.spv: the edit cannot be validated: spirv-val is not installed'

# Source that is not what the module was made from is not offered.
record -- "$program" ''
sed -i 's/value \* FACTOR/value + FACTOR/' gpulap.json
run "$gpulap" shaders -o other
has other/ramp.spvasm OpFMul
# The tools count lines in their own ways, and the source in the assembly has many.
rm -rf clean
mv other clean
edit ramp.spvasm 's/OpFMul/OpFMull/'
refused '' "edit/ramp.spvasm:$(line_of ramp.spvasm OpFMull): "
edit ramp.spvasm 's/OpFMul/OpIMul/'
refused '' "edit/ramp.spvasm:$(line_of ramp.spvasm OpIMul): "
