#include "glassay/color.glsl"
#include "glassay/lighting.glsl"

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec2 surface_uv;

const int NORMAL = 0, PARALLAX = 1, NONE = 2; // the choices of `mapping`
const int VIEW = 0, WORLD = 1, TANGENT = 2;   // the choices of `space`

uniform sampler2D albedo_map; // a tone, and how much of a brick's colour it takes
uniform sampler2D relief_map; // a normal in tangent space, and a height
uniform mat4 view;
uniform vec3 color, eye, lamp;
uniform int mapping, space;
uniform float depth;
uniform bool show_normals, transposed, one_handed;

out vec4 pixel;

// From tangent space to the world. Interpolation bends the vertices' frames, so it is squared up.
mat3 tangent_frame() {
    vec3 n = normalize(world_normal);
    vec3 t = world_tangent.xyz - n * dot(n, world_tangent.xyz);
    t *= inversesqrt(max(dot(t, t), 1e-12));
    return mat3(t, cross(n, t) * (world_tangent.w < 0.0 && !one_handed ? -1.0 : 1.0), n);
}

// Follows the view ray down into the relief, and returns where it meets the surface.
vec2 parallax(vec2 uv, vec3 to_eye) {
    const int STEPS = 8;
    vec2 drift = -depth * to_eye.xy / max(to_eye.z, 0.4);
    float sunk = 0.0, above = 1.0 - textureLod(relief_map, uv, 0.0).a;
    for (int i = 1; i <= STEPS && above > 0.0; i++) {
        float next = float(i) / STEPS;
        float clearance = 1.0 - next - textureLod(relief_map, uv + drift * next, 0.0).a;
        sunk = clearance > 0.0 ? next : mix(sunk, next, above / (above - clearance));
        above = clearance;
    }
    return uv + drift * sunk;
}

void main() {
    mat3 frame = tangent_frame();
    vec3 to_lamp = normalize(lamp - world_position), to_eye = normalize(eye - world_position);
    vec2 uv = mapping == PARALLAX ? parallax(surface_uv, to_eye * frame) : surface_uv;
    vec3 bumped = mapping == NONE ? vec3(0, 0, 1) : normalize(textureLod(relief_map, uv, 0.0).xyz);
    vec3 in_world = mapping == NONE ? normalize(world_normal) : frame * bumped;
    vec4 texel = textureLod(albedo_map, uv, 0.0);
    vec3 albedo = texel.r * mix(vec3(0.42, 0.39, 0.34), color, texel.a);

    vec3 light;
    if (space == TANGENT) { // v * frame is the inverse of frame * v, as the frame is orthonormal
        light = blinn_phong(albedo, bumped, to_lamp * frame, to_eye * frame);
    } else if (space == VIEW) {
        mat3 to_view = mat3(view) * frame;
        vec3 normal = transposed ? bumped * to_view : to_view * bumped;
        light = blinn_phong(albedo, normal, mat3(view) * to_lamp, mat3(view) * to_eye);
    } else {
        light = blinn_phong(albedo, in_world, to_lamp, to_eye);
    }
    // A bump on the far side of an object must not catch the light.
    light *= smoothstep(-0.15, 0.15, dot(frame[2], to_lamp));
    vec3 offset = lamp - world_position;
    light *= vec3(15.0, 13.5, 11.0) / (4.0 + dot(offset, offset));
    vec3 lit = encode_srgb(light + 0.7 * ambient_light(albedo, in_world));
    pixel = vec4(show_normals ? 0.5 + 0.5 * in_world : lit, 1.0);
}
