// Keeps the uniforms of a program and of its variants consistent.
//
// An update goes to the bound variant alone, because a second driver call would add to the cost
// that is being measured. Its value is recorded, and reaches the program when the run ends.
#pragma once

#include "instrument/experiment/program_table.h"

// These three change the current program, which the caller restores.

// Fills in the locations of a variant that has just been linked. A VARIANT_TINY_TEXTURES gets
// fixed texture units for the samplers that only its fragment shader uses.
void variant_uniforms_map(Program *program, VariantKind kind);

// Gives the variant the program's present uniform values and block bindings.
void variant_uniforms_copy(const Program *program, const ProgramVariant *variant);

// Gives the program the values that variant_uniforms_record() has recorded.
void variant_uniforms_flush(Program *program);

// Records an OPERATION_UNIFORM call. False if its location, type or count does not fit the program.
bool variant_uniforms_record(Program *program, const GlCall *call);
