// An evening sky, or only the sun's glow: the source of the radial blur.
#include "glassay/color.glsl"
#include "sun.glsl"

in vec2 uv;

uniform bool glow_only;

out vec4 pixel;

void main() {
    vec3 direction = normalize(view_ray(uv));
    float away = distance(direction, to_sun), glow = 1.0 / (1.0 + 45.0 * away * away);
    vec3 sky = mix(vec3(0.3, 0.2, 0.16), vec3(0.06, 0.11, 0.25), smoothstep(0.0, 0.5, direction.y));
    pixel =
        vec4(glow_only ? vec3(glow) : encode_srgb(sky + glow * glow * vec3(1.0, 0.85, 0.6)), 1.0);
}
