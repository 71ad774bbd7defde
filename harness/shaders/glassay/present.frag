// Shows a float target of linear light, for fullscreen.vert. Highlights roll off towards white.
#include "glassay/color.glsl"

uniform sampler2D radiance;

out vec4 pixel;

void main() {
    vec3 light = texelFetch(radiance, ivec2(gl_FragCoord.xy), 0).rgb;
    pixel = vec4(encode_srgb(1.0 - exp(-1.4 * light)), 1.0);
}
