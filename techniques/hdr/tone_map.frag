#include "exposure.glsl"
#include "glassay/color.glsl"

uniform sampler2D glow;
uniform float bloom;
uniform int curve; // filmic, reinhard, clip
uniform bool late_bloom;

out vec4 pixel;

// The filmic curve is Narkowicz's fit to ACES.
vec3 compress(vec3 x) {
    if (curve == 0)
        return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
    return curve == 1 ? x / (1.0 + x) : x;
}

void main() {
    vec3 light = exposure() * texelFetch(radiance, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 halo = bloom * texture(glow, gl_FragCoord.xy / vec2(SHRINK * textureSize(glow, 0))).rgb;
    pixel = vec4(encode_srgb(late_bloom ? compress(light) + halo : compress(light + halo)), 1.0);
}
