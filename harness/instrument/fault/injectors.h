// The ways in which a fault alters a call, from which catalog.c defines the faults. Internal.
//
// A fault changes state only for the duration of one call. That is why no query sees it.
#pragma once

#include "glsl/rewriter.h"
#include "instrument/fault/fault.h"
#include "instrument/sampled_texture.h"

// A value of a piece of GL state, with the function that sets it.
typedef struct StateValue StateValue;
struct StateValue {
    void (*apply)(const StateValue *state);
    GLenum name;
    GLint index;
    GLuint program;
    SampledTexture texture;
    GLint int_values[8];
    GLfloat float_values[16];
};

// What the injectors know of one GL context.
typedef struct {
    ActivePrograms programs;
    bool is_capturing;    // by transform feedback
    StateValue *undo_log; // the original values of what the current call's fault has changed
    size_t undo_count;
} FaultContext;

// Alters the call's arguments, or state through fault_override_state(). Returns whether it did.
typedef bool FaultInjector(const Fault *fault, GlCall *call, FaultContext *context);

// The state variables that one GL function sets.
typedef struct {
    GLenum names[6];
    int value_count;
    void (*apply)(const StateValue *state);
} StateGroup;

enum { SUBSTITUTE_ANY = -1 };

struct Fault {
    const char *name;
    Feature feature;
    const char *doc;
    FaultInjector *inject; // NULL for a fault in the shader compiler
    GLenum precondition;   // state that must be nonzero for the fault to apply
    GLenum operands[2];    // each injector below says what these are
    struct {
        GLint from, to;
    } substitutions[2];
    // A fault in the shader compiler:
    GLenum stage; // 0 for every stage
    GlslRule rule;

    const StateGroup *state;
};

// Applies `altered` until the call has been made. Returns false if it equals `original`.
bool fault_override_state(FaultContext *context, const StateValue *original,
                          const StateValue *altered);

// Returns the value after the fault's `substitutions`.
GLint fault_substitute_value(const Fault *fault, GLint value);

// state_injectors.c
FaultInjector inject_disabled_capability; // `precondition` is the capability
FaultInjector inject_state_substitution;  // `substitutions` in `state`
FaultInjector inject_one_sided_stencil, inject_viewport_shift, inject_default_depth_range,
    inject_attachment_swap;
extern const StateGroup state_blend_factors, state_blend_equations, state_stencil_operations,
    state_front_face, state_depth_function, state_depth_mask, state_color_mask, state_multisample,
    state_polygon_mode;

// input_injectors.c
FaultInjector inject_sampling_substitution; // `substitutions` in the texture parameters `operands`
FaultInjector inject_mipmap_substitution;   // the same, for textures sampled with mipmaps
FaultInjector inject_stale_uniforms;        // `operands` are their types
FaultInjector inject_half_precision, inject_doubled_divisors, inject_halved_storage_ranges;

// argument_injectors.c
FaultInjector inject_dropped_primitive; // `operands` are the modes
FaultInjector inject_lost_update;       // `operands[0]` is GL_BUFFER or GL_TEXTURE
FaultInjector inject_dropped_instance, inject_zero_vertex_offset, inject_dropped_work_groups,
    inject_truncated_feedback, inject_nearest_blit;
