// Skips the rendering of frames that precede a captured one. No GL header.
//
// An image is stale from the time that a write to it is skipped until a clear of all its pixels
// runs. A command is skipped only if it has no effect but on images. Before any other command runs,
// the images that it may read are checked, and a stale one ends the process. So every command that
// runs has the inputs that it has in a fully rendered run, and every image that is not stale has
// the contents. docs/applications.md has the details.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    // Identify the current context's window or pbuffer; 0 for none.
    uintptr_t (*get_draw_surface)(void);
    uintptr_t (*get_read_surface)(void);
    // Called before a command that may read a stale image, which it must keep from running.
    void (*request_relaunch)(const char *reason);
} FastForwardHost;

// Observes every context of the process from then on. Call it once, before any GL command.
void fast_forward_start(const FastForwardHost *host);

// The functions below may also be called if that one was not.

// Nothing is skipped in a frame that is captured.
void fast_forward_begin_frame(bool is_captured);

// A swap may bring back the pixels of any earlier frame.
void fast_forward_record_swap(void);

// For a call that could reveal images by a path that is not tracked. It requests a relaunch if
// anything has been skipped, and otherwise turns skipping off. `reason` is a string constant.
void fast_forward_abandon(const char *reason);

bool fast_forward_is_read_surface_stale(void);
bool fast_forward_is_any_image_stale(void);

// The frames in which a command was skipped.
int fast_forward_count_skipped_frames(void);
