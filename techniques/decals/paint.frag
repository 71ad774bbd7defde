// A decal, lit as the surface under it is.
#include "glassay/color.glsl"
#include "glassay/lighting.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform sampler2D picture;
uniform mat4 to_box;
uniform vec3 toward, paint, eye;
uniform vec3 limits; // of the box; far larger where the mesh is already clipped to it
uniform bool lit, test_facing;

out vec4 pixel;

void main() {
    vec3 in_box = (to_box * vec4(world_position, 1.0)).xyz, normal = normalize(world_normal);
    if (any(greaterThan(abs(in_box), limits)))
        discard;
    vec4 texel = textureLod(picture, 0.5 + 0.5 * in_box.xy, 0.0);
    // Paint thins out where it would be smeared, and none lands on the far side.
    float facing = test_facing ? smoothstep(0.1, 0.4, dot(normal, toward)) : 1.0;
    vec3 albedo = mix(paint, vec3(0.9), texel.r);
    vec3 sunlight = blinn_phong(albedo, normal, vec3(0.48, 0.8, 0.36), normalize(eye - world_position));
    pixel = vec4(lit ? encode_srgb(ambient_light(albedo, normal) + 0.85 * sunlight) : albedo, texel.a * facing);
}
