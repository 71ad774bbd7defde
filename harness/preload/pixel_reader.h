// Reads the pixels of the bound read framebuffer, whatever state the application has set.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Fills `pixels` with 8-bit RGBA, the bottom row first. Call it inside an error scope. It resolves
// samples as a swap does, and then leaves other framebuffers bound. False for a format that has
// no colors, such as an integer format.
bool pixel_reader_read(int width, int height, bool is_multisampled, bool is_srgb, uint8_t *pixels);
