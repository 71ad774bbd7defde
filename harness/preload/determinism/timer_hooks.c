// timerfd, POSIX timers, setitimer() and alarm(). One thread of each process sleeps on the virtual
// clock until the next expiry. A timerfd is an eventfd, which reads and polls alike.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/thread_hooks.h"
#include "preload/determinism/virtual_clock.h"

enum { MAX_TIMERS = 256 };

typedef enum { TIMER_UNUSED, TIMER_DESCRIPTOR, TIMER_POSIX, TIMER_ALARM } TimerType;

typedef struct {
    _Atomic TimerType type;
    intptr_t id;      // the descriptor or the timer_t
    int64_t deadline; // 0 while it is disarmed
    struct timespec interval;
} Timer;

static Timer timers[MAX_TIMERS];
static _Atomic int timer_count; // timers[] is unused from this index on
static pthread_mutex_t timer_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int change_count; // a futex
static _Atomic int owner_process_id;
static _Atomic bool is_thread_started;

// Signal handlers may set timers.
static void lock_timers(sigset_t *saved_mask) {
    sigset_t all_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_BLOCK, &all_signals, saved_mask);
    pthread_mutex_lock(&timer_mutex);
}

static void unlock_timers(const sigset_t *saved_mask) {
    pthread_mutex_unlock(&timer_mutex);
    pthread_sigmask(SIG_SETMASK, saved_mask, NULL);
}

static Timer *find_timer(TimerType type, intptr_t id) {
    for (int i = 0; i < timer_count; i++)
        if (timers[i].type == type && timers[i].id == id)
            return &timers[i];
    return NULL;
}

// Returns NULL and sets errno if the table is full.
static Timer *find_or_add_timer(TimerType type, intptr_t id) {
    sigset_t mask;
    lock_timers(&mask);
    Timer *timer = find_timer(type, id);
    for (int i = 0; !timer && i < MAX_TIMERS; i++)
        if (timers[i].type == TIMER_UNUSED) {
            timer = &timers[i];
            *timer = (Timer){.type = type, .id = id};
            timer_count += i == timer_count;
        }
    owner_process_id = kernel_get_process_id();
    unlock_timers(&mask);
    if (!timer)
        errno = ENOMEM;
    return timer;
}

static void remove_timer(TimerType type, intptr_t id) {
    Timer *timer = find_timer(type, id);
    if (!timer || owner_process_id != kernel_get_process_id()) // vfork() shares the table
        return;
    sigset_t mask;
    lock_timers(&mask);
    *timer = (Timer){0};
    unlock_timers(&mask);
}

// The real timer expires at once, so that the kernel delivers the notification that it was given.
static void expire_posix_timer(timer_t id) {
    struct itimerspec setting = {.it_value.tv_nsec = 1};
    REAL(timer_settime)(id, 0, &setting, NULL);
    while (REAL(timer_gettime)(id, &setting) == 0 && setting.it_value.tv_nsec)
        kernel_sleep(NS_PER_US);
}

static void expire_timer(Timer *timer) {
    if (timer->type == TIMER_DESCRIPTOR)
        eventfd_write(timer->id, 1);
    else if (timer->type == TIMER_POSIX)
        expire_posix_timer((timer_t)timer->id);
    else
        KERNEL_CALL(kill, kernel_get_process_id(), SIGALRM);
    bool is_periodic = timer->interval.tv_sec || timer->interval.tv_nsec;
    timer->deadline = is_periodic ? virtual_clock_add_duration(&timer->interval) : 0;
}

// Returns the next deadline, or 0 if every timer is disarmed.
static int64_t expire_due_timers(void) {
    int64_t next_deadline = 0;
    pthread_mutex_lock(&timer_mutex);
    for (Timer *timer = timers; timer < timers + timer_count; timer++) {
        if (timer->deadline && timer->deadline <= virtual_clock_get_time())
            expire_timer(timer);
        if (timer->deadline && (!next_deadline || timer->deadline < next_deadline))
            next_deadline = timer->deadline;
    }
    pthread_mutex_unlock(&timer_mutex);
    return next_deadline;
}

static bool wait_for_change(void *data, const struct timespec *timeout) {
    const int *known_count = data;
    kernel_wait_on_futex(&change_count, *known_count, timeout);
    return change_count != *known_count;
}

static _Noreturn void *run_timers(void *unused) {
    (void)unused;
    for (;;) {
        int known_count = change_count;
        int64_t deadline = expire_due_timers();
        if (deadline)
            virtual_clock_wait(deadline, wait_for_change, &known_count);
        else
            wait_for_change(&known_count, NULL);
    }
}

static void clear_timers_in_child(void) {
    timer_count = 0;
    for (int i = 0; i < MAX_TIMERS; i++)
        timers[i] = (Timer){0};
    is_thread_started = false;
    pthread_mutex_init(&timer_mutex, NULL);
}

static void start_timer_thread(void) {
    pthread_attr_t attributes;
    sigset_t all_signals;
    sigfillset(&all_signals);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all_signals);
    pthread_t thread;
    threads_create(&thread, &attributes, run_timers, NULL);
    pthread_attr_destroy(&attributes);
    pthread_atfork(NULL, NULL, clear_timers_in_child);
}

static int get_timer(const Timer *timer, struct itimerspec *setting) {
    if (setting)
        *setting = (struct itimerspec){.it_interval = timer->interval,
                                       .it_value = virtual_clock_get_remaining(timer->deadline)};
    return 0;
}

static int set_timer(Timer *timer, bool is_absolute, const struct itimerspec *setting,
                     struct itimerspec *previous) {
    if (!timer)
        return -1;
    struct itimerspec request = *setting;
    bool is_armed = (request.it_value.tv_sec || request.it_value.tv_nsec) &&
                    virtual_clock_is_finite(&request.it_value);
    sigset_t mask;
    lock_timers(&mask);
    get_timer(timer, previous);
    timer->interval =
        virtual_clock_is_finite(&request.it_interval) ? request.it_interval : (struct timespec){0};
    timer->deadline = !is_armed     ? 0
                      : is_absolute ? virtual_clock_convert_deadline(&request.it_value)
                                    : virtual_clock_add_duration(&request.it_value);
    struct pollfd expirations = {.fd = timer->id, .events = POLLIN};
    if (timer->type == TIMER_DESCRIPTOR && REAL(poll)(&expirations, 1, 0) > 0)
        eventfd_read(timer->id, &(eventfd_t){0});
    unlock_timers(&mask);
    change_count++;
    kernel_wake_futex(&change_count);
    if (is_armed && !atomic_exchange(&is_thread_started, true))
        start_timer_thread();
    return 0;
}

PRELOAD_EXPORT int timerfd_create(clockid_t clock_id, int flags) {
    if (!IS_APPLICATION_CALL())
        return REAL(timerfd_create)(clock_id, flags);
    int descriptor = eventfd(0, flags); // the flags have the same values
    if (descriptor < 0 || find_or_add_timer(TIMER_DESCRIPTOR, descriptor))
        return descriptor;
    KERNEL_CALL(close, descriptor);
    return -1;
}

PRELOAD_EXPORT int timerfd_settime(int descriptor, int flags, const struct itimerspec *setting,
                                   struct itimerspec *previous) {
    Timer *timer = find_timer(TIMER_DESCRIPTOR, descriptor);
    return timer ? set_timer(timer, flags & TFD_TIMER_ABSTIME, setting, previous)
                 : REAL(timerfd_settime)(descriptor, flags, setting, previous);
}

PRELOAD_EXPORT int timerfd_gettime(int descriptor, struct itimerspec *setting) {
    Timer *timer = find_timer(TIMER_DESCRIPTOR, descriptor);
    return timer ? get_timer(timer, setting) : REAL(timerfd_gettime)(descriptor, setting);
}

PRELOAD_EXPORT int close(int descriptor) {
    remove_timer(TIMER_DESCRIPTOR, descriptor);
    return REAL(close)(descriptor);
}

PRELOAD_EXPORT int timer_settime(timer_t id, int flags, const struct itimerspec *setting,
                                 struct itimerspec *previous) {
    if (!IS_APPLICATION_CALL() || REAL(timer_gettime)(id, &(struct itimerspec){0}) != 0)
        return REAL(timer_settime)(id, flags, setting, previous);
    return set_timer(find_or_add_timer(TIMER_POSIX, (intptr_t)id), flags & TIMER_ABSTIME, setting,
                     previous);
}

PRELOAD_EXPORT int timer_gettime(timer_t id, struct itimerspec *setting) {
    Timer *timer = find_timer(TIMER_POSIX, (intptr_t)id);
    return timer ? get_timer(timer, setting) : REAL(timer_gettime)(id, setting);
}

PRELOAD_EXPORT int timer_delete(timer_t id) {
    remove_timer(TIMER_POSIX, (intptr_t)id);
    return REAL(timer_delete)(id);
}

static struct itimerval convert_to_itimerval(struct itimerspec setting) {
    return (struct itimerval){.it_interval = convert_to_timeval(setting.it_interval),
                              .it_value = convert_to_timeval(setting.it_value)};
}

PRELOAD_EXPORT int setitimer(__itimer_which_t which, const struct itimerval *setting,
                             struct itimerval *previous) {
    if (!IS_APPLICATION_CALL() || which != ITIMER_REAL)
        return REAL(setitimer)(which, setting, previous);
    struct itimerspec request = {0}, previous_setting = {0};
    if (setting)
        request = (struct itimerspec){.it_interval = convert_from_timeval(setting->it_interval),
                                      .it_value = convert_from_timeval(setting->it_value)};
    int result = set_timer(find_or_add_timer(TIMER_ALARM, 0), false, &request, &previous_setting);
    if (previous)
        *previous = convert_to_itimerval(previous_setting);
    return result;
}

PRELOAD_EXPORT int getitimer(__itimer_which_t which, struct itimerval *setting) {
    Timer *timer = find_timer(TIMER_ALARM, 0);
    if (!timer || which != ITIMER_REAL)
        return REAL(getitimer)(which, setting);
    struct itimerspec current;
    get_timer(timer, &current);
    *setting = convert_to_itimerval(current);
    return 0;
}

PRELOAD_EXPORT unsigned alarm(unsigned seconds) {
    if (!IS_APPLICATION_CALL())
        return REAL(alarm)(seconds);
    struct itimerspec request = {.it_value.tv_sec = seconds}, previous = {0};
    set_timer(find_or_add_timer(TIMER_ALARM, 0), false, &request, &previous);
    return previous.it_value.tv_sec + (previous.it_value.tv_nsec > 0);
}
