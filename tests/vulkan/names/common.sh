# shellcheck shell=bash
# shellcheck source=tests/vulkan/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

steps=$programs/names/vulkan_naming_steps

# round SET_UP WORK [OPTIONS]: records three frames of the work.
round() {
    record_steps "open:${3:-} $1 3 [ submit [ $2 ] wait ]" --every 1
}

# The names of the GPU's rows as the recording has them, with their tags.
recorded_names() {
    jq -c '[.[] | select(.cat == "compute" or .cat == "render").name] | unique' gpulap.json
}

# named_as LIST: the recording has just these names.
named_as() {
    [[ $(recorded_names) == "$1" ]] || fail "the names are $(recorded_names), not $1"
}

# rows NAME...: the report has just these rows. A * stands for a tag.
rows() {
    holds "[.scopes[] | select(.kind == \"compute\" or .kind == \"render\").name |
        gsub(\"@[0-9a-f]{7}([.][0-9a-f]{4})?\"; \"*\")] == $(jq -nc '$ARGS.positional' --args "$@")"
}
