#include "base/supervisor.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/temporary.h"

// Returns the wait status of `child`. Orphans that exit before it are reaped too.
static int wait_for_child(pid_t child) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    for (;;) {
        if (sigwaitinfo(&signals, NULL) == SIGTERM)
            kill(child, SIGKILL);
        int status = 0;
        for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
            if (pid == child)
                return status;
    }
}

// Kills and reaps the direct children, and returns their count.
static guint kill_children(void) {
    g_autoptr(GPtrArray) names = file_list("/proc", NULL);
    g_autoptr(GArray) killed = g_array_new(false, false, sizeof(pid_t));
    for (guint i = 0; names && i < names->len; i++) {
        pid_t pid = (pid_t)strtol(names->pdata[i], NULL, 10);
        // waitpid() returns 0 only for a running child, whose ID cannot be reused before the kill.
        pid_t reaped = pid > 0 ? waitpid(pid, NULL, WNOHANG) : -1;
        if (reaped > 0 || (reaped == 0 && kill(pid, SIGKILL) == 0))
            g_array_append_val(killed, pid);
    }
    for (guint i = 0; i < killed->len; i++)
        waitpid(g_array_index(killed, pid_t, i), NULL, 0);
    return killed->len;
}

G_NORETURN static void exit_with_status(int status) {
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0); // a second core dump would overwrite the child's
        sigset_t others;
        sigfillset(&others);
        sigdelset(&others, WTERMSIG(status));
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_SETMASK, &others, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED);
}

void supervisor_fork(int child_fd, const char *directory) {
    sigset_t all_signals, original_mask;
    sigfillset(&all_signals);
    sigprocmask(SIG_SETMASK, &all_signals, &original_mask);
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t supervisor = getpid(), child = fork();
    if (child < 0) {
        notice("cannot fork the worker process: %s", g_strerror(errno));
        _exit(EXIT_BAD_INPUT);
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != supervisor)
            _exit(EXIT_FAILED);
        sigprocmask(SIG_SETMASK, &original_mask, NULL);
        return;
    }
    close(child_fd);
    int status = wait_for_child(child);
    // Each iteration reparents the next generation of descendants to this process.
    while (waitpid(-1, NULL, WNOHANG) >= 0 && (kill_children() || waitpid(-1, NULL, WNOHANG) > 0))
        continue;
    if (directory)
        temporary_remove_tree(directory);
    exit_with_status(status);
}
