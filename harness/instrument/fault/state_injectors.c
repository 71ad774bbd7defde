// Faults in the fixed-function state of a draw call.
#include "instrument/capabilities.h"
#include "instrument/fault/injectors.h"
#include "instrument/memory.h"
#include "instrument/observer.h"

// Each draw buffer has its own blend state and colour mask, and a query returns the first's. So
// where they can differ, only the first is set.
static bool has_indexed_draw_buffers(void) {
    return gl_has_version(30, 32);
}

static void apply_capability(const StateValue *state) {
    if (state->name == GL_BLEND && has_indexed_draw_buffers())
        (state->int_values[0] ? gl->Enablei : gl->Disablei)(GL_BLEND, 0);
    else
        (state->int_values[0] ? gl->Enable : gl->Disable)(state->name);
}

bool inject_disabled_capability(const Fault *fault, GlCall *call, FaultContext *context) {
    return call->operation == OPERATION_DRAW &&
           fault_override_state(
               context, &(StateValue){apply_capability, fault->precondition, .int_values = {true}},
               &(StateValue){apply_capability, fault->precondition, .int_values = {false}});
}

static void apply_blend_factors(const StateValue *state) {
    const GLenum *factors = (const GLenum *)state->int_values;
    if (gl_get_capabilities()->indexed_blend_functions)
        gl->BlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    else
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
}

static void apply_blend_equations(const StateValue *state) {
    GLenum rgb = (GLenum)state->int_values[0], alpha = (GLenum)state->int_values[1];
    bool indexed = gl_get_capabilities()->indexed_blend_functions;
    if (rgb == alpha && indexed) // the separate forms reject the advanced equations
        gl->BlendEquationi(0, rgb);
    else if (rgb == alpha)
        gl->BlendEquation(rgb);
    else if (indexed)
        gl->BlendEquationSeparatei(0, rgb, alpha);
    else
        gl->BlendEquationSeparate(rgb, alpha);
}

static void apply_stencil_operations(const StateValue *state) {
    const GLenum *operations = (const GLenum *)state->int_values;
    gl->StencilOpSeparate(GL_FRONT, operations[0], operations[1], operations[2]);
    gl->StencilOpSeparate(GL_BACK, operations[3], operations[4], operations[5]);
}

static void apply_front_face(const StateValue *state) {
    gl->FrontFace((GLenum)state->int_values[0]);
}

static void apply_depth_function(const StateValue *state) {
    gl->DepthFunc((GLenum)state->int_values[0]);
}

static void apply_depth_mask(const StateValue *state) {
    gl->DepthMask(state->int_values[0] != 0);
}

static void apply_color_mask(const StateValue *state) {
    const GLint *mask = state->int_values;
    if (has_indexed_draw_buffers())
        gl->ColorMaski(0, mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    else
        gl->ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
}

// Only the compatibility profile has a separate mode for back faces.
static void apply_polygon_mode(const StateValue *state) {
    GLenum front_mode = (GLenum)state->int_values[0], back_mode = (GLenum)state->int_values[1];
    gl->PolygonMode(GL_FRONT_AND_BACK, front_mode);
    if (back_mode != front_mode)
        gl->PolygonMode(GL_BACK, back_mode);
}

const StateGroup state_blend_factors = {
    {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA},
    4,
    apply_blend_factors};
const StateGroup state_blend_equations = {
    {GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA}, 2, apply_blend_equations};
const StateGroup state_stencil_operations = {
    {GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_BACK_FAIL,
     GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS},
    6,
    apply_stencil_operations};
const StateGroup state_front_face = {{GL_FRONT_FACE}, 1, apply_front_face};
const StateGroup state_depth_function = {{GL_DEPTH_FUNC}, 1, apply_depth_function};
const StateGroup state_depth_mask = {{GL_DEPTH_WRITEMASK}, 1, apply_depth_mask};
const StateGroup state_color_mask = {{GL_COLOR_WRITEMASK}, 4, apply_color_mask};
const StateGroup state_multisample = {{GL_MULTISAMPLE}, 1, apply_capability};
const StateGroup state_polygon_mode = {{GL_POLYGON_MODE}, 2, apply_polygon_mode};

// A variable with several components is the only one in its group. False if the context lacks it.
static bool read_state_group(const StateGroup *group, StateValue *state) {
    *state = (StateValue){group->apply, .name = group->names[0]};
    instrument_begin_error_scope();
    for (size_t i = 0; i < ARRAY_LENGTH(group->names) && group->names[i]; i++)
        gl->GetIntegerv(group->names[i], &state->int_values[i]);
    return instrument_end_error_scope() == GL_NO_ERROR;
}

bool inject_state_substitution(const Fault *fault, GlCall *call, FaultContext *context) {
    StateValue original;
    if (call->operation != OPERATION_DRAW || !read_state_group(fault->state, &original))
        return false;
    if (fault->state == &state_polygon_mode && !original.int_values[1])
        original.int_values[1] = original.int_values[0]; // a core profile may return one value
    StateValue altered = original;
    for (int i = 0; i < fault->state->value_count; i++)
        altered.int_values[i] = fault_substitute_value(fault, original.int_values[i]);
    return fault_override_state(context, &original, &altered);
}

bool inject_one_sided_stencil(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    StateValue original;
    if (call->operation != OPERATION_DRAW ||
        !read_state_group(&state_stencil_operations, &original))
        return false;
    StateValue altered = original;
    for (int i = 0; i < 3; i++)
        altered.int_values[3 + i] = original.int_values[i];
    return fault_override_state(context, &original, &altered);
}

// glViewport() would also overwrite the other elements of a viewport array.
static void apply_viewport(const StateValue *state) {
    const GLfloat *box = state->float_values;
    if (gl_has_version(41, 0))
        gl->ViewportIndexedfv(0, box);
    else
        gl->Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

bool inject_viewport_shift(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    if (call->operation != OPERATION_DRAW)
        return false;
    StateValue original = {.apply = apply_viewport};
    gl->GetFloatv(GL_VIEWPORT, original.float_values);
    StateValue altered = original;
    altered.float_values[0]++;
    return fault_override_state(context, &original, &altered);
}

static void apply_depth_range(const StateValue *state) {
    const GLfloat *range = state->float_values;
    if (gl_has_version(41, 0))
        gl->DepthRangeIndexed(0, range[0], range[1]);
    else if (gl_get_capabilities()->is_es)
        gl->DepthRangef(range[0], range[1]);
    else
        gl->DepthRange(range[0], range[1]);
}

bool inject_default_depth_range(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    if (call->operation != OPERATION_DRAW)
        return false;
    StateValue original = {.apply = apply_depth_range};
    gl->GetFloatv(GL_DEPTH_RANGE, original.float_values);
    return fault_override_state(context, &original,
                                &(StateValue){apply_depth_range, .float_values = {0, 1}});
}

static void apply_draw_buffers(const StateValue *state) {
    gl->DrawBuffers(state->index, (const GLenum *)state->int_values);
}

// OpenGL ES allows only attachment i, or none, as draw buffer i.
bool inject_attachment_swap(const Fault *fault, GlCall *call, FaultContext *context) {
    (void)fault;
    if (call->operation != OPERATION_DRAW || gl_get_capabilities()->is_es)
        return false;
    StateValue original = {apply_draw_buffers, .index = ARRAY_LENGTH(original.int_values)};
    for (GLint i = 0; i < original.index; i++)
        original.int_values[i] = gl_get_integer(GL_DRAW_BUFFER0 + (GLenum)i);
    StateValue altered = original;
    altered.int_values[0] = original.int_values[1];
    altered.int_values[1] = original.int_values[0];
    return fault_override_state(context, &original, &altered);
}
