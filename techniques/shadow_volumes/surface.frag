// One pass of light, to be added to the others: the ambient light, or a lamp.
#include "glassay/lighting.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color, eye;
uniform float checker;
uniform bool ambient;
uniform vec3 light, light_color;
uniform float bit;

out vec4 pixel;

void main() {
    vec3 albedo = checkered(color, world_position, checker);
    vec3 normal = normalize(world_normal), to_light = light - world_position;
    vec3 lamp = blinn_phong(albedo, normal, normalize(to_light), normalize(eye - world_position)) *
                light_color / (3.0 + dot(to_light, to_light));
    // Everything fades into the night before the floor ends.
    float fade = smoothstep(5.0, 12.0, length(world_position.xz));
    pixel = vec4(ambient ? mix(0.22 * ambient_light(albedo, normal), light_color, fade)
                         : lamp * (1.0 - fade), bit);
}
