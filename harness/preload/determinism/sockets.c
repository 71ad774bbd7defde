#include "preload/determinism/sockets.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/un.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"
#include "preload/determinism/tasks.h"

#define SERVER_TIMEOUT_NS (3 * NS_PER_SECOND) // another thread may keep it busy

static _Atomic bool has_external_peer, has_sent_requests;

bool sockets_has_external_peer(void) {
    return has_external_peer;
}

// In the file system or in the abstract namespace.
static bool is_x_server_address(const struct sockaddr_un *address, socklen_t size) {
    static const char PREFIX[] = "/tmp/.X11-unix/X";
    if (address->sun_family != AF_UNIX ||
        size < offsetof(struct sockaddr_un, sun_path) + sizeof PREFIX)
        return false;
    return strncmp(address->sun_path + !address->sun_path[0], PREFIX, strlen(PREFIX)) == 0;
}

static void register_x_server(int descriptor) {
    struct ucred peer = {0};
    getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    if (peer.pid > 0 &&
        atomic_exchange(&shared_state_get()->server_thread_id, peer.pid) != peer.pid)
        tasks_register(peer.pid)->is_main_thread = true;
}

// glibc declares the address as a transparent union, which ISO C lacks.
int connect_socket(int descriptor, const void *address, socklen_t size) __asm__("connect");

PRELOAD_EXPORT int connect_socket(int descriptor, const void *address, socklen_t size) {
    int status = REAL(connect)(descriptor, (__CONST_SOCKADDR_ARG){address}, size);
    if (!shared_state_get() || (status != 0 && errno != EINPROGRESS))
        return status;
    if (is_x_server_address(address, size))
        register_x_server(descriptor);
    else if (IS_APPLICATION_CALL())
        has_external_peer = true;
    return status;
}

// libxcb sends every request through it.
PRELOAD_EXPORT ssize_t writev(int descriptor, const struct iovec *buffers, int count) {
    ssize_t length = REAL(writev)(descriptor, buffers, count);
    if (GET_CALLER() != CALLER_APPLICATION)
        has_sent_requests = true;
    return length;
}

// The write has made the server runnable, and it blocks only when it has nothing left to do.
void sockets_wait_for_x_server(void) {
    if (!atomic_exchange(&has_sent_requests, false) || !shared_state_get())
        return;
    int saved_errno = errno;
    int64_t end_ns = kernel_get_time(CLOCK_MONOTONIC) + SERVER_TIMEOUT_NS;
    while (tasks_is_running(shared_state_get()->server_thread_id) &&
           kernel_get_time(CLOCK_MONOTONIC) < end_ns)
        kernel_sleep(20 * NS_PER_US);
    errno = saved_errno;
}
