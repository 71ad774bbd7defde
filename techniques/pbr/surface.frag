#include "ggx.glsl"
#include "glassay/color.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 eye, color, to_sun, sunlight;
uniform float roughness, metal, ambient, last_level;
uniform bool compensate, share_light;
uniform sampler2D table;
uniform samplerCube environment;

out vec4 pixel;

vec3 sunlit(vec3 n, vec3 v, float n_v, vec3 f0, vec3 albedo) {
    vec3 h = normalize(to_sun + v);
    float n_l = max(dot(n, to_sun), 1e-6), alpha = roughness * roughness;
    vec3 fresnel = mix(f0, vec3(1.0), grazing(dot(v, h)));
    float facets = distribution(dot(n, h), alpha) * visibility(n_l, n_v, alpha);
    return sunlight * n_l * (fresnel * facets + (1.0 - fresnel) * albedo / PI);
}

// The split sum: the light around the mirror direction, times the share that is mirrored.
vec3 surroundings(vec3 n, vec3 v, float n_v, vec3 f0, vec3 albedo) {
    vec2 share = texture(table, vec2(n_v, roughness)).xy;
    vec3 mirrored = f0 * share.x + share.y;
    // Light that one facet sends into another is missing from the model. It is put back in
    // proportion to F0, which for a white metal is all of it.
    if (compensate)
        mirrored *= 1.0 + f0 * (1.0 / (share.x + share.y) - 1.0);
    vec3 scattered = share_light ? albedo * (1.0 - mirrored) : albedo;
    return mirrored * textureLod(environment, reflect(-v, n), roughness * last_level).rgb +
           scattered * textureLod(environment, n, last_level).rgb;
}

void main() {
    vec3 n = normalize(world_normal), v = normalize(eye - world_position);
    float n_v = max(dot(n, v), 1e-3);
    vec3 f0 = mix(vec3(0.04), color, metal), albedo = color * (1.0 - metal);
    vec3 light = sunlit(n, v, n_v, f0, albedo) + ambient * surroundings(n, v, n_v, f0, albedo);
    pixel = vec4(encode_srgb(light), 1.0);
}
