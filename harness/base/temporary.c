#include "base/temporary.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static char *directory;

static void make_directories_writable(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || chmod(path, 0700) != 0)
        return;
    g_autoptr(GPtrArray) names = file_list(path, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);
        make_directories_writable(child);
    }
}

void temporary_remove_tree(const char *path) {
    make_directories_writable(path);
    file_remove_tree(path, NULL);
}

static void remove_directory(void) {
    temporary_remove_tree(directory);
}

static void start_session(void *unused) {
    (void)unused;
    setsid();
}

// A signal skips atexit() handlers, so a process in another session waits for the end of a pipe
// that stays open for the lifetime of this one.
static void start_cleanup_process(void) {
    const char *arguments[] = {"/bin/sh", "-c", "read -r line; command -p rm -rf -- \"$0\"",
                               directory, NULL};
    int pipe_fd = -1;
    g_spawn_async_with_pipes("/", (char **)arguments, NULL,
                             G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, start_session,
                             NULL, NULL, &pipe_fd, NULL, NULL, NULL);
}

const char *temporary_reserve_directory(void) {
    if (!directory) {
        g_autofree char *unique = g_uuid_string_random();
        g_autofree char *path = g_strdup_printf("%s/glassay-%.13s", g_get_tmp_dir(), unique);
        directory = g_canonicalize_filename(path, NULL);
    }
    return directory;
}

const char *temporary_get_directory(GError **error) {
    static GMutex mutex;
    static bool is_created;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    if (is_created)
        return directory;
    if (mkdir(temporary_reserve_directory(), 0700) != 0) {
        error_set(error, "%s: %s", directory, g_strerror(errno));
        return NULL;
    }
    is_created = true;
    atexit(remove_directory);
    start_cleanup_process();
    return directory;
}
