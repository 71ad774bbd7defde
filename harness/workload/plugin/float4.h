// Four floats for per-pixel loops. They stay in one SIMD register, where cglm's
// unions go through memory.
#pragma once

#include <glassay/maths.h>

typedef float Float4 __attribute__((vector_size(16)));
typedef int Mask4 __attribute__((vector_size(16)));

static inline Float4 float4_broadcast(float x) {
    return (Float4){x, x, x, x};
}

static inline Float4 float4_from_xyz(const float *xyz) {
    return (Float4){xyz[0], xyz[1], xyz[2]};
}

static inline vec3s float4_to_vec3(Float4 v) {
    return ga_vec3(v[0], v[1], v[2]);
}

static inline float float4_get_squared_length(Float4 v) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

static inline Float4 float4_normalize(Float4 v) {
    float length = sqrtf(float4_get_squared_length(v));
    return length == 0 ? v : v * (1 / length);
}

static inline Float4 float4_min(Float4 a, Float4 b) {
    for (int i = 0; i < 4; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

static inline Float4 float4_max(Float4 a, Float4 b) {
    for (int i = 0; i < 4; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}
