#!/usr/bin/env bash
# The Vulkan validation layers report nothing that the bare program does not cause.
# Argument: the program built from validated.c.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

cat >vk_layer_settings.txt <<END
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = stdout
khronos_validation.report_flags = error,warn,info
END
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_SETTINGS_PATH=$PWD/vk_layer_settings.txt

# The layers leak, and other tests check this same work for leaks.
export ASAN_OPTIONS=detect_leaks=0

"$1" >bare
"$1" --profile >profiled
for run in bare profiled; do
    sed -n 's/.*Validation [A-Za-z ]*: \[ \([^ ]*\) \].*/\1/p' $run | sort -u >$run.kinds
    [[ -s $run.kinds ]] || fail "the validation layers did not announce themselves"
done
comm -13 bare.kinds profiled.kinds >new.kinds
! grep -F -f new.kinds -m 10 profiled || fail "profiling causes $(<new.kinds)"
