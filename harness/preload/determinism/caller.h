// Tells the application's calls to a hook from the driver's, which get the real function.
#pragma once

#include <stdbool.h>

// Thread-local storage that needs no allocation, so that signal handlers may use it.
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

typedef enum {
    CALLER_APPLICATION,
    CALLER_DRIVER, // also this library, and every caller if no worker launched the process
    CALLER_XCB,    // as the driver, but its waits end through the X server, which is a Task
} Caller;

Caller caller_classify(void *return_address);

// Only for the body of a hook.
#define GET_CALLER() caller_classify(__builtin_return_address(0))
#define IS_APPLICATION_CALL() (GET_CALLER() == CALLER_APPLICATION)

// Makes every later call on this thread the driver's.
void caller_mark_driver_thread(void);

// In a hook of a function that blocks: returns the real function's result. The virtual clock stands
// still while the driver blocks a thread.
#define FORWARD_WAIT(real_call)                                                                    \
    do {                                                                                           \
        int is_driver_call = GET_CALLER() == CALLER_DRIVER;                                        \
        caller_add_driver_depth(is_driver_call);                                                   \
        long real_result = real_call;                                                              \
        caller_add_driver_depth(-is_driver_call);                                                  \
        return real_result;                                                                        \
    } while (0)

#define FORWARD_UNLESS_TIMED_WAIT(is_timed, real_call)                                             \
    do {                                                                                           \
        if (!IS_APPLICATION_CALL() || !(is_timed))                                                 \
            FORWARD_WAIT(real_call);                                                               \
    } while (0)

void caller_add_driver_depth(int increment);
