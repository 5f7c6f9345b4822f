# shellcheck shell=bash
# shellcheck source=tests/vulkan/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

steps=$programs/workloads/vulkan_workload_steps

# `amounts` are those of a row's work that are not 0. One that is not known is null.
rows_in_jq+='
    def row(wanted): first(rows[] | select(.path == wanted));
    def amounts: .work | del(.varies, .workgroup_size, .attachments) | with_entries(select(.value != 0));
    def held(figure): [.memory.labels[] | select(figure != 0) | {(.label): figure}] | add;
    def created: .memory.created_per_frame | with_entries(select(.value != 0));'

# Prints the totals that --fail-on-more would gate, as JSON.
gated_counts() {
    "$gpulap" compare --json --fail-on-more all gpulap.json gpulap.json | jq -c '.counts | map_values(.new)'
}
