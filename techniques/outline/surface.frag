// Toon shading, and what the edge detector needs of a surface.
#include "glassay/color.glsl"

in vec3 world_position;
in vec3 world_normal;

uniform vec3 color;
uniform bool paper;

layout(location = 0) out vec4 pixel;
layout(location = 1) out vec4 shape; // the normal, and 1 / depth

// A step that is one pixel wide.
float band(float value, float threshold) {
    return clamp(0.5 + (value - threshold) / max(fwidth(value), 1e-3), 0.0, 1.0);
}

void main() {
    vec3 normal = normalize(world_normal);
    float sun = dot(normal, vec3(-0.48, 0.64, 0.6));
    float tone = 0.3 + 0.35 * band(sun, 0.2) + 0.35 * band(sun, 0.72);
    pixel = vec4(encode_srgb(paper ? vec3(0.9, 0.87, 0.8) : color * tone), 1.0);
    shape = vec4(normal, gl_FragCoord.w);
}
