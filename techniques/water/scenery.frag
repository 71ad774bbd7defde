// What is above and below the water. Depth dims red first, and the water's own colour takes over.
#include "glassay/color.glsl"
#include "glassay/lighting.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color, eye;
uniform float checker;
uniform bool show_position; // so that an invariant can tell which point a pixel shows

out vec4 pixel;

void main() {
    vec3 albedo = checkered(color, world_position, checker), normal = normalize(world_normal);
    vec3 to_eye = normalize(eye - world_position);
    vec3 lit = 1.3 * ambient_light(albedo, normal) + blinn_phong(albedo, normal, vec3(0.6, 0.64, 0.48), to_eye);
    float path = max(-world_position.y, 0.0) / max(abs(to_eye.y), 0.02);
    lit = mix(vec3(0.0, 0.03, 0.06), lit, exp(-path * vec3(1.0, 0.5, 0.42)));
    pixel = vec4(show_position ? world_position / 16.0 + 0.5 : encode_srgb(lit), 1.0);
}
