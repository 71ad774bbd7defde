// Timed waits on semaphores, locks and threads.
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/virtual_clock.h"

typedef enum { WAIT_SEMAPHORE, WAIT_MUTEX, WAIT_READ_LOCK, WAIT_WRITE_LOCK, WAIT_JOIN } WaitType;

typedef struct {
    WaitType type;
    void *object; // for WAIT_JOIN, where the thread's result goes
    pthread_t thread;
    int error;
} Wait;

static int call_real_wait(const Wait *wait, const struct timespec *end) {
    switch (wait->type) {
    case WAIT_SEMAPHORE:
        return REAL(sem_clockwait)(wait->object, CLOCK_MONOTONIC, end) == 0 ? 0 : errno;
    case WAIT_MUTEX:
        return REAL(pthread_mutex_clocklock)(wait->object, CLOCK_MONOTONIC, end);
    case WAIT_READ_LOCK:
        return REAL(pthread_rwlock_clockrdlock)(wait->object, CLOCK_MONOTONIC, end);
    case WAIT_WRITE_LOCK:
        return REAL(pthread_rwlock_clockwrlock)(wait->object, CLOCK_MONOTONIC, end);
    default:
        return REAL(pthread_clockjoin_np)(wait->thread, wait->object, CLOCK_MONOTONIC, end);
    }
}

static bool attempt_wait(void *data, const struct timespec *timeout) {
    Wait *wait = data;
    struct timespec end = convert_to_timespec(kernel_get_time(CLOCK_MONOTONIC) + timeout->tv_nsec);
    wait->error = call_real_wait(wait, &end);
    return wait->error != ETIMEDOUT;
}

// Returns 0 or an error number.
static int wait_until(const struct timespec *time, Wait wait) {
    virtual_clock_wait(virtual_clock_convert_deadline(time), attempt_wait, &wait);
    return wait.error;
}

static int wait_on_semaphore(sem_t *semaphore, const struct timespec *time) {
    int error = wait_until(time, (Wait){.type = WAIT_SEMAPHORE, .object = semaphore});
    if (error)
        errno = error;
    return error ? -1 : 0;
}

// Defines the two hooks of one wait: until a time of the wall clock, and of any clock.
#define DEFINE_HOOKS(timed_name, clock_name, Object, emulation)                                    \
    PRELOAD_EXPORT int timed_name(Object *object, const struct timespec *time) {                   \
        FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time), REAL(timed_name)(object, time));  \
        return emulation;                                                                          \
    }                                                                                              \
    PRELOAD_EXPORT int clock_name(Object *object, clockid_t clock_id,                              \
                                  const struct timespec *time) {                                   \
        FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time),                                   \
                                  REAL(clock_name)(object, clock_id, time));                       \
        return emulation;                                                                          \
    }

#define WAIT_FOR_LOCK(wait_type) wait_until(time, (Wait){.type = wait_type, .object = object})

DEFINE_HOOKS(sem_timedwait, sem_clockwait, sem_t, wait_on_semaphore(object, time))
DEFINE_HOOKS(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t,
             WAIT_FOR_LOCK(WAIT_MUTEX))
DEFINE_HOOKS(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t,
             WAIT_FOR_LOCK(WAIT_READ_LOCK))
DEFINE_HOOKS(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t,
             WAIT_FOR_LOCK(WAIT_WRITE_LOCK))

// In glibc an mtx_t is a pthread_mutex_t.
PRELOAD_EXPORT int mtx_timedlock(mtx_t *object, const struct timespec *time) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time), REAL(mtx_timedlock)(object, time));
    int error = WAIT_FOR_LOCK(WAIT_MUTEX);
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

PRELOAD_EXPORT int pthread_timedjoin_np(pthread_t thread, void **result,
                                        const struct timespec *time) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time),
                              REAL(pthread_timedjoin_np)(thread, result, time));
    return wait_until(time, (Wait){.type = WAIT_JOIN, .object = result, .thread = thread});
}

PRELOAD_EXPORT int pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock_id,
                                        const struct timespec *time) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time),
                              REAL(pthread_clockjoin_np)(thread, result, clock_id, time));
    return wait_until(time, (Wait){.type = WAIT_JOIN, .object = result, .thread = thread});
}
