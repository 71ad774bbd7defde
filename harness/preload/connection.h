// The socket to the worker. The process exits if it fails, since nobody is waiting for its frames.
#pragma once

#include <stddef.h>

void connection_open(const char *socket_path);
void connection_send(const void *data, size_t size);
void connection_receive(void *data, size_t size);
