#include "preload/launch.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic(PreloadLaunch *) config;

// System calls, because open() and its relatives may be hooks that need the configuration.
static PreloadLaunch *map_file(const char *path) {
    long descriptor = syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    long size = syscall(SYS_lseek, descriptor, 0L, SEEK_END);
    void *mapping =
        size < (long)sizeof(PreloadLaunch)
            ? MAP_FAILED
            : mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, (int)descriptor, 0);
    syscall(SYS_close, descriptor);
    return mapping == MAP_FAILED ? NULL : mapping;
}

const PreloadLaunch *launch_get_config(void) {
    if (!config) {
        const char *path = getenv(PRELOAD_LAUNCH_VARIABLE);
        if (path)
            config = map_file(path);
    }
    return config;
}

void launch_store_frame_count(int frame_count) {
    config->ended_frame_count = frame_count;
}

// The application may clear its environment later.
__attribute__((constructor)) static void load_config(void) {
    launch_get_config();
}
