#version 450
#extension GL_GOOGLE_include_directive : require
#include "scale.glsl"
layout(local_size_x = 32) in;
layout(binding = 0) buffer Values {
    float values[];
};
void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at < 256)
        values[at] = scale(float(at));
}
