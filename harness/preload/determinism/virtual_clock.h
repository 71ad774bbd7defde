// The virtual clock, a discrete-event simulation: it stands still while any thread of the launch
// runs, and once all are blocked it jumps to the earliest deadline and ends that one wait. A
// frame's end is a sleep of 1/60 s. Times and deadlines are nanoseconds of the virtual
// CLOCK_MONOTONIC.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>

int64_t virtual_clock_get_time(void);

// The value of `clock_id` for the application. A thread that keeps reading is put to sleep now and
// then, so that a loop that spins on the clock ends.
int64_t virtual_clock_read(clockid_t clock_id);

// False for NULL, for an invalid value, and for one so far away that it stands for no timeout.
bool virtual_clock_is_finite(const struct timespec *time);

int64_t virtual_clock_add_duration(const struct timespec *duration);

// `time` is a value of the wall clock or of the monotonic clock, which lie decades apart.
int64_t virtual_clock_convert_deadline(const struct timespec *time);

// Zero once `deadline` has passed.
struct timespec virtual_clock_get_remaining(int64_t deadline);

// Blocks in the real operation for at most `timeout` of real time. Returns false if that timed out.
typedef bool WaitAttempt(void *data, const struct timespec *timeout);

// Repeats `attempt` until it returns true, or returns false when the clock is at `deadline`.
// Preserves errno.
bool virtual_clock_wait(int64_t deadline, WaitAttempt *attempt, void *data);

static inline struct timespec convert_from_timeval(struct timeval time) {
    return (struct timespec){.tv_sec = time.tv_sec + time.tv_usec / 1000000,
                             .tv_nsec = time.tv_usec % 1000000 * 1000};
}

static inline struct timeval convert_to_timeval(struct timespec time) {
    return (struct timeval){.tv_sec = time.tv_sec, .tv_usec = time.tv_nsec / 1000};
}
