// The mean of a pixel's COUNT samples. They are stored as sRGB, and it is light that adds up.
#include "glassay/color.glsl"

#ifdef MULTISAMPLE
uniform sampler2DMS samples;
#else
uniform sampler2D samples;
#endif
uniform bool in_linear_light, only_first;

out vec4 pixel;

vec3 fetch(int i) {
    ivec2 at = ivec2(gl_FragCoord.xy);
#ifdef MULTISAMPLE
    return texelFetch(samples, at, i).rgb;
#else
    return texelFetch(samples, at * FACTOR + ivec2(i % FACTOR, i / FACTOR), 0).rgb;
#endif
}

void main() {
    vec3 mean = vec3(0.0);
    for (int i = 0; i < COUNT; i++) {
        vec3 stored = fetch(only_first ? 0 : i);
        mean += (in_linear_light ? decode_srgb(stored) : stored) / float(COUNT);
    }
    pixel = vec4(in_linear_light ? encode_srgb(mean) : mean, 1.0);
}
