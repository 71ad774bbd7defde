// Messages between glassay and a worker: one JSON object a line, over a socket.
#pragma once

#include "base/json.h"

// Raised when a message changes its meaning, since a worker may come from another build.
enum { CHANNEL_PROTOCOL = 2 };

// The worker's end of the socket.
enum { CHANNEL_WORKER_FD = 3 };

typedef struct Channel Channel;

// Takes the descriptor over.
Channel *channel_new(int fd);
void channel_free(Channel *channel);
int channel_fd(const Channel *channel);

// False when the other end has gone.
bool channel_send(Channel *channel, const cJSON *message);

// Reads once, waiting if nothing has arrived. False when the other end has gone.
bool channel_fill(Channel *channel);

// The next whole message among the bytes read so far, or NULL.
cJSON *channel_take(Channel *channel);
