#!/usr/bin/env bash
# No command loses a file by writing one.
# shellcheck source=tests/command/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/own_queue.sh
source "$(dirname "$0")/../own_queue.sh"
own_queue "$scratch/home"
cp "$(dirname "$0")/../compare/baseline-1.json" baseline.json

# spares FILE TEXT COMMAND...
spares() {
    cp "$1" before
    ! "${@:3}" >out 2>err || fail "success from: ${*:3}"
    grep -Fq -- "$2" err || fail "no '$2' from: ${*:3}"
    cmp "$1" before || fail "$1 was changed by: ${*:3}"
}

# A limit on a file's size stands in for a full disk.
on_full_disk() {
    (ulimit -S -f 1 && "$gpulap" "$@" >/dev/null)
}

is_page() {
    [[ $(tail -n 1 "$1") == '</html>' ]] || fail "$1 is not a whole page"
}

echo 'print(1)' >s.py
echo '{"name": "gpulap"}' >package.json
echo '<!doctype html><title>Mine</title>' >index.html
echo '1 2 3' >numbers.json
spares s.py 'the command reads it' "$gpulap" record -o s.py python3 s.py
spares numbers.json 'the command reads it' "$gpulap" record -o numbers.json cat ./numbers.json
for file in s.py package.json baseline.json; do
    spares $file 'it is not a recording' "$gpulap" record -o $file true
done
for file in s.py package.json gpulap.json; do
    spares $file 'it is not a baseline' "$gpulap" bench --no-queue --save $file true
done
spares index.html "not one of gpulap's pages" "$gpulap" bench --no-queue --html index.html true
cp baseline.json input
spares input "not one of gpulap's pages" "$gpulap" compare --html input input

for command in report 'compare baseline.json'; do
    read -ra write <<<"$command --html"
    spares s.py "not one of gpulap's pages" "$gpulap" "${write[@]}" s.py
    spares index.html "not one of gpulap's pages" "$gpulap" "${write[@]}" index.html

    ln -s page.html soft.html
    "$gpulap" "${write[@]}" soft.html >out
    is_page page.html
    spares page.html 'File too large' on_full_disk "${write[@]}" page.html
    ! on_full_disk "${write[@]}" new.html 2>err || fail "a full disk went unnoticed"
    [[ ! -e new.html ]] || fail "half a page was left"

    truncate -s 1000 page.html
    chmod 640 page.html
    "$gpulap" "${write[@]}" soft.html >out
    is_page page.html
    [[ -L soft.html && $(stat -c %a page.html) == 640 ]] || fail "a link or a mode was lost"

    ln page.html hard.html
    for size in 1000 3M; do
        truncate -s $size page.html
        spares page.html 'File too large' on_full_disk "${write[@]}" page.html
        "$gpulap" "${write[@]}" page.html >out
        is_page hard.html
    done
    rm page.html soft.html hard.html

    "$gpulap" "${write[@]}" /dev/stdout | cat >piped
    is_page piped
    "$gpulap" "${write[@]}" /dev/fd/3 3>redirected >out
    is_page redirected
    ! "$gpulap" "${write[@]}" /dev/full >out 2>err || fail "a full device went unnoticed"
    grep -q 'No space left' err || fail "no word of the full device"
done

# Starts a report that waits for its recording, which goes to descriptor 3.
start_slow_report() {
    "$gpulap" report --html page.html slow 2>err &
    exec 3>slow
}
mkfifo slow

start_slow_report
kill $!
wait $! && fail "a report outlived its signal"
exec 3>&-

start_slow_report
"$gpulap" compare --html page.html baseline.json >out
cp page.html before
cat gpulap.json >&3
exec 3>&-
wait $! && fail "a page that went elsewhere was a success"
cmp page.html before || fail "the other writer's page was lost"
is_page page.aside.html

! compgen -G '*partial*' || fail "a draft was left"
