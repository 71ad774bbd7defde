#include "base/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

struct Channel {
    int fd;
    GString *pending;
};

Channel *channel_new(int fd) {
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){fd, g_string_new(NULL)};
    return channel;
}

void channel_free(Channel *channel) {
    close(channel->fd);
    g_string_free(channel->pending, true);
    g_free(channel);
}

int channel_fd(const Channel *channel) {
    return channel->fd;
}

bool channel_send(Channel *channel, const cJSON *message) {
    g_autofree char *line = cJSON_PrintUnformatted(message);
    size_t size = strlen(line);
    line[size++] = '\n';
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(channel->fd, line + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

bool channel_fill(Channel *channel) {
    char buffer[65536];
    ssize_t got = TEMP_FAILURE_RETRY(read(channel->fd, buffer, sizeof buffer));
    if (got > 0)
        g_string_append_len(channel->pending, buffer, got);
    return got > 0;
}

cJSON *channel_take(Channel *channel) {
    const char *end = memchr(channel->pending->str, '\n', channel->pending->len);
    if (!end)
        return NULL;
    gssize length = end - channel->pending->str;
    cJSON *message = cJSON_ParseWithLength(channel->pending->str, (size_t)length);
    g_string_erase(channel->pending, 0, length + 1);
    return message;
}
