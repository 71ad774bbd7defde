#version 430 core
#include "arithmetic.glsl"
out Corner { vec4 tint; } corner;

void main() {
    int triangle = gl_VertexID / 3 + gl_InstanceID * 16, which = gl_VertexID % 3;
    vec2 at = fract(float(triangle) * vec2(0.7548777, 0.5698403)) * 1.9 - 0.95;
    at += vec2(which & 1, which >> 1) * 0.004;
    corner.tint = vec4(at * 0.5 + 0.5, 0.3, 0.6);
#if defined(STYLE_varying)
    corner.tint = iterate_arithmetic(corner.tint);
#elif defined(STYLE_position) || defined(STYLE_instanced)
    at += dot(iterate_arithmetic(corner.tint), vec4(0.001));
#endif
    gl_Position = vec4(at, 0.0, 1.0);
}
