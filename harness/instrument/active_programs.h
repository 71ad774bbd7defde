// The programs that a draw or a dispatch runs, and the uniforms of their default blocks. Internal.
#pragma once

#include "instrument/call.h"
#include "instrument/value_type.h"

enum { MAX_ACTIVE_PROGRAMS = 5 }; // one for each graphics stage of a program pipeline

// An array is represented by its first element.
typedef struct {
    GLuint program;
    GLint location;
    ValueType type;
    bool has_previous_value; // for the owner's use; false again after an invalidation
    UniformValue previous_value;
} ActiveUniform;

// A cache, which starts zeroed.
typedef struct {
    GLuint names[MAX_ACTIVE_PROGRAMS]; // distinct; the unused ones are 0
    ActiveUniform *uniforms;
    int uniform_count;
} ActivePrograms;

// The operations after which the cache must be cleared.
#define PROGRAM_CHANGE_OPERATIONS (OPERATION_BIT(USE_PROGRAM) | OPERATION_BIT(LINK))

// Brings the cache up to date for an OPERATION_DRAW or OPERATION_DISPATCH call.
void active_programs_update(ActivePrograms *programs, const GlCall *call);
void active_programs_clear(ActivePrograms *programs);
