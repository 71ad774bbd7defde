#include "run/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/channel.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log_tail.h"
#include "base/paths.h"
#include "base/record_json.h"
#include "base/text.h"
#include "run/path_variables.h"

enum { START_SECONDS = 120, FINISH_MS = 10000 };

struct Worker {
    pid_t pid;  // of its supervisor (base/supervisor.h); 0 once reaped
    int pid_fd; // readable once that process has exited
    Channel *channel;
    LogTail log; // its standard output and error
    bool busy;
    double sent_ms, timeout_seconds;
    const Type *reply_type;
    cJSON *reply;
    CaseResult failure; // in place of a reply, after a crash or a timeout
    HandshakeReply handshake;
};

static char **make_environment(const WorkerConfig *config, const StringMap *variables) {
    char **env = g_get_environ();
    if (config->threads)
        env = g_environ_setenv(env, "LP_NUM_THREADS", config->threads, false);
    // The path is absolute, so it names the same directory whatever config->directory is.
    g_autofree char *cache_directory = cache_get_root();
    env = g_environ_setenv(env, "GLASSAY_CACHE", cache_directory, true);
    if (config->directory) {
        g_autofree char *directory = g_canonicalize_filename(config->directory, NULL);
        env = g_environ_setenv(env, "PWD", directory, true);
    }
    LIST_EACH (variable, variables)
        env = g_environ_setenv(env, variable->key, variable->value, true);
    return env;
}

// In a process group of its own, the worker misses Ctrl-C, and its children can be killed with it.
static int spawn_process(pid_t *pid, const char *program, const char *directory, char **env,
                         int socket, int log) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, CHANNEL_WORKER_FD);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (directory)
        posix_spawn_file_actions_addchdir_np(&files, directory);
    sigset_t none, termination;
    sigemptyset(&none);
    sigemptyset(&termination);
    sigaddset(&termination, SIGTERM);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigdefault(&attributes, &termination);
    posix_spawnattr_setsigmask(&attributes, &none);
    char *const arguments[] = {(char *)program, (char *)"worker", NULL};
    int result = posix_spawn(pid, program, &files, &attributes, arguments, env);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return result;
}

// Takes `message` over.
static void send_message(Worker *worker, cJSON *message, const Type *reply_type,
                         double timeout_seconds) {
    worker->busy = true;
    worker->sent_ms = clock_ms();
    worker->timeout_seconds = timeout_seconds;
    worker->reply_type = reply_type;
    channel_send(worker->channel, message); // a dead worker shows when its reply is awaited
    cJSON_Delete(message);
}

Worker *worker_start(const WorkerConfig *config, GError **error) {
    g_auto(StringMap) variables = {0};
    string_map_assign(&variables, config->env);
    if (!path_variables_resolve(&variables, error))
        return NULL;
    int sockets[2];
    LogTail log;
    int log_fd = log_tail_open(&log);
    if (log_fd < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        error_set(error, "a worker cannot be started: %s", g_strerror(errno));
        log_tail_close(&log);
        return NULL;
    }
    g_autoptr(Worker) worker = g_new(Worker, 1);
    *worker = (Worker){.pid_fd = -1, .channel = channel_new(sockets[0]), .log = log};
    g_autofree char *program =
        config->program ? g_canonicalize_filename(config->program, NULL) : paths_program();
    g_auto(GStrv) env = make_environment(config, &variables);
    int failure = spawn_process(&worker->pid, program, config->directory, env, sockets[1], log_fd);
    close(sockets[1]);
    close(log_fd);
    if (failure) {
        worker->pid = 0;
        error_set(error, "%s: %s", program, g_strerror(failure));
        return NULL;
    }
    worker->pid_fd = (int)syscall(SYS_pidfd_open, worker->pid, 0);
    g_auto(Handshake) handshake = {CHANNEL_PROTOCOL, getpid(), !config->without_gl,
                                   .driver = g_strdup(config->driver)};
    string_map_assign(&handshake.env, config->env);
    send_message(worker, record_encode(&Handshake_type, &handshake), &HandshakeReply_type,
                 START_SECONDS);
    return g_steal_pointer(&worker);
}

// Waits for a worker that is ending by itself: its log closes when it has.
static void await_exit(Worker *worker) {
    double deadline = clock_ms() + FINISH_MS;
    while (worker->log.fd >= 0 && clock_ms() < deadline) {
        siginfo_t ended = {0};
        if (poll(&(struct pollfd){worker->log.fd, POLLIN, 0}, 1, 50) == 0 &&
            waitid(P_PID, (id_t)worker->pid, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
            ended.si_pid)
            return; // a child of its own holds the log open
        log_tail_read(&worker->log);
    }
}

static int reap_process(Worker *worker) {
    int status = 0;
    // SIGKILL would not let the supervisor kill the descendants that left the process group.
    kill(worker->pid, SIGTERM);
    kill(worker->pid, SIGCONT);
    await_exit(worker);
    kill(-worker->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
    worker->pid = 0;
    return status;
}

void worker_request_shutdown(Worker *worker) {
    shutdown(channel_fd(worker->channel), SHUT_WR);
}

void worker_kill(Worker *worker) {
    if (worker->pid)
        reap_process(worker);
}

void worker_free(Worker *worker) {
    if (worker->pid && !worker->busy) {
        worker_request_shutdown(worker);
        await_exit(worker);
    }
    if (worker->pid && reap_process(worker) != 0 && !worker->busy)
        notice("a worker exited abnormally after its last case:\n%s", worker->log.text->str);
    log_tail_close(&worker->log);
    if (worker->pid_fd >= 0)
        close(worker->pid_fd);
    channel_free(worker->channel);
    cJSON_Delete(worker->reply);
    case_result_clear(&worker->failure);
    handshake_reply_clear(&worker->handshake);
    g_free(worker);
}

void worker_send(Worker *worker, const JobType *type, const void *request, double timeout_seconds) {
    cJSON *message = record_encode(type->request_type, request);
    cJSON_AddStringToObject(message, "job", type->name);
    cJSON_AddNumberToObject(message, "timeout", timeout_seconds);
    send_message(worker, message, type->reply_type, timeout_seconds);
}

static void record_crash(Worker *worker) {
    await_exit(worker);
    int status = worker->pid ? reap_process(worker) : 0;
    CaseResult *failure = &worker->failure;
    failure->status = STATUS_CRASH;
    if (WIFSIGNALED(status)) {
        string_format(&failure->signal, "SIG%s", sigabbrev_np(WTERMSIG(status)));
        string_format(&failure->message, "the worker was killed by %s (%s)", failure->signal,
                      strsignal(WTERMSIG(status)));
    } else {
        string_format(&failure->message, "the worker exited with status %d", WEXITSTATUS(status));
    }
}

static void record_timeout(Worker *worker) {
    reap_process(worker);
    worker->failure.status = STATUS_TIMEOUT;
    string_format(&worker->failure.message, "no result within %g s; --timeout sets the limit",
                  worker->timeout_seconds);
}

static double get_remaining_ms(const Worker *worker) {
    return worker->sent_ms + worker->timeout_seconds * 1000 - clock_ms();
}

// True once the worker has a reply.
static bool handle_events(Worker *worker, const struct pollfd *socket, const struct pollfd *log,
                          const struct pollfd *process) {
    if (log->revents)
        log_tail_read(&worker->log);
    if (socket->revents && channel_fill(worker->channel))
        worker->reply = channel_take(worker->channel);
    else if (socket->revents || process->revents)
        record_crash(worker);
    else if (get_remaining_ms(worker) <= 0)
        record_timeout(worker);
    return worker->reply || worker->failure.status;
}

int worker_wait(Worker *const *workers, int count, int interrupt_fd) {
    g_autofree struct pollfd *polled = g_new(struct pollfd, 3 * count + 1);
    struct pollfd *logs = polled + count, *processes = logs + count, *interrupt = processes + count;
    for (;;) {
        double wait_ms = 60000;
        for (int i = 0; i < count; i++) {
            bool busy = workers[i] && workers[i]->busy;
            polled[i] = (struct pollfd){busy ? channel_fd(workers[i]->channel) : -1, POLLIN, 0};
            logs[i] = (struct pollfd){busy ? workers[i]->log.fd : -1, POLLIN, 0};
            processes[i] = (struct pollfd){busy ? workers[i]->pid_fd : -1, POLLIN, 0};
            wait_ms = busy ? fmin(wait_ms, get_remaining_ms(workers[i])) : wait_ms;
        }
        *interrupt = (struct pollfd){interrupt_fd, POLLIN, 0};
        if (poll(polled, (nfds_t)count * 3 + 1, (int)ceil(fmax(wait_ms, 0))) < 0)
            continue;
        if (interrupt->revents)
            return -1;
        for (int i = 0; i < count; i++)
            if (polled[i].fd >= 0 && handle_events(workers[i], &polled[i], &logs[i], &processes[i]))
                return i;
    }
}

static bool decode_reply(Worker *worker, void *reply, GError **error) {
    g_autoptr(cJSON) message = g_steal_pointer(&worker->reply);
    const char *fatal = cJSON_GetStringValue(json_get(message, "fatal"));
    CaseResult *result = reply;
    worker->busy = false;
    if (fatal)
        return FAIL(error, "%s", fatal);
    if (!message) {
        *result = worker->failure;
        worker->failure = (CaseResult){0};
    } else if (!record_decode(worker->reply_type, reply, message, "a worker's reply",
                              UNKNOWN_KEYS_REJECTED, error)) {
        return false;
    }
    result->ms = wrap_number(round((clock_ms() - worker->sent_ms) * 10) / 10);
    log_tail_read(&worker->log);
    if (worker->log.text->len > 0)
        string_assign(&result->log, worker->log.text->str);
    g_string_truncate(worker->log.text, 0);
    return true;
}

bool worker_take_reply(Worker *worker, void *reply, GError **error) {
    return decode_reply(worker, reply, error) &&
           (((CaseResult *)reply)->status || FAIL(error, "a worker's reply has no status"));
}

bool worker_take_handshake(Worker *worker, GError **error) {
    const CaseResult *result = &worker->handshake.result;
    return decode_reply(worker, &worker->handshake, error) &&
           (!result->status || FAIL(error, "the driver does not start: %s\n%s",
                                    case_result_get_message(result), text_or_empty(result->log)));
}

bool worker_is_alive(const Worker *worker) {
    return worker->pid != 0;
}

const DriverInfo *worker_get_driver(const Worker *worker) {
    return worker->handshake.driver;
}

static bool await_reply(Worker *worker, GError **error) {
    int interrupt_fd = interrupt_watch();
    int ready = worker_wait(&worker, 1, interrupt_fd);
    close(interrupt_fd);
    return ready == 0 || FAIL(error, "interrupted");
}

bool worker_await_handshake(Worker *worker, GError **error) {
    return await_reply(worker, error) && worker_take_handshake(worker, error);
}

Worker *worker_open(const WorkerConfig *config, GError **error) {
    g_autoptr(Worker) worker = worker_start(config, error);
    return worker && worker_await_handshake(worker, error) ? g_steal_pointer(&worker) : NULL;
}

bool worker_call(Worker *worker, const JobType *type, const void *request, void *reply,
                 double timeout_seconds, GError **error) {
    worker_send(worker, type, request, timeout_seconds);
    return await_reply(worker, error) && worker_take_reply(worker, reply, error);
}
