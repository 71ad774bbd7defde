// A private X server. Each launch has a new one, so none inherits another's state.
#pragma once

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    pid_t pid;     // 0 unless it runs
    char name[16]; // for DISPLAY
} PrivateDisplay;

// In the directory that display_start() is given; for XAUTHORITY.
#define DISPLAY_AUTHORITY_FILE "authority"

// Starts Xvfb, and waits until it accepts clients. It keeps its files in `directory`.
bool display_start(PrivateDisplay *display, const char *directory, GError **error);

// Allowed after a failed start.
void display_stop(PrivateDisplay *display);
