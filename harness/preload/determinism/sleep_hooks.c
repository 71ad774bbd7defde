// Sleeps, and waits for descriptors and signals: the waits that a signal interrupts.
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <threads.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/sockets.h"
#include "preload/determinism/system_calls.h"
#include "preload/determinism/virtual_clock.h"

// A shorter timeout paces a loop, and a longer one may guard a reply.
#define MIN_REPLY_TIMEOUT_NS NS_PER_SECOND

typedef struct Wait Wait;
struct Wait {
    int (*call)(Wait *wait, const struct timespec *timeout); // returns 0 on a timeout
    const sigset_t *mask;                                    // NULL for the thread's own
    void *data;
    int count, descriptor;
    int result, error;
};

static bool attempt_call(void *data, const struct timespec *timeout) {
    Wait *wait = data;
    wait->result = wait->call(wait, timeout);
    wait->error = errno;
    return wait->result != 0;
}

// Signals are blocked between attempts, so that each of them interrupts one.
static int wait_until(int64_t deadline, Wait wait) {
    sigset_t all_signals, own_mask;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_BLOCK, &all_signals, &own_mask);
    if (!wait.mask)
        wait.mask = &own_mask;
    // The clock cannot tell whether a process outside the launch is still working on a reply.
    if (wait.count && sockets_has_external_peer() &&
        deadline - virtual_clock_get_time() >= MIN_REPLY_TIMEOUT_NS) {
        struct timespec timeout = virtual_clock_get_remaining(deadline);
        attempt_call(&wait, &timeout);
    }
    if (wait.result == 0)
        virtual_clock_wait(deadline, attempt_call, &wait);
    pthread_sigmask(SIG_SETMASK, &own_mask, NULL);
    if (wait.result < 0)
        errno = wait.error;
    return wait.result;
}

static int call_ppoll(Wait *wait, const struct timespec *timeout) {
    return REAL(ppoll)(wait->data, wait->count, timeout, wait->mask);
}

int emulate_clock_nanosleep(int flags, const struct timespec *time, struct timespec *remaining) {
    bool is_absolute = flags & TIMER_ABSTIME;
    int64_t deadline =
        is_absolute ? virtual_clock_convert_deadline(time) : virtual_clock_add_duration(time);
    int result = wait_until(deadline, (Wait){.call = call_ppoll});
    if (result != 0 && remaining && !is_absolute)
        *remaining = virtual_clock_get_remaining(deadline);
    return result;
}

PRELOAD_EXPORT int clock_nanosleep(clockid_t clock_id, int flags, const struct timespec *time,
                                   struct timespec *remaining) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time),
                              REAL(clock_nanosleep)(clock_id, flags, time, remaining));
    return emulate_clock_nanosleep(flags, time, remaining) == 0 ? 0 : errno;
}

PRELOAD_EXPORT int nanosleep(const struct timespec *duration, struct timespec *remaining) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(duration),
                              REAL(nanosleep)(duration, remaining));
    return emulate_clock_nanosleep(0, duration, remaining);
}

PRELOAD_EXPORT int thrd_sleep(const struct timespec *duration, struct timespec *remaining) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(duration),
                              REAL(thrd_sleep)(duration, remaining));
    return emulate_clock_nanosleep(0, duration, remaining);
}

PRELOAD_EXPORT int usleep(useconds_t microseconds) {
    FORWARD_UNLESS_TIMED_WAIT(true, REAL(usleep)(microseconds));
    struct timespec duration = convert_to_timespec(microseconds * NS_PER_US);
    return emulate_clock_nanosleep(0, &duration, NULL);
}

PRELOAD_EXPORT unsigned sleep(unsigned seconds) {
    struct timespec duration = {.tv_sec = seconds}, remaining = {0};
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(&duration), REAL(sleep)(seconds));
    emulate_clock_nanosleep(0, &duration, &remaining);
    return remaining.tv_sec;
}

static int emulate_ppoll(struct pollfd *descriptors, nfds_t count, const struct timespec *timeout,
                         const sigset_t *mask) {
    return wait_until(
        virtual_clock_add_duration(timeout),
        (Wait){.call = call_ppoll, .mask = mask, .data = descriptors, .count = count});
}

// A negative timeout is not finite.
#define CONVERT_MILLISECONDS(ms) convert_to_timespec((ms)*NS_PER_MS)

#define POLL_HOOK_BODY(real_call)                                                                  \
    struct timespec timeout = CONVERT_MILLISECONDS(timeout_ms);                                    \
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(&timeout), real_call);                       \
    return emulate_ppoll(descriptors, count, &timeout, NULL)

PRELOAD_EXPORT int poll(struct pollfd *descriptors, nfds_t count, int timeout_ms) {
    POLL_HOOK_BODY(REAL(poll)(descriptors, count, timeout_ms));
}

PRELOAD_EXPORT int ppoll(struct pollfd *descriptors, nfds_t count, const struct timespec *timeout,
                         const sigset_t *mask) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(timeout),
                              REAL(ppoll)(descriptors, count, timeout, mask));
    return emulate_ppoll(descriptors, count, timeout, mask);
}

// What _FORTIFY_SOURCE calls in their place. The last parameter is the array's size.
int poll_fortified(struct pollfd *descriptors, nfds_t count, int timeout_ms) __asm__("__poll_chk");
int ppoll_fortified(struct pollfd *descriptors, nfds_t count, const struct timespec *timeout,
                    const sigset_t *mask) __asm__("__ppoll_chk");

PRELOAD_EXPORT int poll_fortified(struct pollfd *descriptors, nfds_t count, int timeout_ms) {
    POLL_HOOK_BODY(REAL(poll)(descriptors, count, timeout_ms));
}

PRELOAD_EXPORT int ppoll_fortified(struct pollfd *descriptors, nfds_t count,
                                   const struct timespec *timeout, const sigset_t *mask) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(timeout),
                              REAL(ppoll)(descriptors, count, timeout, mask));
    return emulate_ppoll(descriptors, count, timeout, mask);
}

enum { SET_COUNT = 3 }; // reading, writing, exceptions

typedef struct {
    fd_set *results[SET_COUNT];
    fd_set requests[SET_COUNT];
} DescriptorSets;

// A caller may allocate only as many words as `count` descriptors need.
static void copy_set(fd_set *target, const fd_set *source, int count) {
    for (int i = 0; target && source && i * NFDBITS < count; i++)
        target->fds_bits[i] = source->fds_bits[i];
}

static int call_pselect(Wait *wait, const struct timespec *timeout) {
    DescriptorSets *sets = wait->data;
    for (int i = 0; i < SET_COUNT; i++)
        copy_set(sets->results[i], &sets->requests[i], wait->count);
    return REAL(pselect)(wait->count, sets->results[0], sets->results[1], sets->results[2], timeout,
                         wait->mask);
}

static int emulate_pselect(int count, DescriptorSets *sets, int64_t deadline,
                           const sigset_t *mask) {
    count = count < FD_SETSIZE ? count : FD_SETSIZE;
    for (int i = 0; i < SET_COUNT; i++)
        copy_set(&sets->requests[i], sets->results[i], count);
    return wait_until(deadline,
                      (Wait){.call = call_pselect, .mask = mask, .data = sets, .count = count});
}

PRELOAD_EXPORT int select(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
                          struct timeval *timeout) {
    struct timespec duration = timeout ? convert_from_timeval(*timeout) : (struct timespec){0};
    FORWARD_UNLESS_TIMED_WAIT(timeout && virtual_clock_is_finite(&duration),
                              REAL(select)(count, readable, writable, exceptional, timeout));
    int64_t deadline = virtual_clock_add_duration(&duration);
    DescriptorSets sets = {.results = {readable, writable, exceptional}};
    int result = emulate_pselect(count, &sets, deadline, NULL);
    *timeout = convert_to_timeval(virtual_clock_get_remaining(deadline));
    return result;
}

PRELOAD_EXPORT int pselect(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
                           const struct timespec *timeout, const sigset_t *mask) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(timeout),
                              REAL(pselect)(count, readable, writable, exceptional, timeout, mask));
    DescriptorSets sets = {.results = {readable, writable, exceptional}};
    return emulate_pselect(count, &sets, virtual_clock_add_duration(timeout), mask);
}

static int call_epoll_pwait(Wait *wait, const struct timespec *timeout) {
    int timeout_ms = timeout->tv_sec * 1000 + (timeout->tv_nsec + NS_PER_MS - 1) / NS_PER_MS;
    return REAL(epoll_pwait)(wait->descriptor, wait->data, wait->count, timeout_ms, wait->mask);
}

static int emulate_epoll_pwait2(int epoll, struct epoll_event *events, int count,
                                const struct timespec *timeout, const sigset_t *mask) {
    return wait_until(virtual_clock_add_duration(timeout), (Wait){.call = call_epoll_pwait,
                                                                  .mask = mask,
                                                                  .data = events,
                                                                  .count = count,
                                                                  .descriptor = epoll});
}

PRELOAD_EXPORT int epoll_wait(int epoll, struct epoll_event *events, int count, int timeout_ms) {
    struct timespec timeout = CONVERT_MILLISECONDS(timeout_ms);
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(&timeout),
                              REAL(epoll_wait)(epoll, events, count, timeout_ms));
    return emulate_epoll_pwait2(epoll, events, count, &timeout, NULL);
}

PRELOAD_EXPORT int epoll_pwait(int epoll, struct epoll_event *events, int count, int timeout_ms,
                               const sigset_t *mask) {
    struct timespec timeout = CONVERT_MILLISECONDS(timeout_ms);
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(&timeout),
                              REAL(epoll_pwait)(epoll, events, count, timeout_ms, mask));
    return emulate_epoll_pwait2(epoll, events, count, &timeout, mask);
}

PRELOAD_EXPORT int epoll_pwait2(int epoll, struct epoll_event *events, int count,
                                const struct timespec *timeout, const sigset_t *mask) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(timeout),
                              REAL(epoll_pwait2)(epoll, events, count, timeout, mask));
    return emulate_epoll_pwait2(epoll, events, count, timeout, mask);
}

typedef struct {
    const sigset_t *signals;
    siginfo_t *details;
} SignalRequest;

static int call_sigtimedwait(Wait *wait, const struct timespec *timeout) {
    SignalRequest *request = wait->data;
    int result = REAL(sigtimedwait)(request->signals, request->details, timeout);
    return result < 0 && errno == EAGAIN ? 0 : result;
}

PRELOAD_EXPORT int sigtimedwait(const sigset_t *signals, siginfo_t *details,
                                const struct timespec *timeout) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(timeout),
                              REAL(sigtimedwait)(signals, details, timeout));
    Wait wait = {.call = call_sigtimedwait, .data = &(SignalRequest){signals, details}};
    if (!virtual_clock_wait(virtual_clock_add_duration(timeout), attempt_call, &wait))
        wait = (Wait){.result = -1, .error = EAGAIN};
    if (wait.result < 0)
        errno = wait.error;
    return wait.result;
}
