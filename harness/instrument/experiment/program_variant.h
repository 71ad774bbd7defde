// Builds the variants of a program from the sources that it was linked from.
#pragma once

#include "instrument/experiment/program_table.h"

// Bit N is set unless VariantKind N is known to be equivalent to the program, or for VARIANT_BARE
// to the VARIANT_TRIVIAL. Compiles nothing.
unsigned program_variant_find_needed_kinds(Program *program);

// Sets `program->variants[kind]` on the first call. Only a needed variant is created.
void program_variant_build(Program *program, VariantKind kind);
