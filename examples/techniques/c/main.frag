#include "glassay/color.glsl"

in vec3 world_normal;

uniform vec3 color;

out vec4 pixel;

void main() {
    float sun = max(dot(normalize(world_normal), normalize(vec3(0.5, 0.8, 0.4))), 0.0);
    pixel = vec4(encode_srgb(color * (0.1 + 0.9 * sun)), 1.0);
}
