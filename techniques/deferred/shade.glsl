#pragma once
// The one shading formula that every method uses.
#include "glassay/lighting.glsl"

vec3 shade(mat3x4 light, vec3 albedo, vec3 position, vec3 normal, vec3 to_eye) {
    vec3 to_light = -light[2].xyz;
    float strength = 1.0, range = light[0].w, cone = light[2].w;
    if (range > 0.0) {
        // The falloff reaches exactly zero at the range, so a volume of that size loses nothing.
        vec3 offset = light[0].xyz - position;
        float left = max(1.0 - length(offset) / range, 0.0);
        to_light = normalize(offset);
        strength = left * left * smoothstep(cone, cone + 0.05, -dot(to_light, light[2].xyz));
    }
    return strength * light[1].rgb * blinn_phong(albedo, normal, to_light, to_eye);
}
