#include "preload/determinism/shared_state.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "preload/determinism/kernel.h"
#include "preload/launch.h"

static _Atomic(SharedState *) state;

// The state follows the configuration in the launch's file, which is new for each launch.
static SharedState *map_state(const PreloadLaunch *config) {
    long page_size = sysconf(_SC_PAGESIZE);
    long config_size = sizeof *config + config->input_event_count * sizeof config->input_events[0];
    long offset = (config_size / page_size + 1) * page_size;
    const char *path = getenv(PRELOAD_LAUNCH_VARIABLE);
    int descriptor = KERNEL_CALL(openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    void *mapping = MAP_FAILED;
    if (descriptor >= 0 && ftruncate(descriptor, offset + (long)sizeof(SharedState)) == 0)
        mapping =
            mmap(NULL, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, offset);
    if (mapping == MAP_FAILED) {
        static const char message[] =
            "glassay: cannot map the virtual clock from $" PRELOAD_LAUNCH_VARIABLE "\n";
        KERNEL_CALL(write, STDERR_FILENO, message, sizeof message - 1);
        _exit(EXIT_FAILURE);
    }
    KERNEL_CALL(close, descriptor);
    return mapping;
}

SharedState *shared_state_get(void) {
    if (!state && launch_get_config())
        state = map_state(launch_get_config());
    return state;
}
