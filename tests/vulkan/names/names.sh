#!/usr/bin/env bash
# What a pipeline's row is called.
# shellcheck source=tests/vulkan/names/common.sh
source "$(dirname "$0")/common.sh"

# Namesakes get a row each, under the same names in any order, from any thread, and mid-run.
round 'build:0,once build:1,twice' 'use:0 use:1'
rows 'main *' 'main *'
both=$(recorded_names)
round 'build:0,twice threads:1 [ build:1,once ]' 'use:0 use:1'
named_as "$both"
round 'build:0,twice submit [ use:0 ] wait build:1,once' 'use:0 use:1'
named_as "$both"
round build_two:once,twice 'use:0 use:1'
named_as "$both"
holds '[.scopes[] | select(.activity == "pipeline").calls] | add == 2'

# A handle that is used again does not keep its name.
round 'build:0,once name:0,old submit [ use:0 ] wait drop:0 build:0,twice' use:0
rows old main

# A row is the code, whatever its debug information, and not the pipeline.
round 'build:0,once build:1,stripped build:2,twice' 'use:0 use:2 use:1'
named_as "$both"

# Constants make rows too. What lies between them does not.
round 'build:0,once,5,1 build:1,once,6,1 build:2,once,5,2' 'use:0 use:1 use:2'
rows 'main *' 'main *'

# Each source of a name, and which of two prevails. A name that is unique shows no tag.
round 'build:0,once build:1,sourced build:2,entered name_module:2,lesser build:3,twice
    name_module:3,shader build:4,entered name:4,blur build:5,thrice name:5,water_1042' \
    'use:0 use:1 use:2 use:3 use:4 use:5'
rows main sourced.comp gather shader blur water
holds 'cpu | has("vkCreateComputePipelines blur") and .vkCreateShaderModule == 6'

round 'build:0,once name:0,blur build:1,twice name:1,blur' 'use:0 use:1'
rows 'blur *' 'blur *'

# A hitch names a build as its row does.
record_steps 'open build:0,once 20 [ submit [ use:0 ] wait ] build:1,entered sleep_ms:500
    submit [ use:1 ] wait' --every 1
holds '.hitches[] | select(.frame == 20) | tojson | contains("vkCreateComputePipelines gather\"")'

# A name can come after the pipeline's first use, and can be taken away.
round 'build:0,once submit [ use:0 ] wait name:0,late submit [ use:0 ] wait name:0' use:0
holds 'passes == {main: 4, late: 1}'

round 'build:0,once name_module:0,DawnDbg=1;Dawn_ShaderModule_soft_blur
    build:1,twice name_module:1,DawnDbg=12;Dawn_ShaderModule
    build:2,thrice name:2,DawnDbg=1;Dawn_ComputePipeline_Dawn_Blit' 'use:0 use:1 use:2'
rows soft_blur main '(Dawn internal) Blit'

# The ways that lavapipe lacks.
on_mock
round 'build_inline:0,once build_object:1,twice' 'use:0 use:1' naming
named_as "$both"
round 'build_inline:0,once,inlined build:1,twice mark:1,marked' 'use:0 use:1' naming
rows inlined marked
round 'build_tracer:0 build_tracer:1,deferred build_tracer:2,deferred name:2,shadows' \
    'cast:0 use:3 cast:2 cast:1' naming,rays
holds 'passes == {main: 6, pipeline: 3, shadows: 3}'

# Names hold while other threads build and destroy pipelines.
record_steps 'open build:0,once name:0,steady threads:4 [ 20 [ submit [ use:0 ] wait
    make_and_destroy:twice ] leave ]' --every 1
holds 'passes == {steady: 80}'
