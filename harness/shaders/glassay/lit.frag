// A GaObject under one sun, for mesh.vert.
#include "glassay/color.glsl"
#include "glassay/lighting.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color;
uniform float checker;
uniform vec3 eye;
uniform vec3 to_sun = vec3(0.48, 0.8, 0.36);

out vec4 pixel;

void main() {
    vec3 albedo = checkered(color, world_position, checker);
    vec3 normal = normalize(world_normal);
    vec3 sunlight = blinn_phong(albedo, normal, normalize(to_sun), normalize(eye - world_position));
    pixel = vec4(encode_srgb(ambient_light(albedo, normal) + 0.85 * sunlight), 1.0);
}
