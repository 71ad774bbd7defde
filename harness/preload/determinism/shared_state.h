// What all processes of one launch share, so that a wrapper script, the application and its
// children run on one clock. It is all zeros at first, and lock-free.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_TASKS = 1024, MAX_PROCESSES = 1024, PROGRAM_BUCKET_COUNT = 1024 };

// A thread that the virtual clock waits for: one of the application's, or the X server's.
typedef struct {
    _Atomic int thread_id; // the kernel's; 0 in a free entry
    _Atomic int ordinal;   // of its registration, which orders equal deadlines
    _Atomic bool is_main_thread;
    _Atomic bool is_ignored;  // it ran for too long without blocking
    _Atomic int driver_depth; // above 0, it counts as running even while it is blocked
    _Atomic int64_t deadline; // of its timed wait, as virtual monotonic time; 0 outside of one
    _Atomic unsigned wait_count;
    _Atomic(const void *) condition; // the condition variable of its timed wait
    _Atomic int is_signaled;         // a futex
} Task;

typedef struct {
    _Atomic int64_t elapsed_ns;
    _Atomic int frame_thread_id;  // that ended the latest frame
    _Atomic int server_thread_id; // the X server's main thread
    _Atomic int registration_count;
    _Atomic int task_count; // tasks[] is unused from this index on
    Task tasks[MAX_TASKS];
    _Atomic int real_process_ids[MAX_PROCESSES];         // indexed by the fixed process id's offset
    _Atomic unsigned start_counts[PROGRAM_BUCKET_COUNT]; // indexed by a hash of the program's name
} SharedState;

// NULL if no worker launched the process.
SharedState *shared_state_get(void);
