// What the experiments know about each program of a share group.
#pragma once

#include "instrument/experiment/change.h"
#include "instrument/observer.h"
#include "instrument/program_sources.h"
#include "instrument/value_type.h"

// A copy of one of the workload's programs, with cheaper shaders.
typedef struct {
    GLuint name;      // 0 if there is no such variant
    bool has_failed;  // the variant would differ from the program, but cannot be built
    GLint *locations; // the variant's uniform location, or -1, for each of the program's
} ProgramVariant;

// One uniform location of the workload's program.
typedef struct {
    ValueType type; // `type.id` is 0 for an unused location
    bool is_array;
    GLint next_location; // of the array's next element, or -1
    // The last update that went to a variant, and has yet to reach the program:
    bool is_pending;
    GLboolean transpose;
    GlCommand command;
    UniformValue value;
} UniformSlot;

typedef struct {
    GLuint name;            // 0 stands for program pipelines and the fixed-function pipeline
    bool is_stale;          // relinked or deleted, so that its variants no longer apply
    ProgramSources sources; // as of its first use in a run
    ProgramVariant variants[VARIANT_KIND_COUNT];
    unsigned tiny_texture_mask; // the kinds of tiny texture that its variant samples

    UniformSlot *uniform_slots; // by location; NULL until it has a variant
    GLint uniform_slot_count;
    bool has_pending_uniforms;

    // From the analysis of its sources:
    bool is_analyzed;
    unsigned needed_kinds;               // bit N for VariantKind N
    const ShaderSource *fragment_source; // NULL if there is none that can be replaced
    bool has_open_loop; // it fetches texels, and has a loop that may end on their values

    // From the survey of one frame:
    int draw_count;
    bool alpha_affects_coverage;
    double primitive_count, pixel_count;
} Program;

// Reference-counted. Its functions may be called from any thread, and a Program never moves.
typedef struct ProgramTable ProgramTable;

ProgramTable *program_table_create(void);
ProgramTable *program_table_retain(ProgramTable *table);
void program_table_release(ProgramTable *table);

// NULL if the table has no entry of that name.
Program *program_table_find(ProgramTable *table, GLuint name);
Program *program_table_find_or_add(ProgramTable *table, GLuint name);

// In the order of their names. NULL after the last entry.
Program *program_table_get(ProgramTable *table, size_t index);

// Sets `is_stale` if the program has been deleted, or linked from other sources, between runs.
void program_check_staleness(Program *program);

GLint program_get_parameter(GLuint name, GLenum parameter);

// False while the current program is flagged for deletion, as unbinding it would destroy it.
bool program_can_unbind_current(void);
