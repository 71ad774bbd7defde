#pragma once
// A room with a ball and a block, or the ball alone under a white sky.

const int ROOM = 0, EMPTY = 1, FURNACE = 2;
const float FAR = 1e9;

uniform int scene;
uniform vec3 left, right, white, ball;
uniform float lamp_half_side, lamp_radiance;

struct Hit {
    float distance;
    vec3 normal, albedo;
};

// Keeps 0 / 0 out of the slab tests.
vec3 reciprocal(vec3 direction) {
    return (step(0.0, direction) * 2.0 - 1.0) / max(abs(direction), 1e-8);
}

void meet_ball(vec3 origin, vec3 direction, inout Hit hit) {
    vec4 sphere = scene == FURNACE ? vec4(0.0, 0.0, 0.0, 0.75) : vec4(0.45, -0.62, 0.15, 0.38);
    vec3 offset = origin - sphere.xyz;
    float b = dot(offset, direction), square = b * b - dot(offset, offset) + sphere.w * sphere.w;
    float t = -b - sqrt(max(square, 0.0));
    if (scene != EMPTY && square > 0.0 && t > 0.0 && t < hit.distance)
        hit = Hit(t, (offset + t * direction) / sphere.w, ball);
}

void meet_block(vec3 origin, vec3 direction, inout Hit hit) {
    const mat3 turn = mat3(0.96, 0.0, -0.28, 0.0, 1.0, 0.0, 0.28, 0.0, 0.96);
    vec3 inverse = reciprocal(direction * turn);
    vec3 middle = (vec3(-0.38, -0.5, -0.35) - origin) * turn * inverse;
    vec3 reach = vec3(0.28, 0.62, 0.28) * abs(inverse), near = middle - reach, far = middle + reach;
    float t = max(near.x, max(near.y, near.z));
    if (scene == ROOM && t > 0.0 && t < min(far.x, min(far.y, far.z)) && t < hit.distance)
        hit = Hit(t, turn * normalize(-sign(inverse) * step(t, near)), white);
}

// From the inside, so the camera looks in through the front wall.
Hit meet_walls(vec3 origin, vec3 direction) {
    vec3 inverse = reciprocal(direction), far = abs(inverse) - origin * inverse;
    float t = min(far.x, min(far.y, far.z));
    vec3 normal = normalize(-sign(inverse) * step(far, vec3(t)));
    return Hit(scene == FURNACE ? FAR : t, normal,
               normal.x > 0.5    ? left
               : normal.x < -0.5 ? right
                                 : white);
}

Hit meet_props(vec3 origin, vec3 direction, Hit hit) {
    meet_ball(origin, direction, hit);
    meet_block(origin, direction, hit);
    return hit;
}

bool on_lamp(vec3 point, vec3 normal) {
    return normal.y < -0.5 && point.y > 0.99 && max(abs(point.x), abs(point.z)) < lamp_half_side;
}
