#include "base/interrupt.h"

#include <signal.h>
#include <stddef.h>
#include <sys/signalfd.h>
#include <unistd.h>

static sigset_t interrupts(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

// A mask is one thread's own, and GLib keeps the threads of a finished pool.
static void pass_to_main_thread(int number) {
    tgkill(getpid(), getpid(), number);
}

void interrupt_defer(void) {
    sigset_t signals = interrupts();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    const struct sigaction action = {.sa_handler = pass_to_main_thread, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupt_is_pending(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM);
}

int interrupt_watch(void) {
    sigset_t signals = interrupts();
    return signalfd(-1, &signals, SFD_CLOEXEC);
}
