#!/usr/bin/env bash
# Awkward meshes that must draw.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# pyramid SCALE OFFSET: its base is a quad, and it has no normals.
pyramid() {
    awk -v scale="$1" -v offset="$2" '
        function v(x, y, z) {
            printf "v %.9e %.9e %.9e\n", x * scale + offset, y * scale + offset, z * scale + offset
        }
        BEGIN { v(-1, -1, -1); v(1, -1, -1); v(1, -1, 1); v(-1, -1, 1); v(0, 1, 0) }'
    printf 'f %s\n' '1 2 3 4' '2 1 5' '3 2 5' '4 3 5' '1 4 5'
}

# draw NAME TRIANGLES: the middle of the picture must show the model, which is orange.
draw() {
    demo --headless --frames 2 --size 64x48 --mesh "$1.obj" --png "$1.png"
    grep -q "^$1.obj: $2 triangles" out || fail "$1 does not have $2 triangles"
    [[ $(convert "$1.png" -format '%[fx:p{32,24}.r > 1.3 * p{32,24}.b]' info:) == 1 ]] ||
        fail "$1 is not in the middle of the picture"
}

draws_as_plain() {
    draw "$1" 6
    [[ $(convert plain.png "$1.png" -compose difference -composite \
        -format '%[fx:mean < 0.004]' info:) == 1 ]] || fail "$1 does not look like the plain pyramid"
}

pyramid 1 0 >plain.obj
draw plain 6

pyramid 1 1e6 >far.obj
pyramid 1e-30 0 >tiny.obj
pyramid 3e38 0 >huge.obj
{
    pyramid 1 0
    printf 'v 900 0 0\nl 1 6\np 6\nf 1 1 2\n'
    awk 'BEGIN { for (i = 0; i < 3000; i++) print "f 2 1 5" }'
} >cluttered.obj
for name in far tiny huge cluttered; do
    draws_as_plain $name
done

printf 'v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nvn 0 0 0\nf 1//1 2//1 3//1 4//1\n' >flat.obj
draw flat 2
