#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(buffer_reference) buffer Values {
    float values[];
};
layout(binding = 0) readonly buffer Target {
    Values target;
};
void main() {
    uint at = gl_GlobalInvocationID.x;
    target.values[at] = float(at) * 3.0;
}
