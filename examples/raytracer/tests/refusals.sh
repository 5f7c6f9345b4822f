#!/usr/bin/env bash
# Bad usage and bad files, all of which are found before a device is opened.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

demo --help
grep -q '^Usage: gpulap demo' out || fail "no help"

for frames in 0 -1 1.5 '' ' 3' 4294967296 99999999999999999999999; do
    refused 2 '--frames needs' --frames "$frames"
done
for size in 640 640x 0x360 640x0 x360 640x360x2 640x-1 4294967297x1; do
    refused 2 '--size needs' --size "$size"
done
refused 2 '--detail needs' --detail most
refused 2 "unknown option '--fast'" --fast
refused 2 "unknown option '-z'" -zh
refused 2 '--png needs a value' --png
refused 2 '--mesh needs a file name' --mesh ''
refused 2 'unexpected argument' model.obj

bad_mesh() {
    printf '%b' "$2" >bad.obj
    refused 1 "bad.obj.*$1" --mesh bad.obj
}
bad_mesh 'is empty' ''
bad_mesh 'as a mesh' '\x01\x02\xff\xfe this is no model at all \x00\x7f\n'
bad_mesh 'as a mesh' 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n'
bad_mesh 'no faces' 'v 0 0 0\nv 1 0 0\nv 0 1 0\n'
bad_mesh 'no triangles' 'v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\np 1\n'
bad_mesh 'not a number' 'v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'
bad_mesh 'infinite' 'v 1e60 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'
bad_mesh 'no size' 'v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n'
bad_mesh 'any area' 'v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n'
refused 1 'No such file' --mesh missing.obj
mkfifo pipe.obj
refused 1 'not a regular file' --mesh pipe.obj
refused 1 'not a regular file' --mesh .

# Assimp repeats the name in its own message.
name=$'caf\xc3\xa9\e[2J\n\xc2\x9b\xff\xe2\x80\xae.unknown'
echo 'no model' >"$name"
refused 1 'café?\[2J????.unknown' --mesh "$name"
[[ $(wc -l <err) == 1 && $(<err) != *$'\e'* ]] || fail "a file name reached the terminal"

printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' | tee model.obj >original
ln -s model.obj link
refused 1 'same file' --mesh model.obj --png ./model.obj
refused 1 'same file' --mesh model.obj -o link
refused 1 'same file' -o new --png ./new
refused 1 'cannot write nowhere/a.png' -o model.obj --png nowhere/a.png
refused 1 'cannot write nowhere/a.json' -o nowhere/a.json
for option in -o --png --html; do
    refused 1 'will not write over model.obj' $option model.obj
done
refused 1 'not a regular file' --png .
refused 1 'regular file' -o /dev/null
cmp model.obj original || fail "a refused run changed a file"
[[ ! -e new ]] || fail "a refused run left a file"
no_temporary_files
