// The default material for a "mesh" in cases.json: glTF's metal and roughness, under two lights
// that go with the camera, so that every view is lit.
#include "glassay/color.glsl"

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec2 surface_uv;
in vec4 surface_color;

uniform vec4 base_color;
uniform vec3 emissive;
uniform float metallic, roughness, normal_scale, alpha_cutoff;
uniform bool alpha_blend;
uniform sampler2D base_color_map, normal_map, emissive_map, metallic_roughness_map, occlusion_map;
uniform mat4 view;
uniform vec3 eye;
uniform float exposure = 1.0;

out vec4 pixel;

// Zero for a vector of no length, where normalize() would give a NaN.
vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

vec3 surface_normal(vec3 to_eye) {
    // Points and lines may have no normal.
    vec3 n = world_normal == vec3(0.0) ? to_eye : unit(world_normal);
    vec3 t = unit(world_tangent.xyz - n * dot(n, world_tangent.xyz));
    vec3 b = cross(n, t) * (world_tangent.w < 0.0 ? -1.0 : 1.0);
    vec3 bump = texture(normal_map, surface_uv).xyz * 2.0 - 1.0;
    // Both sides are lit. Winding alone would darken the many files that wind the wrong way.
    float side = !gl_FrontFacing && dot(n, to_eye) < 0.0 ? -1.0 : 1.0;
    return side * unit(normal_scale * (bump.x * t + bump.y * b) + bump.z * n);
}

// Lambert, and a Blinn-Phong lobe as wide as the roughness and scaled to keep its energy.
vec3 reflected(vec3 diffuse, vec3 specular, float rough, vec3 n, vec3 to_light, vec3 to_eye) {
    float slope = max(rough * rough, 0.08);
    float exponent = max(2.0 / (slope * slope) - 2.0, 0.01);
    float facing = clamp(dot(n, unit(to_light + to_eye)), 1e-4, 1.0);
    float lobe = (exponent + 8.0) / 8.0 * pow(facing, exponent);
    return (diffuse + specular * lobe) * max(dot(n, to_light), 0.0);
}

void main() {
    vec4 texel = texture(base_color_map, surface_uv);
    vec4 base = base_color * surface_color * vec4(decode_srgb(texel.rgb), texel.a);
    vec2 factors = vec2(metallic, roughness) * texture(metallic_roughness_map, surface_uv).bg;
    vec3 diffuse = base.rgb * (1.0 - factors.x), specular = mix(vec3(0.04), base.rgb, factors.x);
    vec3 to_eye = unit(eye - world_position);
    vec3 n = surface_normal(to_eye);

    mat3 to_world = transpose(mat3(view));
    vec3 key = to_world * vec3(-0.48, 0.6, 0.64), fill = to_world * vec3(0.8, 0.0, 0.6);
    float sky = 0.18 + 0.08 * dot(n, to_world[1]);
    vec3 light = 0.8 * reflected(diffuse, specular, factors.y, n, key, to_eye) +
                 0.15 * reflected(diffuse, specular, factors.y, n, fill, to_eye) +
                 sky * (diffuse + specular) * texture(occlusion_map, surface_uv).r +
                 emissive * decode_srgb(texture(emissive_map, surface_uv).rgb);
    if (base.a < alpha_cutoff)
        discard; // last, as sampling after it would have undefined derivatives
    pixel = vec4(encode_srgb(exposure * light), alpha_blend ? base.a : 1.0);
}
