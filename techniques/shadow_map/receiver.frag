#include "glassay/color.glsl"
#include "glassay/lighting.glsl"
#include "glassay/sky.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color, eye;
uniform vec4 light;
uniform mat4 light_view, light_projection;
uniform float offset; // along the normal; for a spot, at unit distance
uniform bool show_visibility;

out vec4 pixel;

#ifdef VARIANCE
uniform sampler2D map;

// Chebyshev's inequality bounds the share of the filtered texels that lie beyond this depth. The
// bound's low end is cut off, as it is there that light bleeds through overlapping casters.
float visibility(vec3 at, float depth) {
    vec2 moments = textureLod(map, at.xy, 0.0).rg;
    float variance = max(moments.y - moments.x * moments.x, 4e-4);
    float behind = max(depth - moments.x, 0.0);
    return clamp((variance / (variance + behind * behind) - 0.25) / 0.75, 0.0, 1.0);
}
#else
uniform sampler2DShadow map;
uniform int radius;

// Percentage-closer filtering: compare first, then average over a square that slides smoothly, by
// weighing its outer texels. GL_LINEAR would do that faster, but how is the driver's choice.
float visibility(vec3 at, float depth) {
    if (radius == 0)
        return textureLod(map, at, 0.0);
    vec2 size = textureSize(map, 0), centre = at.xy * size;
    float sum = 0.0;
    for (int y = -radius; y <= radius + 1; y++)
        for (int x = -radius; x <= radius + 1; x++) {
            vec2 texel = floor(centre - 0.5) + 0.5 + vec2(x, y);
            vec2 inside = min(radius + 1.0 - abs(texel - centre), 1.0);
            sum += inside.x * inside.y * textureLod(map, vec3(texel / size, at.z), 0.0);
        }
    return sum / ((2 * radius + 1) * (2 * radius + 1));
}
#endif

void main() {
    vec3 normal = normalize(world_normal), to_light = light.xyz - light.w * world_position;
    // Looking up a little above the surface keeps it from shadowing itself.
    vec4 seen = light_view * vec4(world_position + offset * length(to_light) * normal, 1.0);
    vec4 clip = light_projection * seen;
    vec3 at = clip.xyz / max(clip.w, 1e-3);
    // Nothing casts beyond the map, and a spot is dark there.
    float lit = max(abs(at.x), max(abs(at.y), abs(at.z))) < 1.0 ? visibility(0.5 + 0.5 * at, -seen.z) : 1.0;
    float beam = light.w == 0.0 ? 1.0 : 1.5 * (1.0 - smoothstep(0.7, 1.0, length(at.xy)));

    vec3 direct = blinn_phong(color, normal, normalize(to_light), normalize(eye - world_position));
    vec3 sum = ambient_light(color, normal) + lit * beam * vec3(1.1, 0.98, 0.8) * direct;
    pixel = vec4(show_visibility ? vec3(lit) : encode_srgb(hazed(sum, world_position)), 1.0);
}
