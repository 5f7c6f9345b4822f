#!/usr/bin/env bash
# What a render pass's row is called.
# shellcheck source=tests/vulkan/names/common.sh
source "$(dirname "$0")/common.sh"

materials='build_material:0,dim build_material:1,bright'
apart='render [ paint:0 ] render [ paint:1 ]'
together='render [ paint:0 paint:1 ]'

for kind in '' pass2 dynamic; do
    round "$materials" "$apart" "$kind"
    rows 'color 16x16 *' 'color 16x16 *'
    round "$materials name:0,sky name_target:image,canvas" \
        "$apart render [ label:hud [ paint:0 paint:1 ] ]" "$kind"
    rows sky canvas hud
done
whole=$(round "$materials" "$apart" && recorded_names)

on_mock
round "$materials name:0,sky" "$together"
rows 'color 16x16'
round "$materials name_target:image,canvas name_target:view,layer" "$together"
rows canvas
round "$materials name_target:view,layer" "$together"
rows layer
round "$materials name_target:framebuffer,gbuffer" "$together"
rows gbuffer
round "$materials name_target:image,canvas name_target:pass,opaque" "$together"
rows opaque
round "$materials name_target:image,DawnDbg=1;Dawn_InternalTexture_canvas
    name_target:view,DawnDbg=1;Dawn_TextureView" "$together"
rows canvas

# A depth buffer names only a pass that has nothing else.
round swapchain 'render_depth [ ] render_depth:shadows [ ] render_both:z [ ] render_surface:z [ ]' \
    dynamic,present
rows 'depth 512x256' shadows 'color 16x16' surface

# The new swapchain's image has the handle that the old one's had.
round 'swapchain primary:p [ render_surface:z [ ] ] resize:48,32' 'render_surface:z [ ]' dynamic,present
expect 'rows[0].work.attachments[0] | [.width, .height]' '[48, 32]'

round 'link_material:0,dim link_material:1,bright' "$apart" naming
named_as "$whole"
