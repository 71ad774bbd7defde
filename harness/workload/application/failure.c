#include "workload/application/failure.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "workload/application/trace.h"

void launch_failure_clear(LaunchFailure *failure) {
    g_free(failure->message);
    g_free(failure->signal);
    *failure = (LaunchFailure){0};
}

void launch_failure_set_input_error(LaunchFailure *failure, const GError *error) {
    launch_failure_clear(failure);
    *failure = (LaunchFailure){WORKLOAD_ERROR_INPUT, .message = g_strdup(error->message)};
}

// A shell reports the signal that killed its command as 128 plus its number. Other signals than
// those of a crash are more likely a program's own exit status.
static int find_fatal_signal(int wait_status) {
    if (WIFSIGNALED(wait_status))
        return WTERMSIG(wait_status);
    int number = WEXITSTATUS(wait_status) - 128;
    bool is_crash = number == SIGSEGV || number == SIGABRT || number == SIGBUS ||
                    number == SIGFPE || number == SIGILL;
    return is_crash ? number : 0;
}

static char *format_progress(const LaunchStatus *status, FrameEnd frame_end, int frame) {
    if (!status->has_context)
        return g_strdup("before it made a GL context current");
    if (status->frame_count == 0 && frame_end <= FRAME_END_SWAP)
        return g_strdup("before its first swap; if it renders offscreen, set \"frame_end\"");
    if (frame == FRAME_AFTER_LAST || frame == status->frame_count)
        return g_strdup_printf("in frame %d", status->frame_count);
    if (frame < status->frame_count)
        return g_strdup_printf("after frame %d, before its image was read", frame);
    return g_strdup_printf("after %d frame%s, before frame %d", status->frame_count,
                           status->frame_count == 1 ? "" : "s", frame);
}

static void explain_exit(LaunchFailure *failure, int wait_status, const char *program,
                         const char *progress) {
    int number = find_fatal_signal(wait_status);
    if (!number) {
        failure->message = g_strdup_printf("%s exited with status %d %s", program,
                                           WEXITSTATUS(wait_status), progress);
        return;
    }
    const char *name = sigabbrev_np(number);
    failure->kind = WORKLOAD_ERROR_CRASHED;
    failure->signal = name ? g_strconcat("SIG", name, NULL) : g_strdup_printf("signal %d", number);
    failure->message = g_strdup_printf("%s was killed by %s (%s) %s", program, failure->signal,
                                       strsignal(number), progress);
}

// Returns false if the trace is not the cause.
static bool explain_trace(LaunchFailure *failure, Launch *launch, const char *trace, int frame) {
    LaunchStatus status = launch_get_status(launch);
    g_autoptr(GError) error = NULL;
    if (trace_check_replay(trace, launch_read_output(launch), status.has_context, &error) &&
        status.wait_status == 0 && status.frame_count > 0)
        error_set(&error, "frame is %d, but the last frame of %s is %d", frame, trace,
                  status.frame_count - 1);
    else if (error && status.frame_count > 0)
        string_format(&error->message,
                      "%s; set \"frame\" to at most %d to use the part before that", error->message,
                      status.frame_count - 1);
    if (error)
        launch_failure_set_input_error(failure, error);
    return error != NULL;
}

void launch_failure_explain(LaunchFailure *failure, Launch *launch, const Invocation *invocation,
                            FrameEnd frame_end, int frame) {
    launch_failure_clear(failure);
    LaunchStatus status = launch_get_status(launch);
    const char *program = invocation->arguments.items[0];
    g_autofree char *progress = format_progress(&status, frame_end, frame);
    if (status.state == LAUNCH_REFUSED) {
        failure->message = g_strdup_printf("%s: %s", program, status.refusal);
    } else if (status.state == LAUNCH_TIMED_OUT) {
        failure->kind = WORKLOAD_ERROR_TIMED_OUT;
        failure->message =
            g_strdup_printf("%s reached the limit of --timeout %s", program, progress);
    } else if (!invocation->trace || !explain_trace(failure, launch, invocation->trace, frame)) {
        explain_exit(failure, status.wait_status, program, progress);
    }
}
