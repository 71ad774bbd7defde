#pragma once
// A pool of particles, and lists of its slots. A list grows and shrinks by an atomic add on its
// count, which hands each invocation a place of its own, in no particular order.
layout(local_size_x = GROUP) in;

struct Particle {
    vec3 position;
    float burnt;
    vec3 velocity;
    uint serial;
};

#define LIST { int count; uint command[4]; uint slots[]; }

layout(std430, binding = 0) readonly buffer Launches { vec4 launches[]; }; // velocity and life
layout(std430, binding = 1) buffer Pool { Particle pool[]; };
layout(std430, binding = 2) buffer Free LIST unused;
layout(std430, binding = 3) readonly buffer Before LIST before;
layout(std430, binding = 4) buffer After LIST after;

#define APPEND(list, slot) list.slots[atomicAdd(list.count, 1)] = slot

uniform int frame, rate;

vec4 launch_of(uint serial) {
    return launches[serial % uint(rate * MAX_LIFE)];
}
