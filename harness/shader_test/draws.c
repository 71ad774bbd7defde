// Vertex data, and the commands that run shaders.
#include "shader_test/test_run.h"

typedef struct {
    float positions[4][4], texcoords[4][2];
} Rect;

static void bind_vertex_array(TestRun *run, GLuint *array) {
    if (!*array)
        *array = test_run_create_object(run, OBJECT_VERTEX_ARRAY);
    glBindVertexArray(*array);
}

static bool set_attribute_pointer(TestRun *run, const Column *column, int stride) {
    GLint first = glGetAttribLocation(run->stage_programs[SHADER_STAGE_VERTEX], column->name);
    if (first < 0)
        return test_run_fail(run, "the vertex shader has no active input '%s'", column->name);
    GLuint location = (GLuint)(first + column->matrix_column);
    const void *offset = (const void *)(size_t)column->offset;
    if (column->read_as == SCALAR_FLOAT)
        glVertexAttribPointer(location, column->count, column->stored_type, false, stride, offset);
    else if (column->read_as != SCALAR_DOUBLE)
        glVertexAttribIPointer(location, column->count, column->stored_type, stride, offset);
    else if (REQUIRE_FUNCTION(run, glVertexAttribLPointer))
        glVertexAttribLPointer(location, column->count, column->stored_type, stride, offset);
    else
        return false;
    glEnableVertexAttribArray(location);
    return true;
}

bool draws_load_vertices(TestRun *run) {
    const VertexData *data = &run->script->vertices;
    if (!data->line)
        return true;
    run->line = data->line;
    bind_vertex_array(run, &run->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, test_run_create_object(run, OBJECT_BUFFER));
    glBufferData(GL_ARRAY_BUFFER, data->bytes->len, data->bytes->data, GL_STATIC_DRAW);
    for (guint i = 0; i < data->columns->len; i++)
        if (!set_attribute_pointer(run, &g_array_index(data->columns, Column, i), data->stride))
            return false;
    return true;
}

static void submit_draw(const TestRun *run, GLenum mode, int first, int count,
                        const int *instances) {
    uniforms_select_subroutines(run);
    if (instances)
        glDrawArraysInstanced(mode, first, count, *instances);
    else
        glDrawArrays(mode, first, count);
}

bool do_draw_arrays(TestRun *run, const Step *step) {
    const VertexData *data = &run->script->vertices;
    int first = step->ints[1], count = step->ints[2];
    if (!programs_check_linked(run))
        return false;
    if (count == 0)
        return test_run_fail(run, "it draws no vertex");
    if (data->line && count > data->rows - first)
        return test_run_fail(run, "[vertex data] has only %d rows", data->rows);
    bind_vertex_array(run, &run->vertex_array);
    submit_draw(run, (GLenum)step->ints[0], first, count,
                step->variant & DRAW_INSTANCED ? &step->ints[3] : NULL);
    return true;
}

static Rect make_rect(const Script *script, const Step *step) {
    const float *arguments = step->values.f;
    float x = arguments[0], y = arguments[1], width = arguments[2], height = arguments[3];
    if (step->variant & DRAW_ORTHO) {
        x = -1 + 2 * (x / script->width);
        y = -1 + 2 * (y / script->height);
        width = 2 * (width / script->width);
        height = 2 * (height / script->height);
    }
    Rect rect;
    for (int corner = 0; corner < 4; corner++) {
        bool right = corner & 1, top = corner & 2;
        rect.positions[corner][0] = right ? x + width : x;
        rect.positions[corner][1] = top ? y + height : y;
        rect.positions[corner][2] = 0;
        rect.positions[corner][3] = 1;
        rect.texcoords[corner][0] = right ? arguments[4] + arguments[6] : arguments[4];
        rect.texcoords[corner][1] = top ? arguments[5] + arguments[7] : arguments[5];
    }
    return rect;
}

static bool uses_gl_vertex(const TestRun *run) {
    GLuint program = run->stage_programs[SHADER_STAGE_VERTEX];
    return run->context_info->profile == PROFILE_COMPATIBILITY &&
           (!program || glGetAttribLocation(program, "piglit_vertex") < 0);
}

static void load_rect(TestRun *run, const Rect *rect, bool textured) {
    bind_vertex_array(run, &run->rect_array);
    if (!run->rect_buffer)
        run->rect_buffer = test_run_create_object(run, OBJECT_BUFFER);
    glBindBuffer(GL_ARRAY_BUFFER, run->rect_buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof *rect, rect, GL_STREAM_DRAW);
    const void *texcoords = (const void *)offsetof(Rect, texcoords);
    if (uses_gl_vertex(run)) {
        glVertexPointer(4, GL_FLOAT, 0, NULL);
        glTexCoordPointer(2, GL_FLOAT, 0, texcoords);
        glEnableClientState(GL_VERTEX_ARRAY);
        (textured ? glEnableClientState : glDisableClientState)(GL_TEXTURE_COORD_ARRAY);
    } else {
        glVertexAttribPointer(ATTRIBUTE_VERTEX, 4, GL_FLOAT, false, 0, NULL);
        glVertexAttribPointer(ATTRIBUTE_TEXCOORD, 2, GL_FLOAT, false, 0, texcoords);
        glEnableVertexAttribArray(ATTRIBUTE_VERTEX);
        (textured ? glEnableVertexAttribArray : glDisableVertexAttribArray)(ATTRIBUTE_TEXCOORD);
    }
}

bool do_draw_rect(TestRun *run, const Step *step) {
    bool patch = step->variant & DRAW_PATCH;
    if (!programs_check_linked(run) || (patch && !REQUIRE_FUNCTION(run, glPatchParameteri)))
        return false;
    Rect rect = make_rect(run->script, step);
    load_rect(run, &rect, step->variant & DRAW_TEXTURED);
    GLint patch_vertices = 0;
    if (patch) {
        glGetIntegerv(GL_PATCH_VERTICES, &patch_vertices);
        glPatchParameteri(GL_PATCH_VERTICES, 4);
    }
    submit_draw(run, patch ? GL_PATCHES : GL_TRIANGLE_STRIP, 0, 4,
                step->variant & DRAW_INSTANCED ? &step->ints[0] : NULL);
    if (patch)
        glPatchParameteri(GL_PATCH_VERTICES, patch_vertices);
    return true;
}

bool do_compute(TestRun *run, const Step *step) {
    const int *n = step->ints;
    bool has_group_size = step->int_count > 3;
    if (!programs_check_linked(run) || !REQUIRE_FUNCTION(run, glDispatchCompute) ||
        (has_group_size && !REQUIRE_FUNCTION(run, glDispatchComputeGroupSizeARB)))
        return false;
    uniforms_select_subroutines(run);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    if (has_group_size)
        glDispatchComputeGroupSizeARB(n[0], n[1], n[2], n[3], n[4], n[5]);
    else
        glDispatchCompute(n[0], n[1], n[2]);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    return true;
}
