// The end of what another process prints into a pipe.
#pragma once

#include <glib.h>

typedef struct {
    int fd; // -1 once every writer has closed the pipe
    GString *text;
} LogTail;

// Returns the pipe's write end, which the caller closes, or -1 with errno set. log_tail_close() is
// required in both cases.
int log_tail_open(LogTail *tail);
void log_tail_close(LogTail *tail);

// Appends what the pipe holds, without waiting, and discards the oldest text beyond the limit.
void log_tail_read(LogTail *tail);
