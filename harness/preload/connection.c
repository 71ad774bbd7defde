#include "preload/connection.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static int descriptor = -1;

// A child that kept the socket open would hide its parent's exit from the worker.
static void close_in_child(void) {
    close(descriptor);
    descriptor = -1;
}

void connection_open(const char *socket_path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, socket_path, sizeof address.sun_path - 1);
    descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0 || connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0) {
        fprintf(stderr, "glassay: cannot connect to %s: %s\n", socket_path, strerror(errno));
        _exit(EXIT_FAILURE);
    }
    pthread_atfork(NULL, NULL, close_in_child);
}

// Returns the number of bytes that a send() or recv() transferred.
static size_t check_transfer(ssize_t result) {
    if (result == 0 || (result < 0 && errno != EINTR))
        _exit(EXIT_FAILURE);
    return result < 0 ? 0 : (size_t)result;
}

void connection_send(const void *data, size_t size) {
    for (size_t offset = 0; offset < size;)
        offset += check_transfer(
            send(descriptor, (const char *)data + offset, size - offset, MSG_NOSIGNAL));
}

void connection_receive(void *data, size_t size) {
    for (size_t offset = 0; offset < size;)
        offset += check_transfer(recv(descriptor, (char *)data + offset, size - offset, 0));
}
