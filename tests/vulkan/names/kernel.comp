#version 450
// Compiled in several ways: see CMakeLists.txt.
layout(local_size_x = 8) in;
layout(constant_id = 0) const uint amount = 1;
layout(binding = 0) buffer Result { uint sum; };

void main() {
    atomicAdd(sum, FACTOR * amount);
}
