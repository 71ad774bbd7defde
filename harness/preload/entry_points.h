// The exported GL functions, which are generated. Each jumps through its slot.
#pragma once

#include "instrument/entry_points.h"

// Indexed by GlCommand.
extern GlFunction entry_point_slots[GL_COMMAND_COUNT];

// What a slot holds until a context has been current. GL calls without a context have no effect.
long entry_points_ignore_call(void);

// Points the slots at the driver. Call it once.
void entry_points_load_driver(GlFunctionLoader loader);
