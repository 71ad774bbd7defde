#include "preload/determinism/virtual_clock.h"

#include <errno.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/determinism.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/tasks.h"

// 2035-01-01T12:00:00Z: later than any file's date, which fontconfig and make require, and within
// 32 bits.
#define WALL_CLOCK_START_SECONDS INT64_C(2051265600)
#define MONOTONIC_START_NS (1000 * NS_PER_SECOND)
#define WALL_CLOCK_OFFSET_NS (WALL_CLOCK_START_SECONDS * NS_PER_SECOND - MONOTONIC_START_NS)
#define FRAME_DURATION_NS ((NS_PER_SECOND + 59) / 60)
#define MAX_TIMEOUT_SECONDS (INT64_C(20) * 24 * 60 * 60) // below INT_MAX milliseconds

// The real time between two looks at the clock doubles from the first to the second.
#define MIN_POLL_INTERVAL_NS (20 * NS_PER_US)
#define MAX_POLL_INTERVAL_NS NS_PER_MS

// After SPIN_READ_COUNT reads with no sleep, every SPIN_READS_PER_MS reads sleep for 1 ms.
enum { SPIN_READ_COUNT = 2000, SPIN_READS_PER_MS = 100 };

static THREAD_LOCAL uint64_t read_count;

int64_t virtual_clock_get_time(void) {
    return MONOTONIC_START_NS + shared_state_get()->elapsed_ns;
}

static bool is_wall_clock_time(const struct timespec *time) {
    return time->tv_sec >= WALL_CLOCK_START_SECONDS / 2;
}

bool virtual_clock_is_finite(const struct timespec *time) {
    if (!time || time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= NS_PER_SECOND)
        return false;
    int64_t seconds = time->tv_sec - (is_wall_clock_time(time) ? WALL_CLOCK_START_SECONDS : 0);
    return seconds < MAX_TIMEOUT_SECONDS + shared_state_get()->elapsed_ns / NS_PER_SECOND;
}

int64_t virtual_clock_add_duration(const struct timespec *duration) {
    return virtual_clock_get_time() + duration->tv_sec * NS_PER_SECOND + duration->tv_nsec;
}

int64_t virtual_clock_convert_deadline(const struct timespec *time) {
    return time->tv_sec * NS_PER_SECOND + time->tv_nsec -
           (is_wall_clock_time(time) ? WALL_CLOCK_OFFSET_NS : 0);
}

struct timespec virtual_clock_get_remaining(int64_t deadline) {
    int64_t remaining = deadline - virtual_clock_get_time();
    return convert_to_timespec(remaining > 0 ? remaining : 0);
}

// Of equal deadlines the newest thread's comes first, so that the main thread's comes last.
static Task *find_earlier_task(const Task *task) {
    SharedState *state = shared_state_get();
    for (int i = 0; i < state->task_count; i++) {
        Task *other = &state->tasks[i];
        int64_t deadline = other->deadline;
        if (deadline && (deadline < task->deadline ||
                         (deadline == task->deadline && other->ordinal > task->ordinal)))
            return other;
    }
    return NULL;
}

typedef struct {
    Task *task;
    bool is_frame_end;
    int64_t interval_ns;
    int64_t stall_start_ns; // the real time since which the deadline has been the earliest, or 0
} Wait;

static bool has_expired(Wait *wait) {
    Task *earlier_task = find_earlier_task(wait->task);
    if (earlier_task) {
        if (wait->interval_ns == MAX_POLL_INTERVAL_NS)
            tasks_remove_if_exited(earlier_task);
        wait->stall_start_ns = 0;
        return false;
    }
    if (!wait->stall_start_ns)
        wait->stall_start_ns = kernel_get_time(CLOCK_MONOTONIC);
    int64_t stalled_ns = kernel_get_time(CLOCK_MONOTONIC) - wait->stall_start_ns;
    Activity activity = tasks_get_activity(stalled_ns);
    if (activity == ACTIVITY_BUSY || find_earlier_task(wait->task))
        return false;
    // An ignored task may yet finish what a timeout guards, so that takes its real time.
    return activity == ACTIVITY_IDLE || wait->is_frame_end ||
           stalled_ns >= wait->task->deadline - virtual_clock_get_time();
}

static void advance_clock(int64_t deadline) {
    SharedState *state = shared_state_get();
    int64_t elapsed = state->elapsed_ns, target = deadline - MONOTONIC_START_NS;
    while (elapsed < target && !atomic_compare_exchange_weak(&state->elapsed_ns, &elapsed, target))
        continue;
}

static bool run_wait(int64_t deadline, bool is_frame_end, WaitAttempt *attempt, void *data) {
    int saved_errno = errno;
    Wait wait = {tasks_get_current(), is_frame_end, MIN_POLL_INTERVAL_NS, 0};
    if (deadline < virtual_clock_get_time())
        deadline = virtual_clock_get_time();
    wait.task->is_ignored = false;
    wait.task->wait_count++;
    bool has_completed = false, is_expired = false;
    while (!has_completed && !is_expired) {
        wait.task->deadline = deadline; // a signal handler's wait clears it
        is_expired = has_expired(&wait);
        struct timespec timeout = convert_to_timespec(is_expired ? 0 : wait.interval_ns);
        has_completed = attempt(data, &timeout);
        wait.interval_ns *= 2;
        if (wait.interval_ns > MAX_POLL_INTERVAL_NS)
            wait.interval_ns = MAX_POLL_INTERVAL_NS;
    }
    if (!has_completed)
        advance_clock(deadline);
    wait.task->deadline = 0;
    errno = saved_errno;
    return has_completed;
}

static bool attempt_sleep(void *data, const struct timespec *timeout) {
    (void)data;
    if (timeout->tv_nsec)
        kernel_sleep(timeout->tv_nsec);
    return false;
}

static void count_read(void) {
    if (++read_count >= SPIN_READ_COUNT && read_count % SPIN_READS_PER_MS == 0)
        run_wait(virtual_clock_get_time() + NS_PER_MS, false, attempt_sleep, NULL);
}

bool virtual_clock_wait(int64_t deadline, WaitAttempt *attempt, void *data) {
    if (deadline > virtual_clock_get_time())
        read_count = 0;
    else
        count_read(); // a loop that polls must let the clock advance too
    return run_wait(deadline, false, attempt, data);
}

int64_t virtual_clock_read(clockid_t clock_id) {
    count_read();
    switch (clock_id) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
        return virtual_clock_get_time() + WALL_CLOCK_OFFSET_NS;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
        return virtual_clock_get_time();
    default: // the CPU time of a process or thread
        return virtual_clock_get_time() - MONOTONIC_START_NS;
    }
}

void determinism_end_frame(void) {
    if (!shared_state_get())
        return;
    shared_state_get()->frame_thread_id = tasks_get_current()->thread_id;
    read_count = 0;
    run_wait(virtual_clock_get_time() + FRAME_DURATION_NS, true, attempt_sleep, NULL);
}

void determinism_wait_for_idle(void) {
    if (shared_state_get())
        run_wait(virtual_clock_get_time(), false, attempt_sleep, NULL);
}
