#include "instrument/active_programs.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/reflection.h"

static void add_stage_program(GLuint names[MAX_ACTIVE_PROGRAMS], GLuint pipeline, GLenum stage) {
    GLint program = 0;
    gl->GetProgramPipelineiv(pipeline, stage, &program);
    int index = 0;
    while (names[index] && names[index] != (GLuint)program)
        index++;
    names[index] = (GLuint)program;
}

static void list_program_names(GLuint names[MAX_ACTIVE_PROGRAMS], bool is_dispatch) {
    names[0] = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM);
    GLuint pipeline = !names[0] && gl_get_capabilities()->separate_shaders
                          ? (GLuint)gl_get_integer(GL_PROGRAM_PIPELINE_BINDING)
                          : 0;
    if (!pipeline)
        return;
    if (is_dispatch) {
        add_stage_program(names, pipeline, GL_COMPUTE_SHADER);
        return;
    }
    add_stage_program(names, pipeline, GL_VERTEX_SHADER);
    add_stage_program(names, pipeline, GL_FRAGMENT_SHADER);
    if (gl_has_version(32, 32))
        add_stage_program(names, pipeline, GL_GEOMETRY_SHADER);
    if (gl_get_capabilities()->tessellation) {
        add_stage_program(names, pipeline, GL_TESS_CONTROL_SHADER);
        add_stage_program(names, pipeline, GL_TESS_EVALUATION_SHADER);
    }
}

static void append_uniforms(ActivePrograms *programs, GLuint program) {
    ResourceList uniforms = reflection_list_resources(program, RESOURCE_UNIFORM);
    for (int i = 0; i < uniforms.count; i++) {
        const Resource *uniform = &uniforms.items[i];
        if (uniform->location < 0)
            continue;
        programs->uniforms = memory_grow_array(programs->uniforms, (size_t)programs->uniform_count,
                                               sizeof(ActiveUniform));
        programs->uniforms[programs->uniform_count++] =
            (ActiveUniform){program, uniform->location, .type = uniform->type};
    }
    reflection_free_list(&uniforms);
}

void active_programs_update(ActivePrograms *programs, const GlCall *call) {
    GLuint names[MAX_ACTIVE_PROGRAMS] = {0};
    list_program_names(names, call->operation == OPERATION_DISPATCH);
    if (memcmp(names, programs->names, sizeof names) == 0)
        return;
    active_programs_clear(programs);
    memcpy(programs->names, names, sizeof names);
    for (int i = 0; i < MAX_ACTIVE_PROGRAMS && names[i]; i++)
        append_uniforms(programs, names[i]);
}

void active_programs_clear(ActivePrograms *programs) {
    free(programs->uniforms);
    *programs = (ActivePrograms){0};
}
