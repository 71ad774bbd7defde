// The library does not link libxcb. An application that has a window has loaded it.
#pragma once

#include <stdlib.h>
#include <xcb/xcb.h>

#include "preload/symbols.h"

// Sends the request `name` and returns its reply, to be freed, or NULL after an error.
#define XCB_QUERY(name, connection, ...)                                                           \
    REAL(xcb_##name##_reply)(connection, REAL(xcb_##name)(connection, __VA_ARGS__), NULL)
