// Vectors and matrices are cglm's struct API (glms_vec3_add, glms_mat4_mul, ...), plus these.
#pragma once

#include <cglm/struct.h>
#include <stdint.h>

static inline vec2s ga_vec2(float x, float y) {
    return (vec2s){{x, y}};
}

static inline vec3s ga_vec3(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline vec4s ga_vec4(float x, float y, float z, float w) {
    return (vec4s){{x, y, z, w}};
}

// A point through a matrix, with the perspective divide.
vec3s ga_transform(mat4s matrix, vec3s point);

typedef struct {
    vec3s at;
    vec3s scale;            // default: `size` on every axis
    float size;             // default 1
    float yaw, pitch, roll; // degrees about y, x and z; roll is applied first and yaw last
} GaPlacement;

// A model matrix: scale, then rotate, then translate.
mat4s ga_place(GaPlacement placement);

// Uniform in [0, 1), and the same on every machine. Any initial `state` is valid.
float ga_random(uint32_t *state);
float ga_random_in(uint32_t *state, float low, float high);

// Smooth noise in [0, 1) that repeats every `period` units on both axes.
float ga_noise(float x, float y, int period);

// A fully bright colour from a hue in turns and a saturation in [0, 1].
vec3s ga_hue(float hue, float saturation);
