// How GL calls enter the library, and how they reach the driver.
#pragma once

#include <stddef.h>

#include "gl_commands.h"

typedef void (*GlFunction)(void);
typedef GlFunction (*GlFunctionLoader)(const char *name);

// The driver's functions of OpenGL 4.6 and OpenGL ES 3.2, as in `gl->Clear(mask)`. No observer
// sees these calls. A pointer says nothing about support: see capabilities.h.
extern const GlFunctions *const gl;

// Fills in `gl`. A process has one driver, and calls this once, before any other function.
void instrument_load_driver(GlFunctionLoader loader);

// Returns the driver's own function, or NULL. The loader is asked once for each command.
GlFunction instrument_find_driver_function(const char *name);

// Returns the wrapper, which observers see. NULL if the driver lacks the function, or if it
// belongs to a single-vendor extension and aliases no other command.
GlFunction instrument_find_wrapper(const char *name);

typedef struct {
    GlFunction *pointer;
    GlCommand command;
} DispatchSlot;

// Takes over a table that was filled by instrument_find_driver_function(). From then on a slot
// points at its wrapper only while the library or an observer needs the command.
void instrument_manage_dispatch_table(const DispatchSlot *slots, size_t slot_count);
