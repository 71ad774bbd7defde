// Sphere tracing (Hart). A distance field tells how far the nearest surface is, so a ray can safely
// advance by that much, again and again, until the distance is nearly zero. The same field gives
// normals (its gradient), soft shadows (how narrowly a ray to the sun clears things) and occlusion.
//
// These shapes also have closed-form intersections. With ANALYTIC those replace the march, and the
// two pictures must agree.
#include "glassay/color.glsl"
#include "glassay/lighting.glsl"
#include "scene.glsl"

#define LIT 1
#define NORMALS 2
#define DEPTH 3

uniform vec3 iResolution;
uniform int steps, shadow_steps;

out vec4 pixel;

const vec3 EYE = vec3(0.9, 2.9, 5.2), TARGET = vec3(0.0, 0.3, 0.0), TO_SUN = vec3(-0.6, 0.64, 0.48);
const float NEAR = 3.0, FAR = 9.0, TOLERANCE = 1e-4;

vec2 march(vec3 origin, vec3 direction) {
    float t = NEAR;
    for (int i = 0; i < steps && t < FAR; i++) {
        vec2 nearest = field(origin + t * direction);
        t += nearest.x;
        if (nearest.x < TOLERANCE)
            return vec2(t, nearest.y);
    }
    return vec2(MISS, 0.0);
}

// From the corners of a tetrahedron, wide enough to round each edge over about a pixel.
vec3 gradient(vec3 p) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 corner = vec3(ivec3(i + 3 >> 1, i >> 1, i) & 1) * 2.0 - 1.0;
        sum += corner * field(p + 0.01 * corner).x;
    }
    return normalize(sum);
}

float sunlit(vec3 p) {
    float clear = 1.0, t = 0.05;
    for (int i = 0; i < shadow_steps; i++) {
        float room = field(p + t * TO_SUN).x;
        clear = min(clear, 6.0 * room / t);
        t += clamp(room, 0.05, 0.25);
    }
    return smoothstep(0.0, 1.0, clear);
}

vec3 shade(vec3 p, vec3 direction, float material) {
    const vec3 albedos[4] = vec3[](vec3(0.55, 0.52, 0.47), vec3(0.75, 0.1, 0.07),
                                   vec3(0.1, 0.3, 0.75), vec3(0.85, 0.55, 0.1));
    vec3 albedo = albedos[int(material)], normal = gradient(p);
    float open = clamp(0.4 + 0.6 * field(p + 0.3 * normal).x / 0.3, 0.0, 1.0);
    return 1.5 * open * ambient_light(albedo, normal) +
           0.85 * sunlit(p + 0.02 * normal) * blinn_phong(albedo, normal, TO_SUN, -direction);
}

void main() {
    vec3 forward = normalize(TARGET - EYE), right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec2 screen = (gl_FragCoord.xy - 0.5 * iResolution.xy) / iResolution.y;
    vec3 direction =
        normalize(screen.x * right + screen.y * cross(right, forward) + 1.45 * forward);
#ifdef ANALYTIC
    vec2 hit = intersect(EYE, direction);
#else
    vec2 hit = march(EYE, direction);
#endif
    vec3 p = EYE + hit.x * direction;
    pixel = vec4(0.62, 0.72, 0.85, 1.0);
#if SHOW == DEPTH
    pixel.rgb = vec3(clamp((FAR - hit.x) / (FAR - NEAR), 0.0, 1.0));
#elif SHOW == NORMALS
    if (hit.x < FAR)
        pixel.rgb = 0.5 + 0.5 * gradient(p);
#else
    if (hit.x < FAR)
        pixel.rgb = encode_srgb(shade(p, direction, hit.y));
#endif
}
