#!/usr/bin/env bash
# scripts/install-packages.sh, on mock systems.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # A mock's code is expanded when it runs.
source "$(dirname "$0")/common.sh"

install_packages() {
    run_script install-packages.sh "$@"
}

succeeds install_packages build
has err 'not Debian or Ubuntu.*cmake'
refused "no package group 'other'" install_packages other

mock id 'echo 0'
mock apt-get '[[ $DEBIAN_FRONTEND == noninteractive ]]'
mock dpkg-query 'echo " installed "'
succeeds install_packages build test bench lint
lacks calls apt-get
lacks err .

mock dpkg-query 'case ${*: -1} in
    cmake) exit 1 ;;
    libstb-dev) echo " config-files " ;;
    xvfb) echo " not-installed " ;;
    *) echo " installed " ;;
esac'
succeeds install_packages build
has err 'installing cmake libstb-dev$'
has calls '^apt-get .* install -y --no-install-recommends cmake libstb-dev$'
succeeds install_packages test
has calls 'recommends xvfb$'

# Node.js and a browser from elsewhere are left alone.
mock dpkg-query '[[ ! ${*: -1} =~ ^(nodejs|npm|chromium)$ ]] && echo " installed "'
succeeds install_packages build browser
has err 'installing nodejs npm chromium$'
mock npm
mock chromium
succeeds install_packages build browser
lacks calls apt-get

mock dpkg-query '[[ ${*: -1} != firefox-esr ]] && echo " installed "'
succeeds install_packages firefox
has err 'installing firefox-esr$'
GPULAP_FIREFOX=firefox succeeds install_packages firefox
lacks calls apt-get
mock cat 'echo ID=ubuntu'
succeeds install_packages firefox
lacks calls apt-get

mock dpkg-query '[[ ! ${*: -1} =~ ^(cmake|libstb-dev)$ ]] && echo " installed "'
GPULAP_NO_INSTALL=1 succeeds install_packages build
lacks calls .

mock id 'echo 1000'
refused 'no sudo. As root, run: apt-get install cmake libstb-dev$' install_packages build
lacks calls apt-get
mock sudo '"$@"'
succeeds install_packages build
has calls '^sudo .* install .* cmake libstb-dev$'

mock apt-get '[[ $* != *update ]]'
succeeds install_packages build
mock apt-get 'exit 100'
refused 'installation failed' install_packages build
