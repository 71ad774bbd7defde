// Clocks for timeouts and measurements.
#pragma once

#include <time.h>

static inline double clock_read_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline double clock_ms(void) {
    return clock_read_ms(CLOCK_MONOTONIC);
}

// What all threads of this process have used.
static inline double clock_cpu_ms(void) {
    return clock_read_ms(CLOCK_PROCESS_CPUTIME_ID);
}
