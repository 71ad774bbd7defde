// The wall's mean light over blocks of 8 by 8 pixels, a pixel each.
#include "glassay/color.glsl"

uniform sampler2D wall;

out vec4 pixel;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 64; i++)
        sum +=
            decode_srgb(texelFetch(wall, 8 * ivec2(gl_FragCoord.xy) + ivec2(i & 7, i >> 3), 0).rgb);
    pixel = vec4(encode_srgb(sum / 64.0), 1.0);
}
