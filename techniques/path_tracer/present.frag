#include "glassay/color.glsl"

uniform sampler2D sum;

out vec4 pixel;

void main() {
    vec4 total = texelFetch(sum, ivec2(gl_FragCoord.xy), 0);
    pixel = vec4(encode_srgb(total.rgb / total.a), 1.0);
}
