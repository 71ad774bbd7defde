#include "scene.glsl"

const int LAMP = 0, UNIFORM = 2;
const float PI = 3.14159265;

uniform mat4 view, projection;
uniform vec3 eye;
uniform vec2 size;
uniform int seed, first_sample, samples, bounces, sampling;
uniform bool cosine_twice, lamp_twice, same_path;

out vec4 sum;

uint state;

// O'Neill's PCG with 32 bits of state.
uint next() {
    state = state * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

vec2 random_pair() {
    uint bits = next();
    return (vec2(ivec2(bits & 0xffffu, bits >> 16u)) + 0.5) / 65536.0;
}

// A point of the unit sphere, by the octahedron's equal-area map (Clarberg). A plain sine would do,
// but drivers differ in theirs by enough to send paths elsewhere.
vec3 random_direction() {
    vec2 p = 2.0 * random_pair() - 1.0;
    float height = 1.0 - abs(p.x) - abs(p.y), r = 1.0 - abs(height);
    float angle = 0.25 * PI * (abs(p.y) - abs(p.x)) / r, a2 = angle * angle;
    float s = angle * (1.0 - a2 / 6.0 * (1.0 - a2 / 20.0 * (1.0 - a2 / 42.0))),
          c = sqrt(1.0 - s * s);
    return vec3(sign(p) * vec2(c - s, c + s) * r * sqrt(1.0 - 0.5 * r * r),
                sign(height) * (1.0 - r * r));
}

// The lamp's light on a white surface, from one point of it.
float sample_lamp(vec3 point, vec3 normal) {
    vec3 offset = vec3(lamp_half_side * (2.0 * random_pair() - 1.0), 1.0).xzy - point;
    float away = length(offset), area = 4.0 * lamp_half_side * lamp_half_side;
    vec3 l = offset / away;
    if (meet_props(point, l, Hit(away, normal, white)).distance < away)
        return 0.0;
    return lamp_radiance * area * max(dot(normal, l), 0.0) * max(l.y, 0.0) / (PI * away * away);
}

vec3 follow(vec3 origin, vec3 direction) {
    bool aimed = sampling == LAMP && scene != FURNACE;
    vec3 light = vec3(0.0), carried = vec3(1.0);
    for (int bounce = 0; bounce <= bounces - int(aimed); bounce++) {
        Hit hit = meet_props(origin, direction, meet_walls(origin, direction));
        if (hit.distance == FAR)
            return carried;
        origin += hit.distance * direction + 1e-4 * hit.normal;
        // Where the lamp is sampled, meeting it by chance must not count again.
        if (on_lamp(origin, hit.normal))
            return light + (aimed && bounce > 0 && !lamp_twice ? 0.0 : lamp_radiance) * carried;
        carried *= hit.albedo;
        if (aimed)
            light += carried * sample_lamp(origin, hit.normal);

        // A point of the sphere plus the normal has density cosine / pi, which cancels all but the
        // albedo. Folded into the hemisphere, it has density 1 / 2 pi instead.
        vec3 point = random_direction();
        direction = normalize(sampling == UNIFORM ? faceforward(point, -point, hit.normal)
                                                  : point + 1.001 * hit.normal);
        float cosine = dot(direction, hit.normal);
        carried *= (sampling == UNIFORM ? 2.0 * cosine : 1.0) * (cosine_twice ? cosine : 1.0);
    }
    return light;
}

void main() {
    sum = vec4(0.0);
    for (int i = first_sample; i < first_sample + samples; i++) {
        // A path depends on its pixel, number and seed alone, however samples are split into draws.
        state = uint(seed);
        state = next() + uint(gl_FragCoord.x) + (uint(gl_FragCoord.y) << 16u);
        state = next() + uint(same_path ? 0 : i);
        state = next();
        vec2 ndc = 2.0 * (floor(gl_FragCoord.xy) + random_pair()) / size - 1.0;
        vec3 direction = vec3(ndc / vec2(projection[0][0], projection[1][1]), -1.0) * mat3(view);
        sum += vec4(follow(eye, normalize(direction)), 1.0);
    }
}
