// Fixed-function state variables that can be overridden, and restored to the workload's values.
#pragma once

#include "instrument/call.h"

typedef enum {
    VARIABLE_SCISSOR_TEST,
    VARIABLE_BLEND,
    VARIABLE_DEPTH_TEST,
    VARIABLE_STENCIL_TEST,
    VARIABLE_CULL_FACE,
    VARIABLE_RASTERIZER_DISCARD,
    VARIABLE_SCISSOR_BOX, // the variables before this one are capabilities of glEnable()
    VARIABLE_COLOR_MASK,
    VARIABLE_CULL_FACE_MODE,
    VARIABLE_COUNT,
} StateVariableId;

enum { MAX_STATE_INDICES = 32 }; // viewports or draw buffers

// Unused components are 0.
typedef struct {
    GLint components[4];
} StateValue;

typedef struct {
    StateVariableId id;
    int index_count;    // 1 unless the context has a value for each viewport or draw buffer
    int saved_count;    // 0 if unknown, 1 if all indices have one value, else `index_count`
    bool is_overridden; // the driver has `override_value` at every index
    StateValue override_value;
    StateValue saved_values[MAX_STATE_INDICES]; // the workload's
} StateVariable;

// The name of glEnable() or glGet*() selects a variable; VARIABLE_COUNT for any other name.
StateVariableId state_variable_find(GLenum name);

void state_variable_init(StateVariable *variable, StateVariableId id);

// The workload's value at index 0. Queries the driver only if it is unknown.
StateValue state_variable_get_saved(StateVariable *variable);

// Each makes no GL call if the driver has the value already.
void state_variable_override(StateVariable *variable, StateValue value);
void state_variable_restore(StateVariable *variable);

// Before a call that sets every index to `value`.
void state_variable_record(StateVariable *variable, StateValue value);

// Before calls with an unknown effect on the variable: restores it, and forgets its value.
void state_variable_release(StateVariable *variable);

// After unobserved calls: if the driver no longer has the override, its value is the workload's.
void state_variable_revalidate(StateVariable *variable);
