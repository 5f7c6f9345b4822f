# shellcheck shell=bash
# Sourced by the tests of the Vulkan layer. They have all that those of gpulap record have, but
# steps/state.h describes the scripts that they give to `steps`.
# shellcheck source=tests/record/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../record/common.sh"

programs=$build/tests/vulkan
steps=$programs/vulkan_steps

use_driver() {
    export VK_ICD_FILENAMES=$1 VK_DRIVER_FILES=$1
}

on_lavapipe() {
    use_driver "$(echo /usr/share/vulkan/icd.d/lvp_icd*.json | tr ' ' :)"
}

# mock/mock.h describes the driver, and the settings that MOCK may hold.
on_mock() {
    use_driver "$programs/mock.json"
    export MOCK=
}

on_lavapipe

# From here on, programs run over the Khronos layer, whose messages go to their standard output.
validate() {
    cat >vk_layer_settings.txt <<END
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = stdout
khronos_validation.report_flags = error,warn
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT,VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT
END
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    export VK_LAYER_SETTINGS_PATH=$scratch/vk_layer_settings.txt
}

# For what the Khronos layer gets wrong, or the rig takes short cuts in.
do_not_validate() {
    unset VK_INSTANCE_LAYERS
}

# harmless SCRIPT [OPTION]...: it succeeds in silence, and prints the same when it is recorded.
harmless() {
    run_bare -- "$steps" "$1"
    lacks bare.out '^error|Validation'
    ((bare_status == 0)) || fail "the bare program's exit status is $bare_status"
    record "${@:2}" -- "$steps" "$1"
    same_as_bare
}

# A row goes by its path, such as "outer/blur". Render passes and copies go by their kind.
# shellcheck disable=SC2016
rows_in_jq='
    def plain: if .kind == "render" or .kind == "copy" then .kind else .name | sub(" @.*"; "") end;
    def rows: .scopes as $all
        | def path: (if .parent then ($all[.parent] | path) + "/" else "" end) + plain;
          [$all[] | select(.kind != "cpu") | .path = path];
    def by_path(figure): group_by(.path) | map({(.[0].path): (map(figure) | add)}) | add // {};
    def calls: rows | by_path(.calls);
    def micros: rows | by_path(.gpu.total_ns | if . then . / 1000 else . end);
    def reasons: rows | map(select(.unmeasured > 0) | {(.path): .reason}) | add // {};
    def frame_micros: .frames.gpu | [.min_ns, .max_ns] | map(if . then . / 1000 else . end) | unique;
    def frame_count: [.frames.seen, .frames.timed];
    def activity(wanted): [.scopes[] | select(.activity == wanted).calls] | add;
    def counters: [.counters[] | {(.name): .total}] | add;
    def spans(wanted): [$recording[0][] | select(.ph == "X" and wanted)];'

# figure FILTER [ARGUMENT]...: prints what the jq filter makes of the report.
figure() {
    jq -r --slurpfile recording gpulap.json "$rows_in_jq $1" report.json --args "${@:2}"
}

# expect FILTER VALUE [FILTER VALUE]...: each filter gives that value.
expect() {
    local checks=empty filters=()
    while (($#)); do
        checks+=", (($1) as \$got | ($2) as \$wanted | select(\$got != \$wanted)
            | \"\(\$ARGS.positional[${#filters[@]}]) is \(\$got), not \(\$wanted)\")"
        filters+=("$1")
        shift 2
    done
    figure "$checks" "${filters[@]}" >differences
    [[ ! -s differences ]] || fail "$(<differences)"
}

# bench_edit COMMAND VERDICT [PATTERN]: the outputs with the folder `edit` are so, and the JSON that
# describes them matches the pattern.
bench_edit() {
    run "$gpulap" bench --no-queue --rounds 1 --warmup 0 --skip 0 --show-output --json \
        --shaders edit "$1"
    exited 0
    jq -c '[.. | objects | select(.output_check) | {outputs, output_check}]' out >outputs
    cat outputs >>err
    has outputs "\"outputs\":\"$2\""
    has outputs "${3:-}"
}
