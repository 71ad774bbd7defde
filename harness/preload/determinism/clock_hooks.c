// The functions that read a clock.
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/timeb.h>
#include <sys/times.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/system_calls.h"
#include "preload/determinism/virtual_clock.h"

static struct timespec read_clock(clockid_t clock_id) {
    return convert_to_timespec(virtual_clock_read(clock_id));
}

int emulate_clock_gettime(clockid_t clock_id, struct timespec *time) {
    if (clock_getres(clock_id, NULL) != 0)
        return -1;
    *time = read_clock(clock_id);
    return 0;
}

PRELOAD_EXPORT int clock_gettime(clockid_t clock_id, struct timespec *time) {
    return IS_APPLICATION_CALL() ? emulate_clock_gettime(clock_id, time)
                                 : REAL(clock_gettime)(clock_id, time);
}

int emulate_gettimeofday(struct timeval *time, void *zone) {
    if (time)
        *time = convert_to_timeval(read_clock(CLOCK_REALTIME));
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

PRELOAD_EXPORT int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    return IS_APPLICATION_CALL() ? emulate_gettimeofday(time, zone)
                                 : REAL(gettimeofday)(time, zone);
}

time_t emulate_time(time_t *result) {
    time_t seconds = read_clock(CLOCK_REALTIME).tv_sec;
    if (result)
        *result = seconds;
    return seconds;
}

PRELOAD_EXPORT time_t time(time_t *result) {
    return IS_APPLICATION_CALL() ? emulate_time(result) : REAL(time)(result);
}

PRELOAD_EXPORT int timespec_get(struct timespec *time, int base) {
    if (!IS_APPLICATION_CALL() || base != TIME_UTC)
        return REAL(timespec_get)(time, base);
    *time = read_clock(CLOCK_REALTIME);
    return base;
}

PRELOAD_EXPORT int ftime(struct timeb *time) {
    struct timespec now = IS_APPLICATION_CALL()
                              ? read_clock(CLOCK_REALTIME)
                              : convert_to_timespec(kernel_get_time(CLOCK_REALTIME));
    *time = (struct timeb){.time = now.tv_sec, .millitm = now.tv_nsec / NS_PER_MS};
    return 0;
}

PRELOAD_EXPORT clock_t clock(void) {
    if (!IS_APPLICATION_CALL())
        return REAL(clock)();
    return virtual_clock_read(CLOCK_PROCESS_CPUTIME_ID) / (NS_PER_SECOND / CLOCKS_PER_SEC);
}

PRELOAD_EXPORT clock_t times(struct tms *usage) {
    if (!IS_APPLICATION_CALL())
        return REAL(times)(usage);
    int64_t tick_ns = NS_PER_SECOND / sysconf(_SC_CLK_TCK);
    if (usage)
        *usage = (struct tms){.tms_utime = virtual_clock_read(CLOCK_PROCESS_CPUTIME_ID) / tick_ns};
    return virtual_clock_read(CLOCK_MONOTONIC) / tick_ns;
}

PRELOAD_EXPORT int getrusage(__rusage_who_t who, struct rusage *usage) {
    int status = REAL(getrusage)(who, usage);
    if (status == 0 && IS_APPLICATION_CALL())
        *usage =
            (struct rusage){.ru_utime = convert_to_timeval(read_clock(CLOCK_PROCESS_CPUTIME_ID))};
    return status;
}

// libstdc++'s clocks, which would otherwise hide whether the driver is their caller.
int64_t read_system_clock(void) __asm__("_ZNSt6chrono3_V212system_clock3nowEv");
int64_t read_steady_clock(void) __asm__("_ZNSt6chrono3_V212steady_clock3nowEv");

PRELOAD_EXPORT int64_t read_system_clock(void) {
    return (IS_APPLICATION_CALL() ? virtual_clock_read : kernel_get_time)(CLOCK_REALTIME);
}

PRELOAD_EXPORT int64_t read_steady_clock(void) {
    return (IS_APPLICATION_CALL() ? virtual_clock_read : kernel_get_time)(CLOCK_MONOTONIC);
}
