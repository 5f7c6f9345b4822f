#version 450
// Each group works for a while, and adds to the sum. Its order does not change the result.
layout(local_size_x = 8) in;
layout(constant_id = 0) const uint seed = 1;
layout(binding = 0) buffer Result { uint sum; };

void main() {
    uint value = seed + gl_GlobalInvocationID.x;
    for (int turn = 0; turn < 500; turn++)
        value = (value ^ (value >> 7)) * 1664525u + 1013904223u;
    atomicAdd(sum, value);
}
