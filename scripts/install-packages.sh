#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Installs the Debian or Ubuntu packages that these groups lack. Set GPULAP_NO_INSTALL=1 if you
# provide them in some other way.
set -euo pipefail

say() {
    echo "gpulap: $*" >&2
}

wanted=()

# want_program NAME PACKAGE...: many have these from elsewhere, and Debian's would displace them.
want_program() {
    command -v "$1" >/dev/null || wanted+=("${@:2}")
}

for group; do
    case $group in
    build) # build-essential also brings the sanitizers' runtimes.
        wanted+=(build-essential cmake pkg-config libyajl-dev libassimp-dev libstb-dev libglfw3-dev
            zlib1g-dev libxrandr-dev libvulkan-dev uthash-dev spirv-headers mesa-vulkan-drivers)
        want_program npm nodejs npm
        ;;
    browser) # Ubuntu has Chromium only as a snap, which is left to the user.
        command -v "${GPULAP_BROWSER:-google-chrome}" >/dev/null ||
            [[ $(cat /etc/os-release 2>&1) == *ID=ubuntu* ]] || want_program chromium chromium
        ;;
    firefox) # The same goes for Firefox. Its tests are skipped where there is none.
        [[ -n ${GPULAP_FIREFOX:-} || $(cat /etc/os-release 2>&1) == *ID=ubuntu* ]] ||
            want_program firefox-esr firefox-esr
        ;;
    test)
        wanted+=(clang git groff-base dpkg-dev file libcmocka-dev jq python3 python3-yaml time unzip xvfb
            xauth xdotool imagemagick glslang-tools spirv-tools vulkan-tools vulkan-validationlayers)
        ;;
    bench) wanted+=(libcmocka-dev jq time) ;;
    lint) wanted+=(git clang-format clang-tidy shellcheck) ;;
    windows) wanted+=(gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev) ;;
    fuzz) wanted+=(clang libclang-rt-dev) ;;
    package) wanted+=(dpkg-dev file) ;;
    curl) wanted+=(curl ca-certificates) ;;
    unzip) wanted+=(unzip) ;;
    python) wanted+=(python3) ;;
    *)
        say "there is no package group '$group'"
        exit 2
        ;;
    esac
done

[[ -z ${GPULAP_NO_INSTALL:-} ]] || exit 0
if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu, so please install your system's equivalents of: ${wanted[*]}"
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    states=$(dpkg-query --show --showformat=' ${db:Status-Status} ' "$package" 2>/dev/null) || true
    [[ $states == *' installed '* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

give_up() {
    say "$1. As root, run: apt-get install ${missing[*]}"
    say "or set GPULAP_NO_INSTALL=1 to go on without them."
    exit 1
}

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if (($(id -u) != 0)); then
    command -v sudo >/dev/null || give_up "packages are missing, and there is no sudo"
    apt=(sudo "${apt[@]}")
fi

say "installing ${missing[*]}"
# One broken source fails the update, though the others may have all that is needed.
"${apt[@]}" update >&2 || true
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 ||
    give_up "the installation failed"
