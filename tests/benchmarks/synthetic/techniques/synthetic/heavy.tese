#version 430 core
#include "arithmetic.glsl"
layout(triangles) in;
in Corner { vec4 tint; } corners[];
out Corner { vec4 tint; } corner;

void main() {
    corner.tint = iterate_arithmetic(corners[0].tint * vec4(gl_TessCoord, 1.0));
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) *
                  gl_TessCoord;
}
