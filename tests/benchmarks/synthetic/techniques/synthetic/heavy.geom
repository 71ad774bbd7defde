#version 430 core
#include "arithmetic.glsl"
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in Corner { vec4 tint; } corners[];
out Corner { vec4 tint; } corner;

void main() {
    vec4 tint = iterate_arithmetic(corners[0].tint);
    for (int i = 0; i < 3; i++) {
        corner.tint = tint;
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
