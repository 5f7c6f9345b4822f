#version 450
layout(local_size_x = 32) in;
struct Point {
    vec3 place;
    uint number;
    mat2x3 axes;
};
layout(binding = 0) buffer Points {
    uint count;
    Point points[];
};
void main() {
    uint at = gl_GlobalInvocationID.x;
    float size = float(at) * 0.7;
    count = 16;
    if (at < 16)
        points[at] = Point(vec3(size), at + 1000000000, mat2x3(size));
}
