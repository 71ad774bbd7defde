// What the hooks do for the application, where syscall() reaches it too. Each has the interface of
// the function after which it is named.
#pragma once

#include <sys/time.h>
#include <sys/types.h>
#include <time.h>

int emulate_clock_gettime(clockid_t clock_id, struct timespec *time);
int emulate_gettimeofday(struct timeval *time, void *zone);
time_t emulate_time(time_t *result);
// `time` must be finite. Returns -1 and sets errno on failure, as the system call does.
int emulate_clock_nanosleep(int flags, const struct timespec *time, struct timespec *remaining);
