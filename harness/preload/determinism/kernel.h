// System calls that reach no hook and are no cancellation points.
#pragma once

#include <linux/futex.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "preload/symbols.h"

// Looked up once for the whole library: a new thread cannot call dlsym() while its creator, which
// waits for it, is inside dlopen().
__typeof__(syscall) *kernel_get_real_syscall(void);

#define KERNEL_CALL(name, ...) kernel_get_real_syscall()(SYS_##name, __VA_ARGS__)

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

static inline struct timespec convert_to_timespec(int64_t ns) {
    return (struct timespec){.tv_sec = ns / NS_PER_SECOND, .tv_nsec = ns % NS_PER_SECOND};
}

static inline int kernel_get_process_id(void) {
    return KERNEL_CALL(getpid, 0);
}

static inline int kernel_get_thread_id(void) {
    return KERNEL_CALL(gettid, 0);
}

static inline int64_t kernel_get_time(clockid_t clock_id) {
    struct timespec now;
    REAL(clock_gettime)(clock_id, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static inline void kernel_sleep(int64_t ns) {
    struct timespec duration = convert_to_timespec(ns);
    KERNEL_CALL(nanosleep, &duration, NULL);
}

// Returns when `*word` is not `expected`, or after `timeout`, which may be NULL.
static inline void kernel_wait_on_futex(_Atomic int *word, int expected,
                                        const struct timespec *timeout) {
    KERNEL_CALL(futex, word, FUTEX_WAIT, expected, timeout);
}

static inline void kernel_wake_futex(_Atomic int *word) {
    KERNEL_CALL(futex, word, FUTEX_WAKE, INT32_MAX);
}
