#include "preload/determinism/thread_hooks.h"

#include <threads.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/determinism.h"
#include "preload/determinism/entropy.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/tasks.h"

// On the creator's stack, until `has_started`.
typedef struct {
    void *(*posix_function)(void *);
    thrd_start_t c11_function;
    void *argument;
    bool is_application_thread;
    uint64_t entropy_state;
    _Atomic int has_started;
} ThreadStart;

static void *run_thread(void *data) {
    ThreadStart *start = data;
    void *(*posix_function)(void *) = start->posix_function;
    thrd_start_t c11_function = start->c11_function;
    void *argument = start->argument;
    if (start->is_application_thread) {
        tasks_get_current();
        entropy_set_state(start->entropy_state);
    } else {
        caller_mark_driver_thread();
    }
    start->has_started = true;
    kernel_wake_futex(&start->has_started);
    return posix_function ? posix_function(argument) : (void *)(intptr_t)c11_function(argument);
}

static int start_thread(pthread_t *thread, const pthread_attr_t *attributes, ThreadStart *start) {
    if (start->is_application_thread)
        start->entropy_state = entropy_generate();
    int error = REAL(pthread_create)(thread, attributes, run_thread, start);
    if (error)
        return error;
    determinism_enter_driver();
    while (!start->has_started)
        kernel_wait_on_futex(&start->has_started, false, NULL);
    determinism_leave_driver();
    if (start->is_application_thread)
        determinism_wait_for_idle();
    return 0;
}

int threads_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
    return start_thread(thread, attributes,
                        &(ThreadStart){.posix_function = function,
                                       .argument = argument,
                                       .is_application_thread = true});
}

PRELOAD_EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                  void *(*function)(void *), void *argument) {
    if (IS_APPLICATION_CALL())
        return threads_create(thread, attributes, function, argument);
    return start_thread(thread, attributes,
                        &(ThreadStart){.posix_function = function, .argument = argument});
}

// In glibc a thrd_t is a pthread_t.
PRELOAD_EXPORT int thrd_create(thrd_t *thread, thrd_start_t function, void *argument) {
    ThreadStart start = {.c11_function = function,
                         .argument = argument,
                         .is_application_thread = IS_APPLICATION_CALL()};
    return start_thread(thread, NULL, &start) == 0 ? thrd_success : thrd_error;
}
