#include "preload/determinism/process_ids.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/shared_state.h"

// The kernel's limit is 4194304.
#define FIXED_ID_PREFIX "731"
enum { FIRST_FIXED_ID = 7310000, FIXED_ID_LENGTH = 7 };

// A script hands $$ to arbitrary tools, and compares it with their output.
static bool is_shell(void) {
    static const char *const SHELLS[] = {"sh", "dash", "bash", "zsh", "ksh", "mksh", "busybox"};
    char path[256] = "";
    KERNEL_CALL(readlinkat, 0, "/proc/self/exe", path, sizeof path - 1);
    for (size_t i = 0; i < sizeof SHELLS / sizeof *SHELLS; i++)
        if (strcmp(basename(path), SHELLS[i]) == 0)
            return true;
    return false;
}

int process_ids_get_fixed(int id) {
    static _Atomic enum { PROGRAM_UNKNOWN, PROGRAM_SHELL, PROGRAM_OTHER } program;
    if (program == PROGRAM_UNKNOWN)
        program = is_shell() ? PROGRAM_SHELL : PROGRAM_OTHER;
    _Atomic int *real_ids = shared_state_get()->real_process_ids;
    bool is_own = id == kernel_get_process_id();
    for (int i = 0; program != PROGRAM_SHELL && id > 0 && i < MAX_PROCESSES; i++) {
        if (is_own)
            atomic_compare_exchange_strong(&real_ids[i], &(int){0}, id);
        if (real_ids[i] == id)
            return FIRST_FIXED_ID + i;
        if (!real_ids[i])
            break;
    }
    return id;
}

int process_ids_get_real(int id) {
    long index = labs(id) - FIRST_FIXED_ID;
    if (index < 0 || index >= MAX_PROCESSES || !shared_state_get())
        return id;
    int real_id = shared_state_get()->real_process_ids[index];
    return !real_id ? id : id < 0 ? -real_id : real_id;
}

// A function with no hook, such as mkstemp() or bind(), may have created a file with the fixed id.
static bool has_literal_component(const char *path, const char *match) {
    char prefix[PROCESS_IDS_PATH_SIZE];
    snprintf(prefix, sizeof prefix, "%.*s", (int)(strchrnul(match, '/') - path), path);
    int saved_errno = errno;
    bool exists = KERNEL_CALL(faccessat, AT_FDCWD, prefix, F_OK) == 0;
    errno = saved_errno;
    return exists;
}

const char *process_ids_translate_path(const char *path, char *buffer) {
    const size_t size = PROCESS_IDS_PATH_SIZE;
    size_t length = 0;
    const char *remainder = path;
    for (const char *match = path; match && (match = strstr(match, FIXED_ID_PREFIX));) {
        size_t digit_count = strspn(match, "0123456789");
        bool is_whole = digit_count == FIXED_ID_LENGTH && (match == path || !isdigit(match[-1]));
        int id = is_whole ? strtol(match, NULL, 10) : 0;
        if (process_ids_get_real(id) != id && length < size &&
            !has_literal_component(path, match)) {
            length += snprintf(buffer + length, size - length, "%.*s%d", (int)(match - remainder),
                               remainder, process_ids_get_real(id));
            remainder = match + digit_count;
        }
        match += digit_count;
    }
    if (length == 0 || length + strlen(remainder) >= size)
        return path;
    strcpy(buffer + length, remainder);
    return buffer;
}

// gettid() is among them because it equals getpid() on the main thread.
#define DEFINE_GETTER_HOOK(name)                                                                   \
    PRELOAD_EXPORT pid_t name(void) {                                                              \
        pid_t id = REAL(name)();                                                                   \
        return IS_APPLICATION_CALL() ? process_ids_get_fixed(id) : id;                             \
    }

DEFINE_GETTER_HOOK(getpid)
DEFINE_GETTER_HOOK(getppid)
DEFINE_GETTER_HOOK(gettid)

#define DEFINE_HOOK(name, parameters, arguments)                                                   \
    PRELOAD_EXPORT int name parameters {                                                           \
        id = process_ids_get_real(id);                                                             \
        return REAL(name) arguments;                                                               \
    }

// clang-format off
DEFINE_HOOK(kill, (pid_t id, int number), (id, number))
DEFINE_HOOK(killpg, (pid_t id, int number), (id, number))
DEFINE_HOOK(tgkill, (pid_t id, pid_t thread, int number), (id, process_ids_get_real(thread), number))
DEFINE_HOOK(sigqueue, (pid_t id, int number, union sigval value), (id, number, value))
DEFINE_HOOK(waitpid, (pid_t id, int *status, int flags), (id, status, flags))
DEFINE_HOOK(wait4, (pid_t id, int *status, int flags, struct rusage *usage), (id, status, flags, usage))
DEFINE_HOOK(waitid, (idtype_t type, id_t id, siginfo_t *details, int flags), (type, id, details, flags))
DEFINE_HOOK(getpgid, (pid_t id), (id))
DEFINE_HOOK(getsid, (pid_t id), (id))
DEFINE_HOOK(setpgid, (pid_t id, pid_t group), (id, process_ids_get_real(group)))
DEFINE_HOOK(tcsetpgrp, (int descriptor, pid_t id), (descriptor, id))
DEFINE_HOOK(getpriority, (__priority_which_t type, id_t id), (type, id))
DEFINE_HOOK(setpriority, (__priority_which_t type, id_t id, int priority), (type, id, priority))
DEFINE_HOOK(sched_getaffinity, (pid_t id, size_t size, cpu_set_t *set), (id, size, set))
DEFINE_HOOK(sched_setaffinity, (pid_t id, size_t size, const cpu_set_t *set), (id, size, set))
DEFINE_HOOK(sched_getscheduler, (pid_t id), (id))
DEFINE_HOOK(sched_setscheduler, (pid_t id, int policy, const struct sched_param *value), (id, policy, value))
DEFINE_HOOK(sched_getparam, (pid_t id, struct sched_param *value), (id, value))
DEFINE_HOOK(sched_setparam, (pid_t id, const struct sched_param *value), (id, value))
DEFINE_HOOK(clock_getcpuclockid, (pid_t id, clockid_t *clock_id), (id, clock_id))
// clang-format on
