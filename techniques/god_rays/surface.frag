#include "glassay/color.glsl"
#include "glassay/lighting.glsl"
#include "sun.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color;
uniform float checker;

out vec4 pixel;

void main() {
    vec3 albedo = checkered(color, world_position, checker), normal = normalize(world_normal);
    float sun = max(dot(normal, to_sun), 0.0) * sunlit(world_position + 0.06 * normal);
    pixel = vec4(
        encode_srgb(0.5 * ambient_light(albedo, normal) + sun * albedo * vec3(1.3, 0.9, 0.5)), 1.0);
}
