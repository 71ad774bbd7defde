// The application's X windows, as seen through a connection of the library's own.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int width, height;
    bool has_alpha; // that a compositor would show
} WindowGeometry;

// False if `id` is not a window.
bool window_get_geometry(uint32_t id, WindowGeometry *geometry);

// Gives the top-level window that contains `id` the launch's size, if it has one, and keeps it so.
void window_enforce_size(uint32_t id);
