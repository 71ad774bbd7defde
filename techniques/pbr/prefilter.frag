// One face of the environment, blurred by the GGX lobe as seen head on. At roughness 1 that is a
// cosine lobe, so the last level is also the diffuse light.
#include "ggx.glsl"

in vec2 uv;

uniform mat3 face; // right, up and forward
uniform float roughness;
uniform float furnace; // if set, the radiance from every direction
uniform int samples;

out vec4 pixel;

// Blue above, brown below, and a bright haze on the horizon.
vec3 environment(vec3 direction) {
    vec3 sky = mix(vec3(1.0, 0.95, 0.85), vec3(0.15, 0.3, 0.7), smoothstep(0.0, 0.7, direction.y));
    vec3 outdoors = mix(vec3(0.1, 0.08, 0.06), sky, smoothstep(-0.1, 0.1, direction.y));
    return furnace > 0.0 ? vec3(furnace) : outdoors;
}

void main() {
    vec3 n = normalize(face * vec3(2.0 * uv - 1.0, 1.0));
    vec3 side = normalize(cross(vec3(0.0, 1.0, 0.0), n)); // no texel's centre is on an axis
    mat3 frame = mat3(side, cross(n, side), n);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < samples; i++) {
        vec3 l = reflect(vec3(0.0, 0.0, -1.0), sample_facet(i, samples, roughness * roughness));
        sum += vec4(environment(frame * l), 1.0) * max(l.z, 0.0);
    }
    pixel = sum / sum.w;
}
