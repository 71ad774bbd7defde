// syscall(), through which GLib, Qt, libstdc++ and Rust wait on futexes.
#include "preload/determinism/system_calls.h"

#include <errno.h>
#include <stdarg.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/entropy.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/process_ids.h"
#include "preload/determinism/virtual_clock.h"

enum { ARGUMENT_COUNT = 6 };

static long call_kernel(long number, const long *arguments) {
    return kernel_get_real_syscall()(number, arguments[0], arguments[1], arguments[2], arguments[3],
                                     arguments[4], arguments[5]);
}

typedef struct {
    const long *arguments;
    long result;
    int error;
} FutexWait;

static bool attempt_futex_wait(void *data, const struct timespec *timeout) {
    FutexWait *wait = data;
    const long *arguments = wait->arguments;
    bool has_bitset = (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
    struct timespec end = convert_to_timespec(kernel_get_time(CLOCK_MONOTONIC) + timeout->tv_nsec);
    wait->result =
        KERNEL_CALL(futex, arguments[0], FUTEX_WAIT_BITSET | (arguments[1] & FUTEX_PRIVATE_FLAG),
                    arguments[2], &end, NULL, has_bitset ? arguments[5] : FUTEX_BITSET_MATCH_ANY);
    wait->error = errno;
    return wait->result == 0 || errno != ETIMEDOUT;
}

static long wait_on_futex(const long *arguments) {
    const struct timespec *time = (const struct timespec *)arguments[3];
    FutexWait wait = {.arguments = arguments};
    virtual_clock_wait((arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT
                           ? virtual_clock_add_duration(time)
                           : virtual_clock_convert_deadline(time),
                       attempt_futex_wait, &wait);
    if (wait.result != 0)
        errno = wait.error;
    return wait.result;
}

static bool is_futex_wait(int operation) {
    return (operation & FUTEX_CMD_MASK) == FUTEX_WAIT ||
           (operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
}

// The caller is classified only for the numbers below: launch_get_config() makes others.
PRELOAD_EXPORT long syscall(long number, ...) {
    long arguments[ARGUMENT_COUNT];
    void *pointers[ARGUMENT_COUNT];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < ARGUMENT_COUNT; i++) {
        arguments[i] = va_arg(list, long);
        pointers[i] = (void *)arguments[i];
    }
    va_end(list);
    switch (number) {
    case SYS_futex:
        if (!is_futex_wait(arguments[1]))
            break;
        FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(pointers[3]),
                                  call_kernel(number, arguments));
        return wait_on_futex(arguments);
    case SYS_nanosleep:
        FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(pointers[0]),
                                  call_kernel(number, arguments));
        return emulate_clock_nanosleep(0, pointers[0], pointers[1]);
    case SYS_clock_nanosleep:
        FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(pointers[2]),
                                  call_kernel(number, arguments));
        return emulate_clock_nanosleep(arguments[1], pointers[2], pointers[3]);
    case SYS_clock_gettime:
        if (IS_APPLICATION_CALL())
            return emulate_clock_gettime(arguments[0], pointers[1]);
        break;
    case SYS_gettimeofday:
        if (IS_APPLICATION_CALL())
            return emulate_gettimeofday(pointers[0], pointers[1]);
        break;
#ifdef SYS_time
    case SYS_time:
        if (IS_APPLICATION_CALL())
            return emulate_time(pointers[0]);
        break;
#endif
    case SYS_getrandom:
        if (IS_APPLICATION_CALL())
            return entropy_fill(pointers[0], arguments[1]);
        break;
    case SYS_getpid:
    case SYS_gettid:
        if (IS_APPLICATION_CALL())
            return process_ids_get_fixed(call_kernel(number, arguments));
        break;
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo:
        arguments[1] = process_ids_get_real(arguments[1]);
        // fall through
    case SYS_kill:
    case SYS_tkill:
    case SYS_pidfd_open:
    case SYS_sched_getaffinity:
    case SYS_sched_setaffinity:
    case SYS_sched_getattr:
    case SYS_sched_setattr:
        arguments[0] = process_ids_get_real(arguments[0]);
        break;
    default:
        break;
    }
    return call_kernel(number, arguments);
}
