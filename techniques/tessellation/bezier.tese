#version 400 core
// A bicubic Bézier patch: 16 control points, weighted by Bernstein polynomials in u and in v.
#include "evaluate.glsl"

vec4 bernstein(float t) {
    float s = 1.0 - t;
#ifdef NO_BINOMIALS
    return vec4(s * s * s, s * s * t, s * t * t, t * t * t);
#else
    return vec4(s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t);
#endif
}

vec4 bernstein_slope(float t) {
    float s = 1.0 - t;
    return 3.0 * vec4(-s * s, s * s - 2.0 * s * t, 2.0 * s * t - t * t, t * t);
}

vec3 weigh(vec4 in_u, vec4 in_v) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; i++)
        sum += in_u[i % 4] * in_v[i / 4] * point[i].position;
    return sum;
}

void main() {
    vec4 u = bernstein(gl_TessCoord.x), v = bernstein(gl_TessCoord.y);
    vec3 along_u = weigh(bernstein_slope(gl_TessCoord.x), v);
    vec3 along_v = weigh(u, bernstein_slope(gl_TessCoord.y));
    set_surface(weigh(u, v), normalize(cross(along_u, along_v)), color);
}
