// The share of the haze along this pixel's ray that the sun reaches, times the phase function.
#include "sun.glsl"

uniform sampler2D depths;
uniform vec3 eye;
uniform float haze_depth;
uniform int steps;

out float rays;

// Henyey and Greenstein's, for g = 0.4: haze scatters mostly forwards.
float phase(float cosine) {
    return 0.84 / pow(1.16 - 0.8 * cosine, 1.5);
}

void main() {
    ivec2 size = textureSize(depths, 0), at = min(ivec2(gl_FragCoord.xy) * SHRINK, size - 1);
    vec3 ray = view_ray((vec2(at) + 0.5) / vec2(size)), direction = normalize(ray);
    float depth = projection[3][2] / (2.0 * texelFetch(depths, at, 0).r - 1.0 + projection[2][2]);
    float stride = min(depth * length(ray), haze_depth) / float(steps), lit = 0.0;
    for (int i = 0; i < steps; i++)
        lit += stride * sunlit(eye + (float(i) + 0.5) * stride * direction);
    rays = 0.5 * lit / haze_depth * phase(dot(direction, to_sun));
}
