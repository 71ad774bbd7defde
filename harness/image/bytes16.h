// For loops over rows: sixteen bytes at any address, as one SIMD register.
#pragma once

#include <stdint.h>

typedef uint8_t Bytes16 __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint32_t Pixels4 __attribute__((vector_size(16), aligned(1), may_alias));

// Compilers make one instruction of each of these loops.
static inline Bytes16 bytes_max(Bytes16 a, Bytes16 b) {
    for (int i = 0; i < 16; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

static inline Bytes16 bytes_min(Bytes16 a, Bytes16 b) {
    for (int i = 0; i < 16; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}
