// What the process connects to. The X server becomes a Task, so that the virtual clock waits for
// it.
#pragma once

#include <stdbool.h>

// Whether the application has connected to anything but the X server.
bool sockets_has_external_peer(void);

// Returns once the X server has processed the requests that this process has sent.
void sockets_wait_for_x_server(void);
