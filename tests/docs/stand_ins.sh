# shellcheck shell=bash
# shellcheck disable=SC2016 # The scripts expand their own variables.
# Sourced by commands.sh. Fills the folder "stand-ins" with what the manual's commands take for granted,
# and puts wrappers on PATH that keep those commands short.
: "${build:?}" "${project:?}" "${gpulap:?}"

# script FILE: its body is standard input.
script() {
    { printf '#!/usr/bin/env bash\nset -eu\nbuild=%q project=%q\n' "$build" "$project" && cat; } >"$1"
    chmod +x "$1"
}

mkdir bin stand-ins
export PATH=$PWD/bin:$PATH BROWSER=browser EDITOR=editor LSAN_OPTIONS=detect_leaks=0
unset DISPLAY WAYLAND_DISPLAY WGPU_LIB_PATH MAKEFLAGS MAKELEVEL

script bin/gpulap <<'END'
case $1 in
bench) set -- "$@" --rounds 2 ;;
report) set -- "${@/#blur/churn}" ;; # The stand-ins' one pass.
demo) set -- "$@" --frames 2 --size 32x18 ;;
esac
exec "$build/bin/gpulap" "$@"
END
script bin/python <<<'exec python3 "$@"'
script bin/browser <<<'grep -qi "^<!doctype html>" "$1"'
script bin/editor <<<'sed -i "1i // Edited." "$1"'
script bin/cc <<<'exec "$CC" ${SANITIZE:+"-fsanitize=$SANITIZE"} "$@"'

# The project's own targets are slow, and other tests do their work. Here make only plans them.
script bin/make <<'END'
PATH=${PATH#*:}
[[ ${1:-} != -C ]] || exec make "$@"
refuse() {
    echo "$1" >&2
    exit 1
}
target=all arguments=
for word; do
    [[ $word == *=* ]] || target=$word
    [[ $word != ARGS=* ]] || arguments=${word#ARGS=}
done
case $target in
all | demo | install | package | clean) covered_by=setup_make ;;
test) covered_by=setup_tests ;;
web-demo) covered_by=emscripten_demo ;;
npm) covered_by=npm_build ;;
fuzz) covered_by=fuzz_recording ;;
bench)
    covered_by=bench_runs
    for part in $arguments; do
        grep -Eq "^ *([a-z| ]+\| )?$part( \|.*)?\)" "$project/bench/run.sh" ||
            refuse "No such benchmark: $part"
    done
    ;;
*) refuse "No test covers make $target" ;;
esac
grep -rqw --include=CTestTestfile.cmake "$covered_by" "$build" || refuse "No test is called $covered_by"
make --dry-run -C "$project" "$@" >/dev/null
END

cd stand-ins || exit
mkdir -p build/wgpu
ln -s "$build"/{bin,lib,examples} build
ln -s "${WGPU_HEADERS:?}" build/wgpu/include
ln -s "$project/include" .
for program in app old new bench render game; do
    script $program <<<'exec "$build/bench/bench-pass" 10 120'
done

mkdir -p venv/lib
ln -s "$build/lib/libwgpu_native.so" venv/lib
for program in app.py model.py; do
    echo "import os, runpy
os.environ.setdefault('WGPU_LIB_PATH', 'venv/lib/libwgpu_native.so')
runpy.run_path('$project/tests/record/programs/by_path.py')" >$program
done
# A sanitizer's runtime cannot be opened late, so it keeps the preload.
script launcher <<<'[[ $SANITIZE ]] || unset LD_PRELOAD; exec python app.py'

sed 's/: 100;/: 10;/' "$project/examples/frame_loop/main.c" >app.c
cc -c -o app.o -I "$WGPU_HEADERS" "$project/examples/plain/main.c"
ln -s "$build/tests/record/libstand_in.a" libwgpu_native.a

printf '%s\n' 'v 0 0 0' 'v 1 0 0' 'v 0 1 1' 'f 1 2 3' | tee model.obj teapot.obj >scene.obj

exits 0 record -- ./app
exits 0 bench --rounds 2 --save branch.json ./app
mkdir old-runs new-runs
for copy in old new kernels {old,new}-runs/{1,2}; do
    cp gpulap.json "$copy.json"
done
exits 0 shaders -o edit
mv edit/{churn,blur}.wgsl
sed -i s/churn.wgsl/blur.wgsl/ edit/gpulap-shaders.json
rm out err
cd ..
