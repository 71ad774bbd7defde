// A frond, or with RAMP a light sheet whose alpha rises from left to right.
#include "glassay/color.glsl"

uniform float threshold; // of the alpha test; 0 lets everything through

out vec4 pixel;

#ifdef RAMP
in vec2 uv;

uniform float grey;

// The first and last tenths are exactly 0 and 1.
vec4 surface() {
    return vec4(vec3(grey), clamp((uv.x - 0.1) / 0.8, 0.0, 1.0));
}
#else
#include "glassay/sky.glsl"

in vec3 world_position;
in vec2 surface_uv;

uniform sampler2D leaf; // brightness, and alpha
uniform vec3 color;

vec4 surface() {
    vec2 texel = texture(leaf, surface_uv).rg;
    // The heart of a plant is in its own shade, and the tips catch the sun.
    vec3 light = mix(vec3(0.2, 0.28, 0.3), vec3(1.5, 1.3, 0.8), surface_uv.y);
    return vec4(encode_srgb(hazed(color * texel.r * light, world_position)), texel.g);
}
#endif

void main() {
    pixel = surface();
    if (pixel.a < threshold)
        discard;
}
