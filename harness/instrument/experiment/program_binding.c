#include "instrument/experiment/program_binding.h"

#include <stdlib.h>

#include "instrument/experiment/compatibility.h"
#include "instrument/experiment/variant_uniforms.h"
#include "instrument/memory.h"

// NULL if the program runs unchanged.
static const ProgramVariant *get_variant(const ProgramBinding *binding, const Program *program) {
    const ProgramVariant *variant = &program->variants[binding->kind];
    if (!variant->name && binding->kind == VARIANT_BARE)
        variant = &program->variants[VARIANT_TRIVIAL];
    return variant->name && !program->is_stale ? variant : NULL;
}

static GLuint get_bound_name(const ProgramBinding *binding) {
    return binding->variant ? binding->variant->name : binding->program->name;
}

static void select_program(ProgramBinding *binding, Program *program) {
    binding->program = program;
    binding->variant = get_variant(binding, program);
}

// Adopts the program that the driver has bound, and replaces it with its variant.
static void adopt_driver_program(ProgramBinding *binding) {
    GLuint name = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM);
    if (binding->variant && name == binding->variant->name)
        return;
    select_program(binding, program_table_find_or_add(binding->table, name));
    if (binding->variant)
        gl->UseProgram(binding->variant->name);
}

static void use_program(ProgramBinding *binding, GlCall *call) {
    GLuint name = call->program.name;
    Program *program = program_table_find(binding->table, name);
    if (!program || program->is_stale) {
        if (name && !(gl->IsProgram(name) && program_get_parameter(name, GL_LINK_STATUS)))
            return; // the driver raises an error, and keeps the current program
        program = program_table_find_or_add(binding->table, name);
    }
    select_program(binding, program);
    call->program.name = get_bound_name(binding);
}

static CallAction update_uniform(ProgramBinding *binding, GlCall *call) {
    UniformArguments *update = &call->uniform;
    Program *program = binding->program;
    const ProgramVariant *variant = binding->variant;
    if (update->named && update->program != program->name) {
        program = program_table_find(binding->table, update->program);
        variant = program ? get_variant(binding, program) : NULL;
    }
    if (!variant || update->location == -1)
        return CALL_FORWARD;
    if (variant_uniforms_record(program, call)) {
        update->location = variant->locations[update->location];
        update->program = variant->name;
        return CALL_FORWARD;
    }
    // An invalid call goes to the workload's program, which raises the error that it expects.
    if (update->named)
        return CALL_FORWARD;
    gl->UseProgram(program->name);
    call_invoke_driver(*call);
    gl->UseProgram(variant->name);
    return CALL_DROP;
}

static void flush_uniforms(const ProgramBinding *binding, Program *program) {
    if (!program || !program->has_pending_uniforms || !program_can_unbind_current())
        return;
    instrument_begin_error_scope();
    variant_uniforms_flush(program);
    gl->UseProgram(get_bound_name(binding));
    instrument_end_error_scope();
}

static void unbind_variant(ProgramBinding *binding) {
    if (!binding->variant)
        return;
    binding->variant = NULL;
    instrument_begin_error_scope();
    gl->UseProgram(binding->program->name);
    instrument_end_error_scope();
}

static void restore_programs(ProgramBinding *binding) {
    unbind_variant(binding);
    Program *program;
    for (size_t i = 0; (program = program_table_get(binding->table, i)); i++)
        flush_uniforms(binding, program);
}

// The effect of a relink or a deletion depends on whether the program is current.
static void invalidate_program(ProgramBinding *binding, GLuint name) {
    Program *program = name ? program_table_find(binding->table, name) : NULL;
    if (!program)
        return;
    flush_uniforms(binding, program);
    if (program == binding->program)
        unbind_variant(binding);
    program->is_stale = true;
}

static CallAction redirect_call(void *data, GlCall *call) {
    ProgramBinding *binding = data;
    switch (call->operation) {
    case OPERATION_UNIFORM:
        return update_uniform(binding, call);
    case OPERATION_USE_PROGRAM:
        use_program(binding, call);
        break;
    case OPERATION_GET_UNIFORM:
        flush_uniforms(binding, program_table_find(binding->table, call->uniform.program));
        break;
    case OPERATION_GET_STATE:
        if (call->get_state.name != GL_CURRENT_PROGRAM || !binding->variant)
            break;
        call_answer_query(call, &(GLint){(GLint)binding->program->name}, 1);
        return CALL_DROP;
    case OPERATION_LINK:
        invalidate_program(binding, call->link.program);
        break;
    case OPERATION_DELETE_PROGRAM:
        invalidate_program(binding, call->program.name);
        break;
    case OPERATION_DISPLAY_LIST: // which would record the calls that restore
        restore_programs(binding);
        break;
    default:
        break;
    }
    return CALL_FORWARD;
}

static void finish_call(void *data, GlCall *call) {
    // A list that has been executed may contain glUseProgram().
    if ((call->operation == OPERATION_DRAW && call->draw.source == DRAW_DISPLAY_LIST) ||
        (call->operation == OPERATION_DISPLAY_LIST && !gl_get_integer(GL_LIST_INDEX)))
        adopt_driver_program(data);
}

// The workload may have set uniforms since the variants last ran.
static void update_variants(const ProgramBinding *binding) {
    GLuint current_name = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM);
    const Program *program;
    for (size_t i = 0; (program = program_table_get(binding->table, i)); i++)
        if (get_variant(binding, program))
            variant_uniforms_copy(program, get_variant(binding, program));
    gl->UseProgram(current_name);
}

ProgramBinding *program_binding_attach(ProgramTable *table, VariantKind kind) {
    bool has_display_lists = is_compatibility_context();
    OperationSet operations = OPERATION_BIT(USE_PROGRAM);
    if (has_display_lists)
        operations |= OPERATION_BIT(DRAW) | OPERATION_BIT(DISPLAY_LIST);
    if (kind != VARIANT_NONE)
        operations |= OPERATION_BIT(UNIFORM) | OPERATION_BIT(GET_UNIFORM) |
                      OPERATION_BIT(GET_STATE) | OPERATION_BIT(LINK) |
                      OPERATION_BIT(DELETE_PROGRAM);
    ProgramBinding *binding = memory_allocate(1, sizeof *binding);
    *binding =
        (ProgramBinding){.observer = {operations, redirect_call,
                                      has_display_lists ? finish_call : NULL, .data = binding},
                         .table = table,
                         .kind = kind};
    instrument_begin_error_scope();
    if (kind != VARIANT_NONE && program_can_unbind_current())
        update_variants(binding);
    adopt_driver_program(binding);
    instrument_end_error_scope();
    instrument_attach_observer(&binding->observer);
    return binding;
}

void program_binding_detach(ProgramBinding *binding) {
    instrument_detach_observer(&binding->observer);
    restore_programs(binding);
    free(binding);
}
