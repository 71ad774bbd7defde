// Debian's builds of xxHash and ISA-L return with the upper halves of the AVX registers in use. An
// Intel CPU then runs ordinary float code several times as slowly, which falsifies timed frames.
#pragma once

// Call it after either library.
static inline void vectors_release(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper" ::: "memory");
#endif
}
