#include "instrument/experiment/state_override.h"

#include <math.h>
#include <stdlib.h>

#include "instrument/experiment/compatibility.h"
#include "instrument/experiment/state_variable.h"
#include "instrument/memory.h"

// CHANGE_NO_PIXELS must remove the cost that grows with a primitive's area, and keep its fixed
// cost. A tiny primitive has only the second, and a large one almost only the first.
typedef enum { PIXELS_KEPT, PIXELS_UNWRITTEN, PIXELS_SCISSORED } PixelMode;
enum { MIN_UNWRITTEN_PIXELS = 16, MIN_SCISSORED_PIXELS = 128 };

struct StateOverride {
    Observer observer;
    unsigned flags;
    const ProgramBinding *binding;
    bool is_applied; // the driver's state is right for a draw in `pixel_mode`
    PixelMode pixel_mode;
    StateVariable variables[VARIABLE_COUNT];
};

static PixelMode select_pixel_mode(const StateOverride *override) {
    if (!(override->flags & CHANGE_NO_PIXELS))
        return PIXELS_KEPT;
    const Program *program = override->binding->program;
    double mean_pixel_count = program->pixel_count / fmax(program->primitive_count, 1);
    return mean_pixel_count < MIN_UNWRITTEN_PIXELS   ? PIXELS_KEPT
           : mean_pixel_count < MIN_SCISSORED_PIXELS ? PIXELS_UNWRITTEN
                                                     : PIXELS_SCISSORED;
}

static StateValue get_quarter_box(StateOverride *override) {
    StateValue box;
    if (state_variable_get_saved(&override->variables[VARIABLE_SCISSOR_TEST]).components[0])
        box = state_variable_get_saved(&override->variables[VARIABLE_SCISSOR_BOX]);
    else
        gl->GetIntegerv(GL_VIEWPORT, box.components);
    for (int i = 2; i < 4; i++)
        box.components[i] = box.components[i] / 2 + box.components[i] % 2;
    return box;
}

static void set_override(StateOverride *override, StateVariableId id, bool is_needed,
                         StateValue value) {
    if (is_needed)
        state_variable_override(&override->variables[id], value);
    else
        state_variable_restore(&override->variables[id]);
}

static void apply_overrides(StateOverride *override) {
    PixelMode mode = select_pixel_mode(override);
    if (override->is_applied && override->pixel_mode == mode)
        return;
    override->is_applied = true;
    override->pixel_mode = mode;
    const StateValue disabled = {{0}}, enabled = {{1}};
    unsigned flags = override->flags;

    // One pixel, because a driver may skip the whole draw for an empty box.
    bool is_one_pixel = mode == PIXELS_SCISSORED || (flags & (CHANGE_ONE_PRIMITIVE | CHANGE_CULL));
    bool is_quarter = !is_one_pixel && (flags & CHANGE_QUARTER_PIXELS);
    set_override(override, VARIABLE_SCISSOR_BOX, is_one_pixel || is_quarter,
                 is_quarter ? get_quarter_box(override) : (StateValue){{0, 0, 1, 1}});
    set_override(override, VARIABLE_SCISSOR_TEST, is_one_pixel || is_quarter, enabled);

    bool is_unwritten = mode == PIXELS_UNWRITTEN;
    set_override(override, VARIABLE_BLEND, is_unwritten || (flags & CHANGE_CHEAP_TARGET), disabled);
    set_override(override, VARIABLE_DEPTH_TEST, is_unwritten, disabled);
    set_override(override, VARIABLE_STENCIL_TEST, is_unwritten, disabled);
    set_override(override, VARIABLE_COLOR_MASK, is_unwritten, disabled);

    set_override(override, VARIABLE_CULL_FACE, flags & CHANGE_CULL, enabled);
    set_override(override, VARIABLE_CULL_FACE_MODE, flags & CHANGE_CULL,
                 (StateValue){{GL_FRONT_AND_BACK}});
    set_override(override, VARIABLE_RASTERIZER_DISCARD, flags & CHANGE_DISCARD, enabled);
}

// Returns the variable that the workload is about to access, which may end its override.
static StateVariable *access_variable(StateOverride *override, StateVariableId id) {
    override->is_applied &= !override->variables[id].is_overridden;
    return &override->variables[id];
}

static void release_variables(StateOverride *override) {
    override->is_applied = false;
    for (StateVariableId id = 0; id < VARIABLE_COUNT; id++)
        state_variable_release(&override->variables[id]);
}

static void record_enable(StateOverride *override, const EnableArguments *enable) {
    StateVariableId id = state_variable_find(enable->capability);
    if (id >= VARIABLE_SCISSOR_BOX)
        return;
    if (enable->indexed)
        state_variable_release(access_variable(override, id));
    else
        state_variable_record(access_variable(override, id), (StateValue){{enable->enabled}});
}

// `command` is the form that sets all indices from four integers, and fails on a negative size.
static void record_vector(StateVariable *variable, const GlCall *call, GlCommand command) {
    if (call->command != command || call->arguments[2].integer < 0 ||
        call->arguments[3].integer < 0) {
        state_variable_release(variable);
        return;
    }
    StateValue value;
    for (int i = 0; i < 4; i++)
        value.components[i] = command == COMMAND_glColorMask ? call->arguments[i].integer != 0
                                                             : (GLint)call->arguments[i].integer;
    state_variable_record(variable, value);
}

static CallAction prepare_call(void *data, GlCall *call) {
    StateOverride *override = data;
    switch (call->operation) {
    case OPERATION_DRAW:
        apply_overrides(override);
        break;
    case OPERATION_ENABLE:
        record_enable(override, &call->enable);
        break;
    case OPERATION_SCISSOR:
        record_vector(access_variable(override, VARIABLE_SCISSOR_BOX), call, COMMAND_glScissor);
        break;
    case OPERATION_COLOR_MASK:
        record_vector(access_variable(override, VARIABLE_COLOR_MASK), call, COMMAND_glColorMask);
        break;
    case OPERATION_CULL_FACE:
        state_variable_release(access_variable(override, VARIABLE_CULL_FACE_MODE));
        break;
    case OPERATION_VIEWPORT:
        override->is_applied = false;
        break;
    case OPERATION_GET_STATE: {
        StateVariableId id = state_variable_find(call->get_state.name);
        if (id < VARIABLE_COUNT)
            state_variable_restore(access_variable(override, id));
        break;
    }
    default: // the attribute stack, or a display list, which would record the calls that restore
        release_variables(override);
    }
    return CALL_FORWARD;
}

static void finish_call(void *data, GlCall *call) {
    StateOverride *override = data;
    if (call->operation != OPERATION_DRAW || call->draw.source != DRAW_DISPLAY_LIST)
        return;
    override->is_applied = false;
    for (StateVariableId id = 0; id < VARIABLE_COUNT; id++)
        state_variable_revalidate(&override->variables[id]);
}

static void handle_pass(void *data, const PassEvent *event) {
    if (event->boundary == PASS_BEGIN)
        release_variables(data);
}

StateOverride *state_override_attach(unsigned flags, const ProgramBinding *binding) {
    // Rasterizer discard came with transform feedback. Before it, culling is the closest change.
    if ((flags & CHANGE_DISCARD) && !gl_get_capabilities()->transform_feedback)
        flags = (flags & ~(unsigned)CHANGE_DISCARD) | CHANGE_CULL;
    OperationSet operations = OPERATION_BIT(DRAW) | OPERATION_BIT(ENABLE) | OPERATION_BIT(SCISSOR) |
                              OPERATION_BIT(GET_STATE) | OPERATION_BIT(ATTRIBUTE_STACK) |
                              OPERATION_BIT(DISPLAY_LIST) |
                              (flags & CHANGE_NO_PIXELS ? OPERATION_BIT(COLOR_MASK) : 0) |
                              (flags & CHANGE_CULL ? OPERATION_BIT(CULL_FACE) : 0) |
                              (flags & CHANGE_QUARTER_PIXELS ? OPERATION_BIT(VIEWPORT) : 0);
    StateOverride *override = memory_allocate(1, sizeof *override);
    override->observer =
        (Observer){operations, prepare_call, is_compatibility_context() ? finish_call : NULL,
                   handle_pass, .data = override};
    override->flags = flags;
    override->binding = binding;
    for (StateVariableId id = 0; id < VARIABLE_COUNT; id++)
        state_variable_init(&override->variables[id], id);
    instrument_attach_observer(&override->observer);
    return override;
}

void state_override_detach(StateOverride *override) {
    instrument_detach_observer(&override->observer);
    release_variables(override);
    free(override);
}
