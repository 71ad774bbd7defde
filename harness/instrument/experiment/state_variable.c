#include "instrument/experiment/state_variable.h"

#include <string.h>

#include "instrument/capabilities.h"

static const GLenum variable_names[VARIABLE_COUNT] = {
    GL_SCISSOR_TEST,       GL_BLEND,       GL_DEPTH_TEST,      GL_STENCIL_TEST,  GL_CULL_FACE,
    GL_RASTERIZER_DISCARD, GL_SCISSOR_BOX, GL_COLOR_WRITEMASK, GL_CULL_FACE_MODE};

StateVariableId state_variable_find(GLenum name) {
    StateVariableId id = 0;
    while (id < VARIABLE_COUNT && variable_names[id] != name)
        id++;
    return id;
}

static int query_index_count(StateVariableId id) {
    if (id == VARIABLE_BLEND || id == VARIABLE_COLOR_MASK)
        return gl_has_version(30, 32) ? gl_get_integer(GL_MAX_DRAW_BUFFERS) : 1;
    if (id == VARIABLE_SCISSOR_TEST || id == VARIABLE_SCISSOR_BOX)
        return gl_has_version(41, 0) || gl_has_extension("GL_ARB_viewport_array")
                   ? gl_get_integer(GL_MAX_VIEWPORTS)
                   : 1;
    return 1;
}

void state_variable_init(StateVariable *variable, StateVariableId id) {
    int index_count = query_index_count(id);
    *variable = (StateVariable){
        id, .index_count = index_count < MAX_STATE_INDICES ? index_count : MAX_STATE_INDICES};
}

static bool are_values_equal(const StateValue *left, const StateValue *right) {
    return memcmp(left, right, sizeof *left) == 0;
}

static StateValue read_value(const StateVariable *variable, GLuint index) {
    GLenum name = variable_names[variable->id];
    StateValue value = {0};
    if (variable->id < VARIABLE_SCISSOR_BOX)
        value.components[0] = index ? gl->IsEnabledi(name, index) : gl->IsEnabled(name);
    else if (index)
        gl->GetIntegeri_v(name, index, value.components);
    else
        gl->GetIntegerv(name, value.components);
    return value;
}

static void write_all_indices(const StateVariable *variable, const StateValue *value) {
    const GLint *components = value->components;
    if (variable->id == VARIABLE_SCISSOR_BOX)
        gl->Scissor(components[0], components[1], components[2], components[3]);
    else if (variable->id == VARIABLE_COLOR_MASK)
        gl->ColorMask(components[0], components[1], components[2], components[3]);
    else if (variable->id == VARIABLE_CULL_FACE_MODE)
        gl->CullFace((GLenum)components[0]);
    else
        (components[0] ? gl->Enable : gl->Disable)(variable_names[variable->id]);
}

static void write_index(const StateVariable *variable, GLuint index, const StateValue *value) {
    const GLint *components = value->components;
    if (variable->id == VARIABLE_SCISSOR_BOX)
        gl->ScissorIndexedv(index, components);
    else if (variable->id == VARIABLE_COLOR_MASK)
        gl->ColorMaski(index, components[0], components[1], components[2], components[3]);
    else
        (components[0] ? gl->Enablei : gl->Disablei)(variable_names[variable->id], index);
}

StateValue state_variable_get_saved(StateVariable *variable) {
    if (variable->saved_count > 0)
        return variable->saved_values[0];
    variable->saved_count = 1;
    for (int i = 0; i < variable->index_count; i++) {
        variable->saved_values[i] = read_value(variable, (GLuint)i);
        if (!are_values_equal(&variable->saved_values[i], &variable->saved_values[0]))
            variable->saved_count = variable->index_count;
    }
    return variable->saved_values[0];
}

void state_variable_override(StateVariable *variable, StateValue value) {
    if (variable->is_overridden && are_values_equal(&variable->override_value, &value))
        return;
    state_variable_get_saved(variable);
    write_all_indices(variable, &value);
    variable->is_overridden = true;
    variable->override_value = value;
}

void state_variable_restore(StateVariable *variable) {
    if (!variable->is_overridden)
        return;
    variable->is_overridden = false;
    write_all_indices(variable, &variable->saved_values[0]);
    for (int i = 1; i < variable->saved_count; i++)
        write_index(variable, (GLuint)i, &variable->saved_values[i]);
}

void state_variable_record(StateVariable *variable, StateValue value) {
    variable->is_overridden = false;
    variable->saved_count = 1;
    variable->saved_values[0] = value;
}

void state_variable_release(StateVariable *variable) {
    state_variable_restore(variable);
    variable->saved_count = 0;
}

void state_variable_revalidate(StateVariable *variable) {
    if (variable->is_overridden) {
        StateValue value = read_value(variable, 0);
        variable->is_overridden = are_values_equal(&value, &variable->override_value);
    }
    if (!variable->is_overridden)
        variable->saved_count = 0;
}
