/* The WGSL in shaders/, which CMakeLists.txt joins into modules and embeds. */
#ifndef DEMO_SHADERS_H
#define DEMO_SHADERS_H

extern const char tracer_wgsl[], display_wgsl[];

#endif
