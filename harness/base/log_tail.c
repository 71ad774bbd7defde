#include "base/log_tail.h"

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

enum { MAX_TEXT_SIZE = 16384, PIPE_CAPACITY = 65536 };

int log_tail_open(LogTail *tail) {
    *tail = (LogTail){-1, g_string_new(NULL)};
    int fds[2];
    if (pipe2(fds, O_CLOEXEC) != 0)
        return -1;
    tail->fd = fds[0];
    fcntl(tail->fd, F_SETFL, O_NONBLOCK);
    return fds[1];
}

void log_tail_close(LogTail *tail) {
    if (tail->fd >= 0)
        close(tail->fd);
    g_string_free(tail->text, true);
}

void log_tail_read(LogTail *tail) {
    char buffer[PIPE_CAPACITY];
    ssize_t size = tail->fd < 0 ? -1 : read(tail->fd, buffer, sizeof buffer);
    for (ssize_t i = 0; i < size; i++)
        g_string_append_c(tail->text, buffer[i] ? buffer[i] : ' ');
    if (tail->text->len > MAX_TEXT_SIZE)
        g_string_erase(tail->text, 0, (gssize)(tail->text->len - MAX_TEXT_SIZE));
    if (size == 0) {
        close(tail->fd);
        tail->fd = -1;
    }
}
