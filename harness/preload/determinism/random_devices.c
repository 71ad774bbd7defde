#undef _FORTIFY_SOURCE
#include "preload/determinism/random_devices.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/entropy.h"
#include "preload/determinism/kernel.h"

enum { MAX_DESCRIPTORS = 4096 };

// Standard input may have been redirected from a device.
static _Atomic bool may_be_device[MAX_DESCRIPTORS] = {[STDIN_FILENO] = true};

bool random_devices_has_path(const char *path) {
    return path && (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0);
}

void random_devices_add_descriptor(int descriptor) {
    if (descriptor >= 0 && descriptor < MAX_DESCRIPTORS)
        may_be_device[descriptor] = true;
}

static bool is_random_device(int descriptor) {
    struct stat status;
    if (descriptor >= MAX_DESCRIPTORS || !may_be_device[descriptor] ||
        fstat(descriptor, &status) != 0)
        return false;
    return S_ISCHR(status.st_mode) &&
           (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
}

#define READ_HOOK_BODY                                                                             \
    ssize_t length = REAL(read)(descriptor, buffer, size);                                         \
    return length > 0 && is_random_device(descriptor) && IS_APPLICATION_CALL()                     \
               ? entropy_fill(buffer, length)                                                      \
               : length

PRELOAD_EXPORT ssize_t read(int descriptor, void *buffer, size_t size) {
    READ_HOOK_BODY;
}

// What _FORTIFY_SOURCE calls in its place. The last parameter is the buffer's size.
ssize_t read_fortified(int descriptor, void *buffer, size_t size) __asm__("__read_chk");

PRELOAD_EXPORT ssize_t read_fortified(int descriptor, void *buffer, size_t size) {
    READ_HOOK_BODY;
}

static ssize_t read_stream(void *cookie, char *buffer, size_t size) {
    (void)cookie;
    return entropy_fill(buffer, size);
}

static int close_stream(void *cookie) {
    return close((intptr_t)cookie);
}

FILE *random_devices_open_stream(const char *path) {
    intptr_t descriptor = KERNEL_CALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    random_devices_add_descriptor(descriptor);
    FILE *stream = fopencookie((void *)descriptor, "r",
                               (cookie_io_functions_t){.read = read_stream, .close = close_stream});
    if (stream)
        stream->_fileno = descriptor; // std::ifstream reads from fileno()
    else
        close(descriptor);
    return stream;
}
