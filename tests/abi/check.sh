#!/usr/bin/env bash
# Usage: check.sh WEBGPU_HEADERS [--update]
# Checks that the public ABI has only grown since baseline.txt. A release then updates that.
set -euo pipefail
export LC_ALL=C
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# These carry their size, or are the library's own and reached through a pointer.
may_grow='[a-z_]*(options|descriptor|summary)|heavy_work|frame|span|counter|info|finding|hitch'
may_grow+='|encoding|encoded_node|stale_read|node_context|plan|kernel_time'

# facts INCLUDE_FOLDER
facts() {
    "$here/list.sh" "$1" "$webgpu" | grep -Ev "^size gpulap_($may_grow) "
}

webgpu=$1
facts "$here/../../include" >"$scratch/now"
if comm -23 "$here/baseline.txt" "$scratch/now" | grep .; then
    echo "FAILED: a released program relies on those, and they no longer hold" >&2
    exit 1
fi
[[ ${2:-} != --update ]] || cp "$scratch/now" "$here/baseline.txt"

# changes FACT SED_SCRIPT: the check notices such an edit of the headers.
changes() {
    cp -r "$here/../../include" "$scratch"
    sed -i "$2" "$scratch"/include/gpulap/*.h
    facts "$scratch/include" >"$scratch/edited"
    comm -23 "$here/baseline.txt" "$scratch/edited" >"$scratch/lost"
    grep -q "^$1" "$scratch/lost" || { echo "FAILED: no notice of: $2" >&2 && exit 1; }
}
changes 'value GPULAP_KIND_RENDER' 's/GPULAP_KIND_COMPUTE,/& GPULAP_KIND_NEW,/'
changes 'member gpulap_span.kind' 's/gpulap_kind kind;/int first; &/'
changes 'size gpulap_error' 's/char message\[508\];/& int more;/'
changes 'function gpulap_flush' 's/\(gpulap_flush(.*\)int64_t/\1int32_t/'
