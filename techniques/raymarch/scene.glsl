#pragma once
// One scene, told twice: as distances, and as closed-form intersections. On a round table stand a
// ball, a pillar, and a block with a ball cut out of it.

const vec4 BALL = vec4(-1.15, 0.55, 0.6, 0.56), HOLLOW = vec4(1.0, 0.95, 0.75, 0.62); // with radius
const vec3 BLOCK = vec3(0.75, 0.5, 0.35), PILLAR = vec3(-0.45, 0.8, -1.0),
           TABLE = vec3(0.0, -0.15, 0.0);
const float BLOCK_SIZE = 0.55;
const vec2 PILLAR_SIZE = vec2(0.35, 0.85), TABLE_SIZE = vec2(2.3, 0.15); // radius and half height
const float MISS = 1e3;

// Each result is (distance, material).
vec2 nearer(vec2 a, vec2 b) {
    return a.x < b.x ? a : b;
}

// From how far a point lies beyond each pair of faces.
float box_distance(vec3 beyond) {
    return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}

float cylinder_distance(vec3 p, vec2 size) {
    return box_distance(vec3(vec2(length(p.xz), abs(p.y)) - size, -MISS));
}

vec2 field(vec3 p) {
    float block = box_distance(abs(p - BLOCK) / BLOCK_SIZE - 1.0);
#ifndef MUTANT_overstep
    block *= BLOCK_SIZE;
#endif
    vec2 nearest = vec2(cylinder_distance(p - TABLE, TABLE_SIZE), 0.0);
    nearest = nearer(nearest, vec2(distance(p, BALL.xyz) - BALL.w, 1.0));
    nearest = nearer(nearest, vec2(cylinder_distance(p - PILLAR, PILLAR_SIZE), 2.0));
    return nearer(nearest, vec2(max(block, HOLLOW.w - distance(p, HOLLOW.xyz)), 3.0));
}

// The span of a ray that lies in a shape. It is empty when x is above y.
vec2 sphere_span(vec3 origin, vec3 direction, float radius) {
    float a = dot(direction, direction), middle = -dot(origin, direction) / a;
    vec3 closest = origin + middle * direction;
    float square = (radius * radius - dot(closest, closest)) / a;
    return square > 0.0 ? middle + vec2(-1.0, 1.0) * sqrt(square) : vec2(MISS, -MISS);
}

vec2 slab_span(float origin, float direction, float half_size) {
    float slope = abs(direction) < 1e-6 ? 1e-6 : direction;
    return -origin / slope + vec2(-half_size, half_size) / abs(slope);
}

vec2 both(vec2 a, vec2 b) {
    return vec2(max(a.x, b.x), min(a.y, b.y));
}

vec2 cylinder_span(vec3 origin, vec3 direction, vec2 size) {
    const vec3 flatten = vec3(1.0, 0.0, 1.0);
    return both(sphere_span(origin * flatten, direction * flatten, size.x),
                slab_span(origin.y, direction.y, size.y));
}

vec2 entry(vec2 span, float material) {
    return vec2(span.x < span.y ? span.x : MISS, material);
}

vec2 intersect(vec3 origin, vec3 direction) {
    vec2 block = vec2(0.0, MISS), hollow = sphere_span(origin - HOLLOW.xyz, direction, HOLLOW.w);
    for (int axis = 0; axis < 3; axis++)
        block = both(block, slab_span(origin[axis] - BLOCK[axis], direction[axis], BLOCK_SIZE));
    if (block.x > hollow.x && block.x < hollow.y)
        block.x = hollow.y;
    vec2 nearest = entry(cylinder_span(origin - TABLE, direction, TABLE_SIZE), 0.0);
    nearest = nearer(nearest, entry(sphere_span(origin - BALL.xyz, direction, BALL.w), 1.0));
    nearest = nearer(nearest, entry(cylinder_span(origin - PILLAR, direction, PILLAR_SIZE), 2.0));
    return nearer(nearest, entry(block, 3.0));
}
