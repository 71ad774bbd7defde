// The launch's threads, and whether any of them can still make progress.
#pragma once

#include "preload/determinism/shared_state.h"

// Registers the calling thread on first use.
Task *tasks_get_current(void);

// NULL if the calling thread is not registered, as the driver's threads are not.
Task *tasks_find_current(void);

// Returns the entry of `thread_id`, in its initial state.
Task *tasks_register(int thread_id);

// Frees the entry if its thread has exited.
void tasks_remove_if_exited(Task *task);

// Whether the thread is running or runnable.
bool tasks_is_running(int thread_id);

typedef enum {
    ACTIVITY_IDLE,    // at one instant every other task and child process was blocked
    ACTIVITY_IGNORED, // the same, but for tasks that never block
    ACTIVITY_BUSY,
} Activity;

// `stalled_ns` is for how long, in real time, the result has been ACTIVITY_BUSY.
Activity tasks_get_activity(int64_t stalled_ns);
