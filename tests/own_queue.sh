# shellcheck shell=bash
# Sourced by tests that run gpulap bench or gpulap run.

# own_queue FOLDER: keeps the queue, its settings and its history there. It locks no GPU's node and
# makes no cgroup, so the test neither waits for the machine's jobs nor holds them up.
own_queue() {
    unset "${!GPU_QUEUE@}" GPULAP_GPU
    export XDG_RUNTIME_DIR=$1/run XDG_CONFIG_HOME=$1/config XDG_STATE_HOME=$1/state
    mkdir -p "$XDG_RUNTIME_DIR" "$XDG_CONFIG_HOME/gpulap"
    chmod 700 "$XDG_RUNTIME_DIR"
    printf '%s\n' LOCK=off CGROUP=off >"$XDG_CONFIG_HOME/gpulap/config"
}
