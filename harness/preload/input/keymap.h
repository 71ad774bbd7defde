// Finds the key that produces a keysym.
#pragma once

#include <stdbool.h>
#include <xcb/xcb.h>

#include "preload/protocol.h"

typedef struct {
    xcb_keycode_t keycode; // 0 if there is none
    bool needs_shift;
} Key;

// Reads the server's keymap, and binds each keysym of `launch` that it lacks to a key that `launch`
// does not use. Returns false if there are too few of those.
bool keymap_load(xcb_connection_t *connection, const PreloadLaunch *launch);

Key keymap_find_key(xcb_keysym_t keysym);
