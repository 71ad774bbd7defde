// The functions that take a path, which may hold a fixed process id or name a random device.
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/process_ids.h"
#include "preload/determinism/random_devices.h"
#include "preload/symbols.h"

// Declares `real_path` for `path`.
#define TRANSLATE(path)                                                                            \
    char path##_buffer[PROCESS_IDS_PATH_SIZE];                                                     \
    const char *real_##path = process_ids_translate_path(path, path##_buffer)

static int open_path(int directory, const char *path, int flags, mode_t mode) {
    TRANSLATE(path);
    int descriptor = REAL(openat)(directory, real_path, flags, mode);
    if (descriptor >= 0 && random_devices_has_path(path))
        random_devices_add_descriptor(descriptor);
    return descriptor;
}

#define DEFINE_OPEN_HOOK(name, parameters, directory)                                              \
    PRELOAD_EXPORT int name parameters {                                                           \
        va_list list;                                                                              \
        va_start(list, flags);                                                                     \
        bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;                     \
        mode_t mode = has_mode ? va_arg(list, mode_t) : 0;                                         \
        va_end(list);                                                                              \
        return open_path(directory, path, flags, mode);                                            \
    }

// What _FORTIFY_SOURCE calls when there is no mode.
#define DEFINE_FORTIFIED_OPEN_HOOK(name, parameters, directory)                                    \
    int name##_fortified parameters __asm__("__" #name "_2");                                      \
    PRELOAD_EXPORT int name##_fortified parameters {                                               \
        return open_path(directory, path, flags, 0);                                               \
    }

#define DEFINE_STREAM_HOOK(name)                                                                   \
    PRELOAD_EXPORT FILE *name(const char *path, const char *mode) {                                \
        if (random_devices_has_path(path) && mode[0] == 'r' && IS_APPLICATION_CALL())              \
            return random_devices_open_stream(path);                                               \
        TRANSLATE(path);                                                                           \
        return REAL(name)(real_path, mode);                                                        \
    }

#define DEFINE_HOOK(Result, name, parameters, arguments)                                           \
    PRELOAD_EXPORT Result name parameters {                                                        \
        TRANSLATE(path);                                                                           \
        return REAL(name) arguments;                                                               \
    }

// What _FORTIFY_SOURCE calls in place of realpath(). The last parameter is the result's size.
char *realpath_fortified(const char *path, char *result) __asm__("__realpath_chk");

PRELOAD_EXPORT char *realpath_fortified(const char *path, char *result) {
    TRANSLATE(path);
    return REAL(realpath)(real_path, result);
}

#define DEFINE_TWO_PATH_HOOK(name, parameters, arguments)                                          \
    PRELOAD_EXPORT int name parameters {                                                           \
        TRANSLATE(path);                                                                           \
        TRANSLATE(target);                                                                         \
        return REAL(name) arguments;                                                               \
    }

// clang-format off
DEFINE_OPEN_HOOK(open, (const char *path, int flags, ...), AT_FDCWD)
DEFINE_OPEN_HOOK(open64, (const char *path, int flags, ...), AT_FDCWD)
DEFINE_OPEN_HOOK(openat, (int at, const char *path, int flags, ...), at)
DEFINE_OPEN_HOOK(openat64, (int at, const char *path, int flags, ...), at)
DEFINE_FORTIFIED_OPEN_HOOK(open, (const char *path, int flags), AT_FDCWD)
DEFINE_FORTIFIED_OPEN_HOOK(open64, (const char *path, int flags), AT_FDCWD)
DEFINE_FORTIFIED_OPEN_HOOK(openat, (int at, const char *path, int flags), at)
DEFINE_FORTIFIED_OPEN_HOOK(openat64, (int at, const char *path, int flags), at)
DEFINE_STREAM_HOOK(fopen)
DEFINE_STREAM_HOOK(fopen64)
DEFINE_HOOK(FILE *, freopen, (const char *path, const char *mode, FILE *stream), (real_path, mode, stream))
DEFINE_HOOK(FILE *, freopen64, (const char *path, const char *mode, FILE *stream), (real_path, mode, stream))
DEFINE_HOOK(int, creat, (const char *path, mode_t mode), (real_path, mode))
DEFINE_HOOK(int, creat64, (const char *path, mode_t mode), (real_path, mode))
DEFINE_HOOK(DIR *, opendir, (const char *path), (real_path))
DEFINE_HOOK(ssize_t, readlink, (const char *path, char *text, size_t size), (real_path, text, size))
DEFINE_HOOK(ssize_t, readlinkat, (int at, const char *path, char *text, size_t size), (at, real_path, text, size))
DEFINE_HOOK(char *, realpath, (const char *path, char *result), (real_path, result))
DEFINE_HOOK(int, access, (const char *path, int mode), (real_path, mode))
DEFINE_HOOK(int, faccessat, (int at, const char *path, int mode, int flags), (at, real_path, mode, flags))
DEFINE_HOOK(int, stat, (const char *path, struct stat *status), (real_path, status))
DEFINE_HOOK(int, stat64, (const char *path, struct stat64 *status), (real_path, status))
DEFINE_HOOK(int, lstat, (const char *path, struct stat *status), (real_path, status))
DEFINE_HOOK(int, lstat64, (const char *path, struct stat64 *status), (real_path, status))
DEFINE_HOOK(int, fstatat, (int at, const char *path, struct stat *status, int flags), (at, real_path, status, flags))
DEFINE_HOOK(int, fstatat64, (int at, const char *path, struct stat64 *status, int flags), (at, real_path, status, flags))
DEFINE_HOOK(int, statx, (int at, const char *path, int flags, unsigned mask, struct statx *status), (at, real_path, flags, mask, status))
DEFINE_HOOK(int, chmod, (const char *path, mode_t mode), (real_path, mode))
DEFINE_HOOK(int, fchmodat, (int at, const char *path, mode_t mode, int flags), (at, real_path, mode, flags))
DEFINE_HOOK(int, utimensat, (int at, const char *path, const struct timespec times[2], int flags), (at, real_path, times, flags))
DEFINE_HOOK(int, chdir, (const char *path), (real_path))
DEFINE_HOOK(int, mkdir, (const char *path, mode_t mode), (real_path, mode))
DEFINE_HOOK(int, mkdirat, (int at, const char *path, mode_t mode), (at, real_path, mode))
DEFINE_HOOK(int, mkfifo, (const char *path, mode_t mode), (real_path, mode))
DEFINE_HOOK(int, rmdir, (const char *path), (real_path))
DEFINE_HOOK(int, remove, (const char *path), (real_path))
DEFINE_HOOK(int, unlink, (const char *path), (real_path))
DEFINE_HOOK(int, unlinkat, (int at, const char *path, int flags), (at, real_path, flags))
DEFINE_HOOK(int, shm_open, (const char *path, int flags, mode_t mode), (real_path, flags, mode))
DEFINE_HOOK(int, shm_unlink, (const char *path), (real_path))
DEFINE_HOOK(int, execv, (const char *path, char *const argv[]), (real_path, argv))
DEFINE_HOOK(int, execve, (const char *path, char *const argv[], char *const envp[]), (real_path, argv, envp))
DEFINE_TWO_PATH_HOOK(link, (const char *path, const char *target), (real_path, real_target))
DEFINE_TWO_PATH_HOOK(symlink, (const char *path, const char *target), (real_path, real_target))
DEFINE_TWO_PATH_HOOK(rename, (const char *path, const char *target), (real_path, real_target))
DEFINE_TWO_PATH_HOOK(renameat, (int at, const char *path, int to, const char *target), (at, real_path, to, real_target))
DEFINE_TWO_PATH_HOOK(renameat2, (int at, const char *path, int to, const char *target, unsigned flags), (at, real_path, to, real_target, flags))
// clang-format on
