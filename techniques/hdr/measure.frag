// The logarithm of luminance. Its last mip level is the mean, which lamps do not dominate.
#include "glassay/color.glsl"

in vec2 uv;

uniform sampler2D radiance;

out float pixel;

void main() {
    pixel =
        log2(luminance(texelFetch(radiance, ivec2(uv * textureSize(radiance, 0)), 0).rgb) + 1e-3);
}
