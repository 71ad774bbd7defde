// What each process of a launch needs before its main() runs.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "preload/launch.h"

// Python's subprocess module, for one, closes the descriptors that it does not know.
static void reopen_user_directory(void) {
    const char *path = getenv(PRELOAD_USER_DIRECTORY_VARIABLE);
    if (!path || fcntl(PRELOAD_USER_DIRECTORY_FD, F_GETFD) >= 0)
        return;
    int descriptor = open(path, O_PATH | O_CLOEXEC);
    if (descriptor < 0)
        return;
    dup2(descriptor, PRELOAD_USER_DIRECTORY_FD);
    close(descriptor);
}

__attribute__((constructor)) static void set_up_process(void) {
    if (!launch_get_config())
        return;
    reopen_user_directory();
    // Standard output is a pipe, whose buffer a crash or the end of the launch would discard.
    setvbuf(stdout, NULL, _IOLBF, 0);
}
