// Tracks the workload's current program, and binds one kind of variant instead of it.
#pragma once

#include "instrument/experiment/program_table.h"

// Other observers read `program` and `variant`.
typedef struct {
    Program *program;              // the workload's current program; never NULL
    const ProgramVariant *variant; // bound instead of it, or NULL
    Observer observer;
    ProgramTable *table;
    VariantKind kind;
} ProgramBinding;

ProgramBinding *program_binding_attach(ProgramTable *table, VariantKind kind);
void program_binding_detach(ProgramBinding *binding);
