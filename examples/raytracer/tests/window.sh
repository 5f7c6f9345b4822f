#!/usr/bin/env bash
# Runs with a window, on a display of their own.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >one.obj
small=(--mesh one.obj --size 240x140)

titled() {
    window=$(xdotool search --onlyvisible --name "$1")
}

# The overlay's text is white and the sky behind it is not; red sky marks the top right corner.
shows_picture_and_text() {
    import -silent -window "$window" shot.png &&
        [[ $(convert shot.png -format '%wx%h %[fx:p{w-2,1}.r > p{w-2,1}.b + 0.1]' info:) == "$1 1" &&
        $(convert shot.png -crop 60x12+8+8 -format '%[fx:minima.g < 0.3 && maxima.g == 1]' info:) == 1 ]]
}

demo "${small[@]}" --frames 3 -o counted.json
check_report counted.json '.complete and .frames.seen == 3
    and any(.scopes[]; .name == "present" and .calls == 3)'

start_demo "${small[@]}" -o escaped.json --png last.png
eventually "the title has figures" titled 'GPU [0-9.]+ ms . maximum FPS [0-9]'
eventually "the window is drawn" shows_picture_and_text 240x140
xdotool windowsize "$window" 301 163
eventually "the window is redrawn" shows_picture_and_text 301x163
xdotool windowfocus --sync "$window" key Escape
finish_demo
check_report escaped.json '.complete and .frames.timed > 0'
[[ $(identify -format %wx%h last.png) == 301x163 ]] || fail "the picture has the old size"

start_demo "${small[@]}" --detail fence -o interrupted.json
eventually "the title has an estimate" titled '(estimate, [0-9.]+ to|at most) [0-9.]+.*at least [0-9]'
kill -INT "$running"
finish_demo
check_report interrupted.json '.complete and .source == "fence"'
