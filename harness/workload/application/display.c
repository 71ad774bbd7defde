#include "workload/application/display.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

#define READY_FD 3

enum { COOKIE_SIZE = 16 };

// One Xauthority entry: the family FamilyWild, then the address, the display number, the scheme
// and the cookie, each after its big-endian length. Empty fields match every display.
static bool write_authority(const char *path, GError **error) {
    static const char header[] = "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10";
    char entry[sizeof header - 1 + COOKIE_SIZE];
    memcpy(entry, header, sizeof header - 1);
    if (getentropy(entry + sizeof header - 1, COOKIE_SIZE) != 0)
        return FAIL_ERRNO(error, "getentropy");
    return file_write(path, entry, sizeof entry, error);
}

static void prepare_server(void *unused) {
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGUSR1, SIG_DFL); // Xvfb signals its parent if it inherits SIG_IGN
}

// The server listens only on an abstract socket, and -displayfd omits the lock file, so SIGKILL
// leaves no file. It gets none of the driver's variables: applications render in their own process.
static bool spawn_server(PrivateDisplay *display, const char *program, const char *directory,
                         int ready_fd, int log_fd, GError **error) {
    // clang-format off
    const char *arguments[] = {
        program, display->name, "-displayfd", G_STRINGIFY(READY_FD), "-auth", DISPLAY_AUTHORITY_FILE,
        "-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-s", "0", "-dpi", "96",
        "-screen", "0", "1920x1080x24", NULL};
    // clang-format on
    g_autofree char *home = g_strconcat("HOME=", directory, NULL);
    g_autofree char *runtime_directory = g_strconcat("XDG_RUNTIME_DIR=", directory, NULL);
    const char *environment[] = {home, runtime_directory, "LP_NUM_THREADS=0",
                                 "MESA_SHADER_CACHE_DISABLE=true", NULL};
    return g_spawn_async_with_pipes_and_fds(
        directory, arguments, environment, G_SPAWN_DO_NOT_REAP_CHILD, prepare_server, NULL, -1,
        log_fd, log_fd, &ready_fd, &(int){READY_FD}, 1, &display->pid, NULL, NULL, NULL, error);
}

// The server writes its number and a newline, and exits if the second write fails.
static bool wait_until_ready(int ready_fd) {
    char character = 0;
    while (character != '\n' && TEMP_FAILURE_RETRY(read(ready_fd, &character, 1)) == 1)
        continue;
    return character == '\n';
}

static bool run_server(PrivateDisplay *display, const char *program, const char *directory,
                       GError **error) {
    g_autofree char *log_path = g_build_filename(directory, "xvfb.log", NULL);
    int ready[2], log_fd = open(log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (log_fd < 0)
        return FAIL_ERRNO(error, log_path);
    if (pipe2(ready, O_CLOEXEC) != 0) {
        close(log_fd);
        return FAIL_ERRNO(error, "pipe");
    }
    bool is_spawned = spawn_server(display, program, directory, ready[1], log_fd, error);
    close(ready[1]);
    close(log_fd);
    bool is_ready = is_spawned && wait_until_ready(ready[0]);
    close(ready[0]);
    if (is_ready || !is_spawned)
        return is_ready;
    g_autofree char *log = file_read_text(log_path, FILE_LIMIT_TEXT, NULL);
    return FAIL(error, "%s did not start: %s", program, log ? g_strstrip(log) : "");
}

bool display_start(PrivateDisplay *display, const char *directory, GError **error) {
    g_autofree char *program = g_find_program_in_path("Xvfb");
    if (!program)
        return FAIL(error, "applications and traces need Xvfb, which is not in PATH (on Debian or "
                           "Ubuntu, install xvfb)");
    // No desktop has such a number, and it is no TCP port that a client could fall back to.
    g_snprintf(display->name, sizeof display->name, ":%d",
               g_random_int_range(100000000, 1000000000));
    g_autofree char *authority = g_build_filename(directory, DISPLAY_AUTHORITY_FILE, NULL);
    return write_authority(authority, error) && run_server(display, program, directory, error);
}

void display_stop(PrivateDisplay *display) {
    if (!display->pid)
        return;
    kill(display->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(display->pid, NULL, 0));
    display->pid = 0;
}
