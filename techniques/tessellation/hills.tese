#version 400 core
// A flat quad, lifted by a height function: a wave in x times a wave in z.
#include "evaluate.glsl"

// The cubic's value and slope. It has a crest, a trough and zeros at -2, 0 and 2.
vec2 wave(float t) {
    return vec2(t * (t * t - 4.0), 3.0 * t * t - 4.0) / 4.5;
}

void main() {
    vec2 uv = gl_TessCoord.xy;
    vec3 p = mix(mix(point[0].position, point[1].position, uv.x),
                 mix(point[2].position, point[3].position, uv.x), uv.y);
    vec2 x = wave(p.x), z = wave(p.z);
    set_surface(p + vec3(0.0, x.x * z.x, 0.0), normalize(vec3(-x.y * z.x, 1.0, -x.x * z.y)), color);
}
