// Condition variables. A timed wait blocks on a futex of its Task, not in the real function: that
// locks the mutex whenever it times out, and so would miss signals and block on a sleeping owner.
#include <errno.h>
#include <pthread.h>
#include <threads.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/tasks.h"
#include "preload/determinism/virtual_clock.h"

static bool attempt_wait(void *data, const struct timespec *timeout) {
    Task *task = data;
    pthread_testcancel();
    if (timeout->tv_nsec)
        kernel_wait_on_futex(&task->is_signaled, false, timeout);
    return task->is_signaled;
}

static void lock_after_cancellation(void *mutex) {
    tasks_get_current()->deadline = 0;
    pthread_mutex_lock(mutex);
}

static int wait_until(const void *condition, pthread_mutex_t *mutex, const struct timespec *time) {
    Task *task = tasks_get_current();
    task->is_signaled = false;
    task->condition = condition;
    int error = pthread_mutex_unlock(mutex);
    if (!error) {
        pthread_cleanup_push(lock_after_cancellation, mutex);
        virtual_clock_wait(virtual_clock_convert_deadline(time), attempt_wait, task);
        pthread_cleanup_pop(false);
    }
    task->condition = NULL;
    if (!error)
        error = pthread_mutex_lock(mutex);
    return error || task->is_signaled ? error : ETIMEDOUT;
}

// Wakes at most `count` timed waits. The real function may wake another: a spurious wakeup.
static void wake_timed_waits(const void *condition, int count) {
    SharedState *state = shared_state_get();
    for (int i = 0; state && count && i < state->task_count; i++) {
        Task *task = &state->tasks[i];
        const void *expected = condition;
        if (task->condition == condition &&
            atomic_compare_exchange_strong(&task->condition, &expected, NULL)) {
            task->is_signaled = true;
            kernel_wake_futex(&task->is_signaled);
            count--;
        }
    }
}

PRELOAD_EXPORT int pthread_cond_signal(pthread_cond_t *condition) {
    wake_timed_waits(condition, 1);
    return REAL(pthread_cond_signal)(condition);
}

PRELOAD_EXPORT int pthread_cond_broadcast(pthread_cond_t *condition) {
    wake_timed_waits(condition, MAX_TASKS);
    return REAL(pthread_cond_broadcast)(condition);
}

PRELOAD_EXPORT int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    FORWARD_WAIT(REAL(pthread_cond_wait)(condition, mutex));
}

PRELOAD_EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                          const struct timespec *time) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time),
                              REAL(pthread_cond_timedwait)(condition, mutex, time));
    return wait_until(condition, mutex, time);
}

PRELOAD_EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                          clockid_t clock_id, const struct timespec *time) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time),
                              REAL(pthread_cond_clockwait)(condition, mutex, clock_id, time));
    return wait_until(condition, mutex, time);
}

PRELOAD_EXPORT int cnd_signal(cnd_t *condition) {
    wake_timed_waits(condition, 1);
    return REAL(cnd_signal)(condition);
}

PRELOAD_EXPORT int cnd_broadcast(cnd_t *condition) {
    wake_timed_waits(condition, MAX_TASKS);
    return REAL(cnd_broadcast)(condition);
}

PRELOAD_EXPORT int cnd_wait(cnd_t *condition, mtx_t *mutex) {
    FORWARD_WAIT(REAL(cnd_wait)(condition, mutex));
}

// In glibc an mtx_t is a pthread_mutex_t.
PRELOAD_EXPORT int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *time) {
    FORWARD_UNLESS_TIMED_WAIT(virtual_clock_is_finite(time),
                              REAL(cnd_timedwait)(condition, mutex, time));
    int error = wait_until(condition, (pthread_mutex_t *)mutex, time);
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}
