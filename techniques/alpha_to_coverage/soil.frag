#include "glassay/color.glsl"
#include "glassay/sky.glsl"

in vec3 world_position;

uniform vec3 color;

out vec4 pixel;

void main() {
    float open = smoothstep(1.0, 6.0, length(world_position.xz)); // shaded under the ferns
    pixel = vec4(encode_srgb(hazed(color * mix(0.3, 1.0, open), world_position)), 1.0);
}
