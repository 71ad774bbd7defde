// Undoes the filters of several rows at once. Within a row, Paeth's filter waits for each pixel in
// turn, which makes it most of the time that decoding takes. But a row need only stay one pixel
// behind the row above, so several can advance together, as a slanted wave.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PNG_WAVE_ROWS = 8 };

// As png_unfilter(), for PNG_WAVE_ROWS rows of `size` bytes, each after its filter's byte. False,
// with nothing changed, for rows that it cannot do or would do no faster.
bool png_unfilter_wave(uint8_t *rows, const uint8_t *above, size_t size, size_t pixel_size);
