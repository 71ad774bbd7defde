// Radiance under a few lamps, neither clamped nor encoded.
#include "glassay/lighting.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 eye, color, lamp_positions[LAMPS], lamp_colors[LAMPS];
uniform float checker;
uniform bool glowing;

out vec4 pixel;

void main() {
    vec3 albedo = checkered(color, world_position, checker);
    vec3 normal = normalize(world_normal), to_eye = normalize(eye - world_position);
    vec3 sum = 0.15 * ambient_light(albedo, normal);
    for (int i = 0; i < LAMPS; i++) {
        vec3 offset = lamp_positions[i] - world_position;
        sum += lamp_colors[i] / dot(offset, offset) *
               blinn_phong(albedo, normal, normalize(offset), to_eye);
    }
    pixel = vec4(glowing ? color * (0.3 + 0.7 * max(dot(normal, to_eye), 0.0)) : sum, 1.0);
}
