#include "glassay/color.glsl"

in vec2 uv;

uniform sampler2D lit, open;
uniform bool alone;

out vec4 pixel;

void main() {
    float share = texture(open, uv).r;
    pixel = vec4(alone ? vec3(share) : encode_srgb(share * texture(lit, uv).rgb), 1.0);
}
