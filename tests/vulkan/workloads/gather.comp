#version 450
// Binds 256 + 64 + 64 + 32 bytes of buffers that it uses, as kernels.c sets it up.
layout(local_size_x_id = 1, local_size_y = 2) in;
layout(constant_id = 2) const float scale = 1;
layout(constant_id = 3) const int shift = 0;
layout(constant_id = 4) const bool adds = false;

layout(set = 0, binding = 0) buffer Result { uint sum; };
layout(set = 0, binding = 0) readonly buffer Alias { uint words[]; };
layout(set = 0, binding = 2) readonly buffer Term { uint value; } terms[2];
layout(set = 0, binding = 3) readonly buffer Unused { uint nothing; };
layout(set = 1, binding = 0) readonly buffer Moving { uint offset; };

uint term() {
    return terms[0].value + terms[1].value + words[1];
}

void main() {
    if (adds)
        atomicAdd(sum, term() + offset + uint(scale * 2) + shift);
}
