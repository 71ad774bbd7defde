#include "glassay/color.glsl"

in vec2 uv;

uniform sampler2D image;

out vec4 pixel;

void main() {
    pixel = vec4(encode_srgb(texture(image, uv).rgb), 1.0);
}
