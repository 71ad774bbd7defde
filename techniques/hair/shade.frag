// Kajiya and Kay's lighting for a thin cylinder, dimmed by the hair between it and the light.
#include "glassay/color.glsl"

in vec3 position, tangent, in_map;
in vec2 ribbon;
flat in float tone;

uniform sampler2D near_maps, far_maps;
uniform vec3 eye, to_light;

out vec4 pixel;

// Linear between the two maps on either side. Before the first there is no hair.
float transmittance() {
    vec4 depth = 8.0 * in_map.z - vec4(1.0, 2.0, 3.0, 4.0);
    float opacity = dot(texture(near_maps, in_map.xy), max(1.0 - abs(depth), 0.0)) +
                    dot(texture(far_maps, in_map.xy), max(1.0 - abs(depth - 4.0), 0.0));
    return exp(-opacity);
}

float sine(vec3 a, vec3 b) {
    return length(cross(a, b));
}

void main() {
    vec3 along = normalize(tangent), halfway = normalize(to_light + normalize(eye - position));
    vec3 albedo = tone * vec3(0.8, 0.42, 0.14);
    vec3 sunlight = albedo * sine(along, to_light) + 0.35 * pow(max(sine(along, halfway), 1e-3), 90.0);
    float coverage = max(1.0 - ribbon.x * ribbon.x, 0.0) * clamp(5.0 * min(1.0 - ribbon.y, 4.0 * ribbon.y), 0.0, 1.0);
    pixel = vec4(encode_srgb(0.07 * albedo + 1.1 * transmittance() * sunlight), 0.8 * coverage);
}
