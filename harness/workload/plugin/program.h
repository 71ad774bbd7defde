// The internal functions behind <glassay/program.h>.
#pragma once

#include "instrument/reflection.h"
#include "workload/plugin/internal.h"
#include "workload/plugin/shader_file.h"

enum { PROGRAM_MAX_STAGES = 6 };

typedef struct {
    GLenum type;
    const ShaderFile *source;
} ProgramStage;

// The names that are bound to attribute locations 0 and up. The last entry is NULL.
extern const char *const program_mesh_attributes[];

// Loads a file of the technique, and records it as an input. The session owns the result.
ShaderFile *program_load_source(Ga *ga, const char *name, const char *prologue,
                                const char *epilogue);

// `feedback` is as in GaProgramDesc.
GaProgram *program_link(Ga *ga, const ProgramStage *stages, int count, const char *feedback);

// The session owns the result.
const ResourceList *program_list_resources(Ga *ga, const GaProgram *program, ResourceKind kind);

// Whether any stage's source has the identifier with which `name` ("lights[2].color") starts.
bool program_has_identifier(const GaProgram *program, const char *name);
