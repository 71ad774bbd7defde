#include "workload/application/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log_tail.h"
#include "base/supervisor.h"
#include "preload/protocol.h"

enum { EXEC_ERROR_FD = 3, EXIT_CANNOT_EXECUTE = 127 };

struct Process {
    pid_t supervisor; // 0 once reaped
    int pid_fd;
    int status;
    LogTail output;
};

static void reset_inherited_state(void) {
    setsid(); // so that kill(0, ...) and /dev/tty reach nothing else
    sigset_t no_signals;
    sigemptyset(&no_signals);
    sigprocmask(SIG_SETMASK, &no_signals, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    umask(022);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // a core file would land in the suite
    // A container may forbid it. A program that then depends on its addresses is reported as flaky.
    personality(ADDR_NO_RANDOMIZE);
}

static bool redirect_descriptors(const char *user_directory, int output_fd, int error_fd) {
    return dup3(error_fd, EXEC_ERROR_FD, O_CLOEXEC) >= 0 && dup2(output_fd, STDOUT_FILENO) >= 0 &&
           dup2(output_fd, STDERR_FILENO) >= 0 && (closefrom(EXEC_ERROR_FD + 1), true) &&
           dup2(open(user_directory, O_PATH | O_CLOEXEC), PRELOAD_USER_DIRECTORY_FD) >= 0;
}

G_NORETURN static void run_child(const Invocation *invocation, char *const *environment,
                                 const char *user_directory, int output_fd, int error_fd) {
    g_autofree char **arguments = g_new0(char *, invocation->arguments.count + 1);
    for (guint i = 0; i < invocation->arguments.count; i++)
        arguments[i] = invocation->arguments.items[i];
    if (redirect_descriptors(user_directory, output_fd, error_fd) &&
        chdir(invocation->directory) == 0) {
        supervisor_fork(EXEC_ERROR_FD, NULL);
        reset_inherited_state();
        execvpe(invocation->program, arguments, environment); // also runs a script without #!
    }
    int error_number = errno;
    _exit(write(EXEC_ERROR_FD, &error_number, sizeof error_number) < 0 ? EXIT_FAILED
                                                                       : EXIT_CANNOT_EXECUTE);
}

// The pipe closes without data when execve() succeeds.
static bool wait_for_exec(int error_fd, const char *program, GError **error) {
    int error_number = 0;
    if (TEMP_FAILURE_RETRY(read(error_fd, &error_number, sizeof error_number)) <= 0)
        return true;
    return FAIL(error, "%s cannot be executed: %s", program,
                error_number == ENOENT ? "its interpreter is missing, or its #! line ends in CRLF"
                                       : g_strerror(error_number));
}

Process *process_start(const Invocation *invocation, char *const *environment,
                       const char *user_directory, GError **error) {
    Process *process = g_new(Process, 1);
    *process = (Process){.pid_fd = -1};
    int output_fd = log_tail_open(&process->output), exec_error[2] = {-1, -1};
    pid_t pid = output_fd >= 0 && pipe2(exec_error, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0)
        run_child(invocation, environment, user_directory, output_fd, exec_error[1]);
    if (pid < 0)
        error_set(error, "%s cannot be started: %s", invocation->program, g_strerror(errno));
    close(output_fd);
    close(exec_error[1]);
    process->supervisor = MAX(pid, 0);
    bool is_running = pid > 0 && wait_for_exec(exec_error[0], invocation->program, error);
    close(exec_error[0]);
    if (is_running)
        process->pid_fd = (int)syscall(SYS_pidfd_open, pid, 0);
    else
        g_clear_pointer(&process, process_free);
    return process;
}

static void reap_supervisor(Process *process) {
    TEMP_FAILURE_RETRY(waitpid(process->supervisor, &process->status, 0));
    process->supervisor = 0;
}

void process_free(Process *process) {
    if (process->supervisor) {
        kill(process->supervisor, SIGTERM);
        kill(process->supervisor, SIGCONT);
        reap_supervisor(process);
    }
    if (process->pid_fd >= 0)
        close(process->pid_fd);
    log_tail_close(&process->output);
    g_free(process);
}

int process_wait(Process *process, const int *fds, guint fd_count, double deadline_ms) {
    g_autofree struct pollfd *polled = g_new(struct pollfd, fd_count + 2);
    struct pollfd *output = &polled[fd_count], *supervisor = output + 1;
    for (guint i = 0; i < fd_count; i++)
        polled[i] = (struct pollfd){fds[i], POLLIN, 0};
    while (process->supervisor) {
        double remaining_ms = deadline_ms ? deadline_ms - clock_ms() : INFINITY;
        if (remaining_ms <= 0)
            return PROCESS_TIMED_OUT;
        *output = (struct pollfd){process->output.fd, POLLIN, 0};
        *supervisor = (struct pollfd){process->pid_fd, POLLIN, 0};
        if (poll(polled, fd_count + 2, (int)ceil(fmin(remaining_ms, INT_MAX))) <= 0)
            continue;
        if (output->revents)
            log_tail_read(&process->output);
        for (guint i = 0; i < fd_count; i++)
            if (polled[i].revents)
                return (int)i;
        if (supervisor->revents)
            reap_supervisor(process);
    }
    return PROCESS_EXITED;
}

int process_get_status(const Process *process) {
    return process->status;
}

const char *process_read_output(Process *process) {
    log_tail_read(&process->output);
    return process->output.text->str;
}
