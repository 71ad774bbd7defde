#include "instrument/experiment/program_variant.h"

#include <stdlib.h>

#include "glsl/cheap_fragment.h"
#include "glsl/pattern.h"
#include "instrument/capabilities.h"
#include "instrument/experiment/variant_uniforms.h"
#include "instrument/memory.h"
#include "instrument/reflection.h"

static void attach_shader(GLuint program, GLenum stage, const char *text) {
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
}

static GLuint clamp_to_unsigned(GLint value) {
    return value > 0 ? (GLuint)value : 0;
}

static void copy_feedback_varyings(GLuint source, GLuint destination) {
    ResourceList varyings = reflection_list_resources(source, RESOURCE_FEEDBACK_VARYING);
    const char **names = memory_allocate((size_t)varyings.count, sizeof *names);
    for (int i = 0; i < varyings.count; i++)
        names[i] = varyings.items[i].name;
    if (varyings.count > 0)
        gl->TransformFeedbackVaryings(
            destination, varyings.count, names,
            (GLenum)program_get_parameter(source, GL_TRANSFORM_FEEDBACK_BUFFER_MODE));
    free(names);
    reflection_free_list(&varyings);
}

// Copies what the workload may have set before it linked.
static void copy_link_settings(GLuint source, GLuint destination) {
    ResourceList inputs = reflection_list_resources(source, RESOURCE_INPUT);
    for (int i = 0; i < inputs.count; i++)
        gl->BindAttribLocation(destination, clamp_to_unsigned(inputs.items[i].location),
                               inputs.items[i].name);
    reflection_free_list(&inputs);
    ResourceList outputs = reflection_list_resources(source, RESOURCE_OUTPUT);
    for (int i = 0; i < outputs.count && gl_has_version(33, 0); i++)
        gl->BindFragDataLocationIndexed(destination, clamp_to_unsigned(outputs.items[i].location),
                                        clamp_to_unsigned(outputs.items[i].location_index),
                                        outputs.items[i].name);
    reflection_free_list(&outputs);
    copy_feedback_varyings(source, destination);
}

// The result borrows the resources' names.
static GlslVariable *convert_resources(const ResourceList *resources) {
    GlslVariable *variables = memory_allocate((size_t)resources->count, sizeof *variables);
    for (int i = 0; i < resources->count; i++) {
        const Resource *resource = &resources->items[i];
        variables[i] = (GlslVariable){resource->name, resource->type.name,
                                      resource->is_array ? resource->element_count : 0};
    }
    return variables;
}

static char *create_trivial_source(const Program *program, const char *text,
                                   const GlslShader *shader, bool keep_side_effects) {
    const Capabilities *capabilities = gl_get_capabilities();
    if (!capabilities->separate_shaders || !capabilities->program_interface_query)
        return NULL;
    // GL lists a fragment shader's inputs only when it is linked alone.
    GLuint fragment_program = gl->CreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &text);
    bool is_linked = program_get_parameter(fragment_program, GL_LINK_STATUS);
    ResourceList inputs = reflection_list_resources(fragment_program, RESOURCE_INPUT);
    ResourceList outputs = reflection_list_resources(program->name, RESOURCE_OUTPUT);
    gl->DeleteProgram(fragment_program);
    GlslVariable *input_variables = convert_resources(&inputs);
    GlslVariable *output_variables = convert_resources(&outputs);
    GlslTrivialOptions options = {
        input_variables,      output_variables,
        (size_t)inputs.count, (size_t)outputs.count,
        keep_side_effects,    keep_side_effects && program->alpha_affects_coverage};
    char *source = is_linked ? glsl_create_trivial_shader(shader, &options) : NULL;
    free(input_variables);
    free(output_variables);
    reflection_free_list(&inputs);
    reflection_free_list(&outputs);
    return source;
}

static bool has_side_effects(const Program *program, const GlslShader *shader) {
    return program->alpha_affects_coverage || glsl_has_side_effects(shader);
}

// Returns NULL on failure.
static char *rewrite_fragment_shader(const Program *program, VariantKind kind,
                                     const ShaderSource *fragment) {
    if (kind == VARIANT_TINY_TEXTURES)
        return memory_copy_string(fragment->text);
    GlslShader *shader = shader_preprocess(fragment->text);
    char *text =
        kind < VARIANT_TRIVIAL
            ? glsl_remove_fetches(shader, kind != VARIANT_NO_COORDINATES)
            : create_trivial_source(program, fragment->text, shader,
                                    kind == VARIANT_TRIVIAL && has_side_effects(program, shader));
    glsl_shader_free(shader);
    return text;
}

// False if the program cannot be rebuilt from `sources`. `*fragment` stays NULL if it has none.
static bool find_fragment_source(const ProgramSources *sources, const ShaderSource **fragment) {
    bool is_rewritable = sources->shader_count > 0;
    for (int i = 0; i < sources->shader_count; i++) {
        const ShaderSource *source = &sources->shaders[i];
        GlslShader *shader = shader_preprocess(source->text);
        // A subroutine's index differs from one program to another.
        is_rewritable &= *source->text && !shader->error &&
                         !glsl_find_pattern(shader->tokens, "subroutine", NULL);
        glsl_shader_free(shader);
        if (source->stage == GL_FRAGMENT_SHADER) {
            is_rewritable &= !*fragment;
            *fragment = source;
        }
    }
    return is_rewritable;
}

// Patches need a tessellation shader, and transform feedback needs its varyings.
static bool can_use_empty_variant(const Program *program) {
    for (int i = 0; i < program->sources.shader_count; i++)
        if (program->sources.shaders[i].stage == GL_TESS_EVALUATION_SHADER)
            return false;
    return program->sources.shader_count > 0 &&
           !(gl_get_capabilities()->transform_feedback &&
             program_get_parameter(program->name, GL_TRANSFORM_FEEDBACK_VARYINGS));
}

static unsigned analyze_sources(Program *program) {
    const unsigned fetch_kinds =
        1 << VARIANT_TINY_TEXTURES | 1 << VARIANT_NO_FETCHES | 1 << VARIANT_NO_COORDINATES;
    program_check_staleness(program);
    unsigned kinds = !program->is_stale && can_use_empty_variant(program) ? 1 << VARIANT_EMPTY : 0;
    const ShaderSource *fragment = NULL;
    if (program->is_stale || !find_fragment_source(&program->sources, &fragment))
        return kinds | fetch_kinds | 1 << VARIANT_TRIVIAL | 1 << VARIANT_BARE;
    if (!fragment)
        return kinds;
    program->fragment_source = fragment;
    GlslShader *shader = shader_preprocess(fragment->text);
    bool has_fetches = glsl_has_fetches(shader);
    program->has_open_loop = has_fetches && glsl_find_pattern(shader->tokens, "break|while", NULL);
    kinds |= 1 << VARIANT_TRIVIAL | (has_fetches ? fetch_kinds : 0) |
             (has_side_effects(program, shader) ? 1 << VARIANT_BARE : 0);
    glsl_shader_free(shader);
    return kinds;
}

unsigned program_variant_find_needed_kinds(Program *program) {
    if (!program->is_analyzed)
        program->needed_kinds = analyze_sources(program);
    program->is_analyzed = true;
    return program->needed_kinds;
}

// Returns an unlinked program, or 0 on failure.
static GLuint create_rewritten_program(const Program *program, VariantKind kind) {
    const ShaderSource *fragment = program->fragment_source;
    char *text = fragment ? rewrite_fragment_shader(program, kind, fragment) : NULL;
    if (!text)
        return 0;
    GLuint name = gl->CreateProgram();
    for (int i = 0; i < program->sources.shader_count; i++) {
        const ShaderSource *source = &program->sources.shaders[i];
        attach_shader(name, source->stage, source == fragment ? text : source->text);
    }
    free(text);
    copy_link_settings(program->name, name);
    return name;
}

static GLuint create_empty_program(void) {
#define EMPTY_MAIN "void main() { gl_Position = vec4(0.0, 0.0, 0.0, 1.0); }"
    GLuint name = gl->CreateProgram();
    attach_shader(name, GL_VERTEX_SHADER,
                  gl_has_version(33, 0) ? "#version 330\n" EMPTY_MAIN : EMPTY_MAIN);
    if (gl_get_capabilities()->is_es) // which links no program without a fragment shader
        attach_shader(name, GL_FRAGMENT_SHADER, "void main() {}");
    return name;
}

static bool link_variant(Program *program, VariantKind kind) {
    const ProgramVariant *variant = &program->variants[kind];
    gl->LinkProgram(variant->name);
    if (!program_get_parameter(variant->name, GL_LINK_STATUS))
        return false;
    GLuint current_name = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM);
    variant_uniforms_map(program, kind);
    variant_uniforms_copy(program, variant);
    gl->UseProgram(current_name);
    return true;
}

void program_variant_build(Program *program, VariantKind kind) {
    ProgramVariant *variant = &program->variants[kind];
    if (variant->name || variant->has_failed || program->is_stale ||
        !(program_variant_find_needed_kinds(program) >> kind & 1))
        return;
    instrument_begin_error_scope();
    if (program_can_unbind_current())
        variant->name = kind == VARIANT_EMPTY ? create_empty_program()
                                              : create_rewritten_program(program, kind);
    bool is_linked = variant->name && link_variant(program, kind);
    variant->has_failed = instrument_end_error_scope() != GL_NO_ERROR || !is_linked;
    if (variant->has_failed) {
        gl->DeleteProgram(variant->name);
        variant->name = 0;
    }
}
