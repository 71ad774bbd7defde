// Uniforms: plain ones, members of blocks, and subroutines.
#include <stdlib.h>
#include <string.h>

#include "shader_test/test_run.h"

void uniforms_create_buffers(TestRun *run) {
    // Reflection queries each new context's capabilities, which a script without blocks can avoid.
    GLint block_count = 0;
    if (run->program)
        glGetProgramiv(run->program, GL_ACTIVE_UNIFORM_BLOCKS, &block_count);
    if (block_count == 0)
        return;
    ResourceList blocks = reflection_list_resources(run->program, RESOURCE_UNIFORM_BLOCK);
    run->uniform_buffers = g_array_new(false, false, sizeof(GLuint));
    for (int i = 0; i < blocks.count; i++) {
        const Resource *block = &blocks.items[i];
        g_autofree void *zeros = g_malloc0((size_t)block->data_size);
        GLuint buffer = test_run_create_object(run, OBJECT_BUFFER);
        glBindBufferBase(GL_UNIFORM_BUFFER, block->index, buffer);
        glBufferData(GL_UNIFORM_BUFFER, block->data_size, zeros, GL_STATIC_DRAW);
        glUniformBlockBinding(run->program, block->index, block->index);
        g_array_append_val(run->uniform_buffers, buffer);
    }
    reflection_free_list(&blocks);
}

// The block member that `name` is, or is element number `*element` of; NULL if there is none.
static const Resource *find_member(TestRun *run, const char *name, GLintptr *element) {
    if (run->reflected_program != run->program) {
        reflection_free_list(&run->uniforms);
        run->uniforms = reflection_list_resources(run->program, RESOURCE_UNIFORM);
        run->reflected_program = run->program;
    }
    const char *bracket = g_str_has_suffix(name, "]") ? strrchr(name, '[') : NULL;
    g_autofree char *array = g_strndup(name, bracket ? (size_t)(bracket - name) : strlen(name));
    *element = bracket ? (int)strtol(bracket + 1, NULL, 10) : 0;
    const Resource *uniform = reflection_find_resource(&run->uniforms, array);
    return uniform && uniform->block_index >= 0 ? uniform : NULL;
}

static bool set_member(TestRun *run, const Step *step, const Resource *member, GLintptr element) {
    guint block = (guint)member->block_index + (guint)run->block_offset;
    if (block >= run->uniform_buffers->len)
        return test_run_fail(run, "the program has no such block");
    GLintptr start = member->offset + element * member->array_stride;
    int size = step->shape.scalar.size, stride = member->matrix_stride;
    bool is_row_major = step->shape.columns > 1 && member->is_row_major;
    glBindBuffer(GL_UNIFORM_BUFFER, g_array_index(run->uniform_buffers, GLuint, block));
    const char *value = (const char *)&step->values;
    for (int column = 0; column < step->shape.columns; column++)
        for (int row = 0; row < step->shape.rows; row++, value += size)
            glBufferSubData(GL_UNIFORM_BUFFER,
                            start + (is_row_major ? row * stride + column * size
                                                  : column * stride + row * size),
                            size, value);
    return true;
}

static void set_matrix(GLint location, const Step *step) {
    int columns = step->shape.columns - 2, rows = step->shape.rows - 2;
    const PFNGLUNIFORMMATRIX2FVPROC floats[3][3] = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
    const PFNGLUNIFORMMATRIX2DVPROC doubles[3][3] = {
        {glUniformMatrix2dv, glUniformMatrix2x3dv, glUniformMatrix2x4dv},
        {glUniformMatrix3x2dv, glUniformMatrix3dv, glUniformMatrix3x4dv},
        {glUniformMatrix4x2dv, glUniformMatrix4x3dv, glUniformMatrix4dv}};
    if (step->shape.scalar.kind == SCALAR_DOUBLE)
        doubles[columns][rows](location, 1, GL_FALSE, step->values.d);
    else
        floats[columns][rows](location, 1, GL_FALSE, step->values.f);
}

// Calls glUniform1SUFFIX to glUniform4SUFFIX, by the number of rows.
#define SET_VECTOR(suffix, member)                                                                 \
    (rows == 1   ? glUniform1##suffix                                                              \
     : rows == 2 ? glUniform2##suffix                                                              \
     : rows == 3 ? glUniform3##suffix                                                              \
                 : glUniform4##suffix)(location, 1, step->values.member)

static void set_vector(GLint location, const Step *step) {
    int rows = step->shape.rows;
    Scalar scalar = step->shape.scalar;
    if (scalar.kind == SCALAR_FLOAT)
        SET_VECTOR(fv, f);
    else if (scalar.kind == SCALAR_DOUBLE)
        SET_VECTOR(dv, d);
    else if (scalar.kind == SCALAR_SIGNED && scalar.size == 4)
        SET_VECTOR(iv, i);
    else if (scalar.kind == SCALAR_SIGNED)
        SET_VECTOR(i64vARB, l);
    else if (scalar.size == 4)
        SET_VECTOR(uiv, u);
    else
        SET_VECTOR(ui64vARB, ul);
}

bool do_uniform(TestRun *run, const Step *step) {
    const char *name = step->words[0];
    Scalar scalar = step->shape.scalar;
    if (!programs_check_linked(run) ||
        (scalar.size == 8 &&
         !(scalar.kind == SCALAR_DOUBLE ? REQUIRE_FUNCTION(run, glUniform1dv)
                                        : REQUIRE_FUNCTION(run, glUniform1i64vARB))))
        return false;
    if (step->has_wrong_value_count)
        test_run_warn(run, "the type takes %d values; missing ones are 0, and further ones ignored",
                      step->shape.columns * step->shape.rows);
    GLint location = g_ascii_isdigit(*name) ? (GLint)strtol(name, NULL, 0)
                                            : glGetUniformLocation(run->program, name);
    if (location < 0) {
        GLintptr element = 0;
        const Resource *member = run->uniform_buffers ? find_member(run, name, &element) : NULL;
        return member ? set_member(run, step, member, element)
                      : test_run_fail(run, "the program has no active uniform '%s'", name);
    }
    if (step->shape.columns > 1)
        set_matrix(location, step);
    else
        set_vector(location, step);
    return true;
}

bool do_ubo_array_index(TestRun *run, const Step *step) {
    run->block_offset = step->ints[0];
    return true;
}

bool do_subuniform(TestRun *run, const Step *step) {
    GLenum stage = (GLenum)step->ints[0];
    int index = programs_find_stage_index(stage);
    if (!REQUIRE_FUNCTION(run, glGetSubroutineIndex) || !programs_check_linked(run))
        return false;
    GLuint program = index < 0 ? 0 : run->stage_programs[index];
    if (!program)
        return test_run_fail(run, "there is no shader for that stage");
    GLint count = 0, location = glGetSubroutineUniformLocation(program, stage, step->words[0]);
    glGetProgramStageiv(program, stage, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS, &count);
    GLuint subroutine = glGetSubroutineIndex(program, stage, step->words[1]);
    if (location < 0 || location >= count || subroutine == GL_INVALID_INDEX)
        return test_run_fail(run, "the stage has no such uniform, or no such subroutine");
    if (!run->subroutines[index])
        run->subroutines[index] = g_array_new(false, true, sizeof(GLuint));
    g_array_set_size(run->subroutines[index], (guint)count);
    g_array_index(run->subroutines[index], GLuint, location) = subroutine;
    return true;
}

// GL takes a stage's subroutines all at once, so they are set at each draw.
void uniforms_select_subroutines(const TestRun *run) {
    for (int i = 0; i < SHADER_STAGE_COUNT; i++)
        if (run->subroutines[i])
            glUniformSubroutinesuiv(programs_get_stage(i), (GLsizei)run->subroutines[i]->len,
                                    &g_array_index(run->subroutines[i], GLuint, 0));
}
