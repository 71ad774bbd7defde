// A scene without C is a list of passes, of which the last draws the output image. Setup resolves
// the case's settings, so that a frame consists of little more than binds and draw calls.
#pragma once

#include "workload/plugin/program.h"

typedef struct ModelDrawList ModelDrawList;

typedef struct {
    const GaTexture *textures[2]; // for even and odd frames
    GLuint sampler;               // 0 for the texture's own parameters
    bool regenerate_mipmaps;      // in each frame, because the texture is a pass's output
} TextureBinding;

typedef struct {
    GLuint buffer;
    GLint size;
    uint8_t *bytes;
} UniformBlock;

typedef struct {
    const char *name;
    const PassSpec *spec; // from pass_specs_resolve()
    const DrawSpec
        *overrides; // its entry in "passes", without inherited keys; empty if it has none
    bool is_output;
    // For even and odd frames; they differ only if the pass reads itself. Those of the output pass
    // are the screen.
    GaTarget *targets[2];
    bool is_read_next_frame;

    GaProgram *program;
    const ShaderFile *sources[PROGRAM_MAX_STAGES];
    int source_count;
    const char *fragment_path;
    GHashTable *declared_uniforms; // name -> array length, or 0 unless the source has a literal
    GHashTable *active_uniforms;   // name -> Resource

    UniformBlock *blocks;
    int block_count;
    GArray *frame_uniforms;   // those that change from frame to frame
    GArray *texture_bindings; // by texture unit

    ModelDrawList *model_draws;  // NULL without "mesh"
    GaMesh *fullscreen_triangle; // for "vertex" without "mesh"
} Pass;

typedef struct {
    Pass *passes;
    int pass_count;
    int compiled_count;     // pass_count, less the output pass if "show" leaves it without shaders
    const Pass *shown_pass; // the pass that "show" names, or NULL
    GHashTable *textures;   // loaded from files, by path and sampling parameters
    GHashTable *models;     // by path
} Scene;

static inline bool pass_has_param(const Pass *pass, const char *name) {
    return MAP_FIND(&pass->spec->draw.params, name) != NULL;
}

static inline const TextureSpec *pass_find_texture(const Pass *pass, const char *sampler) {
    return MAP_FIND(&pass->spec->draw.textures, sampler);
}

// pass_specs.c, which makes no GL call

// Returns a scene whose `passes` end with the output pass and have inherited the case's and the
// selected mutant's settings. Its `draw` is empty. The session owns it.
const SceneSpec *pass_specs_resolve(Session *session, const CaseSettings *settings);

// Whether a pass of a resolved scene reads a result of the previous frame.
bool pass_specs_have_feedback(const SceneSpec *scene);

// The mutant that `settings` selects, or NULL.
const MutantSpec *pass_specs_find_mutant(const CaseSettings *settings);

// pass_program.c

void pass_program_build(Ga *ga, Pass *pass);

// Adds the uniforms that any branch of `source` declares to a table like Pass.declared_uniforms.
void pass_program_collect_uniforms(const ShaderFile *source, GHashTable *declared);

// Adds the identifiers that any branch of `source` uses to a set. A #define is not a use.
void pass_program_collect_identifiers(const ShaderFile *source, GHashTable *identifiers);

// uniforms.c. The setters apply to the current program, and ignore an inactive uniform.

void uniforms_reflect(Ga *ga, Pass *pass);
void uniforms_set_param(Ga *ga, Pass *pass, const char *name, const Value *value);
void uniforms_upload_blocks(Ga *ga, Pass *pass);

// Sets one element. Numbers beyond its type's size are ignored, and missing ones are 0.
void uniforms_set_element(Pass *pass, const Resource *uniform, int element, const double *numbers,
                          int count);

// For a value that glassay supplies. A parameter of the same name takes precedence.
void uniforms_set_default(Pass *pass, const char *name, const double *numbers, int count);
void uniforms_set_default_floats(Pass *pass, const char *name, const float *numbers, int count);

// Whether the pass has this uniform, active or optimised out.
bool uniforms_is_declared(const Pass *pass, const char *name);

// The type of an active uniform, or 0.
GLenum uniforms_get_type(const Pass *pass, const char *name);

// The sorted names of the active samplers, with one entry for each array element.
GPtrArray *uniforms_list_samplers(const Pass *pass);

// builtin_uniforms.c: the resolution, the time and Shadertoy's other inputs

void builtin_uniforms_init(Ga *ga, Pass *pass);
void builtin_uniforms_update(Pass *pass, const GaFrame *frame);

// texture_bindings.c

void texture_bindings_resolve(Ga *ga, Scene *scene, Pass *pass);
void texture_bindings_apply(const Pass *pass, int frame_parity);

// Takes the size, the pixels and a 16-bit format from `image`, and the rest from `desc`.
GaTexture *scene_upload_image(Ga *ga, const Image *image, GaTextureDesc desc);

// Raises an input error if there is no such pass, or if it is the output pass.
Pass *scene_get_buffer_pass(Ga *ga, const Scene *scene, const char *name);

// model_draws.c

// Call it after texture_bindings_resolve(), as it takes the texture units that follow.
ModelDrawList *model_draws_create(Ga *ga, Scene *scene, Pass *pass);
void model_draws_submit(Ga *ga, const ModelDrawList *list);

// Whether the pass has a model whose materials provide this sampler's texture.
bool model_draws_provide_sampler(const Pass *pass, const char *sampler);

// model_camera.c

GaCamera model_camera_create(Ga *ga, const Pass *pass, const vec3s bounds[2]);

// name_validation.c

// Raises an input error for a parameter, texture or define that no shader uses.
void scene_validate_names(Ga *ga, const Scene *scene);

// reference_invariant.c

// NULL if the case has no reference, or disables it.
const ReferenceSpec *reference_get_spec(const CaseSettings *settings);

// Returns a copy of `settings` with its reference's changes applied. The caller frees it.
CaseSettings *reference_create_settings(const CaseSettings *settings);

void reference_check_invariant(Ga *ga);
