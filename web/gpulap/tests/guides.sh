#!/usr/bin/env bash
# Usage: guides.sh BUILD_DIR [web|ci]...
# Follows the web guide with only the npm tarball, and the CI guide with an installed gpulap.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../../../tests/compare/common.sh"
# shellcheck source=tests/docs/follow.sh
source "$here/../docs/follow.sh"
tests=$(realpath "$here/../../web/gpulap/tests")
export npm_config_prefer_offline=true npm_config_audit=false npm_config_update_notifier=false
unset MAKEFLAGS MAKELEVEL LD_LIBRARY_PATH
mapfile -t offline < <(cd "$tests" &&
    node --input-type=module -e "for (const flag of (await import('./harness.js')).OFFLINE) console.log(flag)")

# Adds the exit status to a command's output, where "printed" can check it.
with_status() {
    local status=0
    command "$@" || status=$?
    echo "exit status $status" >&2
    return $status
}

# Runs are short, and the browser is kept to this machine.
npx() {
    local more=()
    [[ $2 == shaders ]] || more=("${offline[@]/#/--browser-arg=}")
    [[ $2 == shaders || $* == *--script* ]] || more+=(--frames 2)
    [[ $* != *'--max-time'* ]] || more+=(--rounds 1)
    with_status npx --no "$@" "${more[@]}"
}

# apply BLOCK FILE: makes the edit that a diff block shows.
apply() {
    local old new text
    old=$("$guide_block" "$1" | sed -n 's/^[- ]//p')
    new=$("$guide_block" "$1" | sed -n 's/^[+ ]//p')
    text=$(<"$2")
    [[ $text == *"$old"* ]] || fail "$2 lacks what $1 changes"
    echo "${text/"$old"/"$new"}" >"$2"
}

mkdir web
cd web
cp "$build"/npm/gpulap-*.tgz .
follow_block guide-web.sh.1
sed -i 's/setSize(256, 144)/setSize(64, 36)/' scene/index.html
cd ..

web() {
    cd "$scratch/web"
    guide_folder=$PWD
    # Findings vary from run to run, one round gives no verdict, and two frames have few outputs.
    local gpu_only='^(\*|  [a-z]|All [0-9]+ outputs)|got faster' adapt='s/--skip 3/--skip 1/'
    follow_block guide-web.console.1
    printed record '^ +ShadowMap +textures +1 +67.1 MB'
    [[ -s gpulap.html ]] || fail "record wrote no page"

    # In place of a reader at the window, a script waits for the display to name a pass.
    echo "export default page => page.getByText('ShadowMap').first().waitFor({timeout: 400_000});" >look.mjs
    cp scene/index.html plain.html
    apply guide-web.diff.1 scene/index.html
    adapt='s/--headed/--script look.mjs/' follow_block guide-web.sh.2
    mv plain.html scene/index.html

    follow_block guide-web.console.2
    printed 'shadow=512' '4096x4096 to 512x512'
    follow_block guide-web.console.3
    apply guide-web.diff.2 edit/marble.fragment.wgsl
    follow_block guide-web.console.4
    printed 'shaders edit' '(output|presented) is the same'
    apply guide-web.diff.3 edit/marble.fragment.wgsl
    may_exit=3 follow_block guide-web.console.5
    printed 'shaders edit' 'output differs'
}

# Runs the workflow's steps, but for the one that installs packages: gpulap is installed already.
follow_workflow() {
    local steps step
    mapfile -t steps < <("$guide_block" "$1" | PATH=/usr/bin:$PATH python3 -c 'import sys, yaml
for step in next(iter(yaml.safe_load(sys.stdin)["jobs"].values()))["steps"]:
    print(step.get("run", "").strip())' | grep -v '^sudo \|^$')
    for step in "${steps[@]}"; do
        GITHUB_STEP_SUMMARY=summary.md run_guide_command "$step" "$1"
    done
}

ci() {
    cd "$scratch"
    guide_folder=$PWD
    cmake --install "$build" --prefix "$scratch/prefix" >out
    PATH=$scratch/prefix/bin:$PATH
    follow_block guide-setup.sh.2
    ln -s "$scratch"/web/{node_modules,package.json,scene} .
    # shellcheck disable=SC2317 # The guide calls it.
    gpulap() { with_status gpulap "$@"; }

    # Two short rounds may not decide a gate on times.
    local may_exit='3|4' gpu_only='got (faster|slower)'
    local adapt='s/--frames 20/--frames 3/; s/(plain(-old)?) 20/\1 3/g; s/--fail-(above 5%|on-different-outputs)/& --rounds 2/'
    may_exit=0 follow_block guide-ci.sh.1
    may_exit=0 follow_block guide-ci.sh.2
    follow_block guide-ci.console.1
    printed fail-on-more '^Gate failed: workgroups rose'
    printed fail-on-more '^exit status 3'

    follow_workflow guide-ci.yaml.1
    printed GITHUB_STEP_SUMMARY '^exit status 3'
    [[ -s verdicts.html ]] || fail "the workflow has no page to upload"
    "$guide_block" guide-ci.markdown.1 | sed -E 's/[0-9]+/0/g' >shown.md
    ! grep -v '^…$' shown.md | grep -Fvxf <(sed -E 's/[0-9]+/0/g' summary.md) || fail "the summary lacks those lines"

    follow_block guide-ci.console.2
    printed 'fail-above 5%' '^exit status [34]'
    may_exit=0 follow_block guide-ci.sh.3
    follow_block guide-ci.console.3
    printed different-outputs '^Gate failed: the output differs'
    printed different-outputs '^exit status 3'
    follow_block guide-ci.console.4
    printed 'fail-above 1%' '^exit status 4'
    follow_block guide-ci.console.5
    printed 'baseline web-counts' '^Gate failed: pixels rose, and so did memory.$'
    printed 'baseline web-counts' '^exit status 3'
}

guides=("${@:2}")
((${#guides[@]})) || guides=(web ci)
for guide in "${guides[@]}"; do
    "$guide"
done
