#version 400 core
// A flat triangle, pushed out onto the sphere through its corners.
#include "evaluate.glsl"

void main() {
    vec3 outward = normalize(mat3(point[0].normal, point[1].normal, point[2].normal) * gl_TessCoord);
    set_surface(point[0].position + RADIUS * (outward - point[0].normal), outward, color);
}
