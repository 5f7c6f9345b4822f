#!/usr/bin/env bash
# --rename, in each command that reads.
# shellcheck disable=SC1003,SC2016
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/common.sh"

# renames LABEL RULE NAME
renames() {
    recording one.json "{$(jq -n --arg name "$1" '$name'): 1e6}" '{frames: 1}'
    exits 0 report --json --rename "$2" one.json
    [[ $(jq -r '.scopes[0].name' out) == "$3" ]] || fail "'$1' did not become '$3'"
}

renames 'mesh_k3j9 draw' 'mesh_* *=$2 of meshes' 'draw of meshes'
renames 'level 12 é' 'level # ?=$2$1' 'é12'
renames 'a=b*' 'a=b\*=\$1\=\\' '$1=\'
renames 'blur @1234567 8x1x1' 'blur=soften' 'soften 8x1x1'
renames 'blur 8x1x1' 'blur #x#x#=blur' blur
renames 'blur @1234567' 'blur @1234567=bloom' bloom
renames 'level x' 'level #=level' 'level x'
shows "'level #=level' renamed nothing" err

# Rows become one. The first rule that matches is the only one.
recording meshes.json '{mesh_kq: 1e6, mesh_zt: 2e6, mesh_sky: 4e6}'
exits 0 report --json --rename mesh_sky=sky --rename 'mesh_*=meshes' --rename 's*=no' meshes.json
holds '[.scopes[] | [.name, .calls]] | sort == [["meshes", 80], ["sky", 40]]'
shows "'s\*=no' renamed nothing" err
(($(grep -c 'renamed nothing' err) == 1)) || fail "a rule that was used is said not to be"

for command in report compare bench record; do
    refuses 2 "cannot rename by 'blur': it must be PATTERN=NAME" $command --rename blur one.json
done
refuses 2 'its pattern is empty' report --rename =a one.json
refuses 2 'its name is empty' report --rename a= one.json
refuses 2 'needs the number of a' report --rename '*=$2' one.json
refuses 2 'ends with a backslash' report --rename "a=b\\" one.json
refuses 2 'over 9 of' report --rename '??????????=a' one.json
refuses 2 'over 4,096 bytes' report --rename "a=$(printf %04096d 0)" one.json

# A pass whose label was changed is compared with itself.
runs old '{blur: 1e6, mesh_kq: 1e6, mesh_zt: 2e6}'
runs new '{soften: 2e6, mesh_ww: 3e6}'
exits 0 compare --json --rename blur=soften --rename 'mesh_*=meshes' old new
holds '(pass("soften").ratio | near(2)) and (pass("meshes").ratio | near(1)) and .added == []'

# So is a baseline's. Its rows cannot be joined.
exits 0 compare --json "$here/baseline-1.json"
name=$(jq -r '.scopes[0].name' out)
exits 0 compare --json --rename "$name=other" "$here/baseline-1.json"
holds '.scopes[0].name == "other"'
jq '.scopes += [.scopes[0] + {name: "twin"}] | (.scopes | length) as $twin
    | .commands[].runs[].samples |= . + [.[1] + {scope: $twin}]' "$here/baseline-1.json" >two.json
refuses 1 "makes one row, 'all', of several" compare --rename '*=all' two.json

# A baseline that was saved with a rule is not renamed a second time.
exits 0 bench --no-queue --rounds 2 --frames 3 --rename '*=my $1' --save saved.json 'bench-pass 1 30'
exits 0 bench --no-queue --rounds 2 --frames 3 --rename '*=my $1' --baseline saved.json --json \
    'bench-pass 1 30'
holds '.added + .removed == [] and (.scopes[0].name | test("^my (?!my)"))'
