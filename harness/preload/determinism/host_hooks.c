// The host's name, load and uptime.
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/virtual_clock.h"

// It resolves with no network.
static const char HOST_NAME[] = "localhost";

static int copy_host_name(char *name, size_t size) {
    strncpy(name, HOST_NAME, size);
    if (size >= sizeof HOST_NAME)
        return 0;
    errno = ENAMETOOLONG;
    return -1;
}

PRELOAD_EXPORT int gethostname(char *name, size_t size) {
    return (IS_APPLICATION_CALL() ? copy_host_name : REAL(gethostname))(name, size);
}

PRELOAD_EXPORT int uname(struct utsname *system) {
    int status = REAL(uname)(system);
    if (status == 0 && IS_APPLICATION_CALL())
        copy_host_name(system->nodename, sizeof system->nodename);
    return status;
}

PRELOAD_EXPORT int getloadavg(double averages[], int count) {
    count = REAL(getloadavg)(averages, count);
    for (int i = 0; i < count && IS_APPLICATION_CALL(); i++)
        averages[i] = 0;
    return count;
}

PRELOAD_EXPORT int sysinfo(struct sysinfo *system) {
    int status = REAL(sysinfo)(system);
    if (status == 0 && IS_APPLICATION_CALL())
        *system = (struct sysinfo){.uptime = virtual_clock_read(CLOCK_BOOTTIME) / NS_PER_SECOND,
                                   .totalram = system->totalram,
                                   .freeram = system->totalram / 2,
                                   .procs = 1,
                                   .mem_unit = system->mem_unit};
    return status;
}
