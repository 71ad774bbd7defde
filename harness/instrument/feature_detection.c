#include "instrument/feature_detection.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "glsl/pattern.h"
#include "instrument/capabilities.h"
#include "instrument/memory.h"
#include "instrument/program_sources.h"
#include "instrument/reflection.h"
#include "instrument/sampled_texture.h"
#include "instrument/work.h"

enum { CLIP_DISTANCE_COUNT = 8 }; // the minimum that GL guarantees

struct FeatureDetector {
    ObserverFactory factory;
    _Atomic FeatureSet features;
};

typedef struct {
    Observer observer;
    FeatureDetector *detector;
    ActivePrograms programs;
    GLuint *scanned_programs; // since the last link
    size_t scanned_count;
    bool is_capturing; // by transform feedback
} ContextDetector;

static FeatureSet select_feature(Feature feature, bool is_used) {
    return (FeatureSet)is_used << feature;
}

static FeatureSet detect_shader_features(const ShaderSource *source) {
    // No GL query reveals these.
    static const struct {
        Feature feature;
        const char *pattern;
    } patterns[] = {{FEATURE_DISCARD, "discard"},
                    {FEATURE_DERIVATIVES, "$use dFdx*|dFdy*|fwidth* ("},
                    {FEATURE_FRAG_DEPTH, "gl_FragDepth|gl_FragDepthEXT"},
                    {FEATURE_SHARED, "shared $identifier"},
                    {FEATURE_ATOMICS,
                     "$use atomicAdd|atomicMin|atomicMax|atomicAnd|atomicOr|atomicXor|"
                     "atomicExchange|atomicCompSwap|atomicCounter*|imageAtomic* ("},
                    {FEATURE_IMAGES, "$use imageLoad|imageStore|imageAtomic* ("}};
    FeatureSet features =
        select_feature(FEATURE_GEOMETRY, source->stage == GL_GEOMETRY_SHADER) |
        select_feature(FEATURE_TESSELLATION, source->stage == GL_TESS_EVALUATION_SHADER);
    GlslShader *shader = shader_preprocess(source->text);
    for (size_t i = 0; i < ARRAY_LENGTH(patterns); i++)
        features |= select_feature(patterns[i].feature,
                                   glsl_find_pattern(shader->tokens, patterns[i].pattern, NULL));
    glsl_shader_free(shader);
    return features;
}

static bool has_resources(GLuint program, ResourceKind kind) {
    ResourceList list = reflection_list_resources(program, kind);
    bool found = list.count > 0;
    reflection_free_list(&list);
    return found;
}

static FeatureSet detect_program_features(ContextDetector *context, GLuint program) {
    for (size_t i = 0; i < context->scanned_count; i++)
        if (context->scanned_programs[i] == program)
            return 0;
    context->scanned_programs =
        memory_grow_array(context->scanned_programs, context->scanned_count, sizeof program);
    context->scanned_programs[context->scanned_count++] = program;
    FeatureSet features =
        select_feature(FEATURE_SHADERS, true) |
        select_feature(FEATURE_UNIFORM_BLOCKS, has_resources(program, RESOURCE_UNIFORM_BLOCK)) |
        select_feature(FEATURE_STORAGE, has_resources(program, RESOURCE_STORAGE_BLOCK));
    ProgramSources sources = program_sources_copy(program);
    for (int i = 0; i < sources.shader_count; i++)
        features |= detect_shader_features(&sources.shaders[i]);
    program_sources_free(&sources);
    return features;
}

static FeatureSet detect_texture_features(SampledTexture texture) {
    GLint format = sampled_texture_get_level_parameter(texture, GL_TEXTURE_INTERNAL_FORMAT);
    bool is_anisotropic = gl_get_capabilities()->texture_anisotropy &&
                          sampled_texture_get_parameter(texture, GL_TEXTURE_MAX_ANISOTROPY) > 1;
    return select_feature(FEATURE_TEXTURES, true) |
           select_feature(FEATURE_FILTERING, sampled_texture_get_parameter(
                                                 texture, GL_TEXTURE_MAG_FILTER) == GL_LINEAR) |
           select_feature(FEATURE_MIPMAPS, sampled_texture_uses_mipmaps(texture)) |
           select_feature(FEATURE_ANISOTROPY, is_anisotropic) |
           select_feature(FEATURE_CUBE_MAPS, texture.target == GL_TEXTURE_CUBE_MAP ||
                                                 texture.target == GL_TEXTURE_CUBE_MAP_ARRAY) |
           select_feature(FEATURE_LAYERS,
                          sampled_texture_get_level_parameter(texture, GL_TEXTURE_DEPTH) > 1) |
           select_feature(FEATURE_SHADOW, texture.is_shadow) |
           select_feature(FEATURE_COMPRESSION,
                          sampled_texture_get_level_parameter(texture, GL_TEXTURE_COMPRESSED)) |
           select_feature(FEATURE_SRGB, format == GL_SRGB8 || format == GL_SRGB8_ALPHA8);
}

static FeatureSet detect_uniform_features(const ActiveUniform *uniform) {
    SampledTexture texture;
    if (sampled_texture_find(uniform, &texture))
        return detect_texture_features(texture);
    GLenum target = uniform->type.texture_target;
    return select_feature(target == GL_TEXTURE_BUFFER ? FEATURE_BUFFER_TEXTURES
                          : target                    ? FEATURE_TEXTURES
                                                      : FEATURE_UNIFORMS,
                          true);
}

static FeatureSet detect_shading_features(ContextDetector *context, const GlCall *call) {
    ActivePrograms *programs = &context->programs;
    active_programs_update(programs, call);
    FeatureSet features = 0;
    for (int i = 0; i < MAX_ACTIVE_PROGRAMS && programs->names[i]; i++)
        features |= detect_program_features(context, programs->names[i]);
    for (int i = 0; i < programs->uniform_count; i++)
        features |= detect_uniform_features(&programs->uniforms[i]);
    return features;
}

static GLint get_attachment_parameter(GLenum attachment, GLenum name) {
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

static bool is_float_target_bound(void) {
    GLenum attachment = (GLenum)gl_get_integer(GL_DRAW_BUFFER0);
    return attachment && gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) &&
           get_attachment_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) &&
           get_attachment_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) ==
               GL_FLOAT;
}

// A query that the context lacks fails, and leaves the value that means "unused".
static FeatureSet detect_state_features(void) {
    static const struct {
        Feature feature;
        GLenum name;
    } switches[] = {{FEATURE_RESTART, GL_PRIMITIVE_RESTART},
                    {FEATURE_CULLING, GL_CULL_FACE},
                    {FEATURE_POLYGON_OFFSET, GL_POLYGON_OFFSET_FILL},
                    {FEATURE_POLYGON_OFFSET, GL_POLYGON_OFFSET_LINE},
                    {FEATURE_SRGB, GL_FRAMEBUFFER_SRGB},
                    {FEATURE_SCISSOR, GL_SCISSOR_TEST},
                    {FEATURE_STENCIL, GL_STENCIL_TEST},
                    {FEATURE_DEPTH, GL_DEPTH_TEST},
                    {FEATURE_DEPTH_CLAMP, GL_DEPTH_CLAMP},
                    {FEATURE_BLENDING, GL_BLEND},
                    {FEATURE_LOGIC_OP, GL_COLOR_LOGIC_OP},
                    {FEATURE_MULTISAMPLE, GL_SAMPLE_BUFFERS},
                    {FEATURE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE},
                    {FEATURE_MULTIPLE_TARGETS, GL_DRAW_BUFFER1}};
    FeatureSet features = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(switches); i++)
        features |= select_feature(switches[i].feature, gl_get_integer(switches[i].name));
    for (GLenum i = 0; i < CLIP_DISTANCE_COUNT; i++)
        features |= select_feature(FEATURE_CLIP, gl->IsEnabled(GL_CLIP_DISTANCE0 + i));
    GLint mask[4] = {0}, polygon_modes[2] = {GL_FILL};
    gl->GetIntegerv(GL_COLOR_WRITEMASK, mask);
    gl->GetIntegerv(GL_POLYGON_MODE, polygon_modes);
    return features | select_feature(FEATURE_FLOAT_TARGETS, is_float_target_bound()) |
           select_feature(FEATURE_COLOR_MASK, !(mask[0] && mask[1] && mask[2] && mask[3])) |
           select_feature(FEATURE_POLYGON_MODE, polygon_modes[0] != GL_FILL);
}

static FeatureSet detect_draw_features(const DrawArguments *draw) {
    GLenum mode = draw->mode;
    bool is_lines = (mode >= GL_LINES && mode <= GL_LINE_STRIP) || mode == GL_LINES_ADJACENCY ||
                    mode == GL_LINE_STRIP_ADJACENCY;
    return select_feature(mode == GL_POINTS ? FEATURE_POINTS
                          : is_lines        ? FEATURE_LINES
                                            : FEATURE_TRIANGLES,
                          true) |
           select_feature(FEATURE_INDICES, draw->indexed) |
           select_feature(FEATURE_INSTANCING, draw->instance_count > 1) |
           select_feature(FEATURE_INDIRECT, draw->source == DRAW_INDIRECT);
}

static FeatureSet detect_call_features(ContextDetector *context, const GlCall *call) {
    switch (call->operation) {
    case OPERATION_DRAW:
        return detect_draw_features(&call->draw) | detect_state_features() |
               select_feature(FEATURE_FEEDBACK, context->is_capturing) |
               detect_shading_features(context, call);
    case OPERATION_DISPATCH:
        return select_feature(FEATURE_COMPUTE, true) |
               select_feature(FEATURE_INDIRECT, call->dispatch.indirect) |
               detect_shading_features(context, call);
    case OPERATION_BLIT:
        return select_feature(FEATURE_BLIT, true);
    default:
        return select_feature(FEATURE_UPDATES, work_is_partial_update(call));
    }
}

static CallAction observe_call(void *data, GlCall *call) {
    ContextDetector *context = data;
    if (call->operation == OPERATION_LINK) {
        active_programs_clear(&context->programs);
        context->scanned_count = 0;
    } else if (FEEDBACK_OPERATIONS >> call->operation & 1) {
        context->is_capturing = call->operation == OPERATION_BEGIN_FEEDBACK;
    } else {
        context->detector->features |= detect_call_features(context, call);
    }
    return CALL_FORWARD;
}

static Observer *create_observer(void *detector) {
    ContextDetector *context = memory_allocate(1, sizeof *context);
    context->detector = detector;
    context->observer =
        (Observer){OPERATION_BIT(DRAW) | OPERATION_BIT(DISPATCH) | OPERATION_BIT(BLIT) |
                       OPERATION_BIT(UPLOAD) | OPERATION_BIT(LINK) | FEEDBACK_OPERATIONS,
                   observe_call, .data = context, .isolates_errors = true};
    return &context->observer;
}

static void destroy_observer(Observer *observer) {
    ContextDetector *context = observer->data;
    active_programs_clear(&context->programs);
    free(context->scanned_programs);
    free(context);
}

FeatureDetector *feature_detection_begin(void) {
    FeatureDetector *detector = memory_allocate(1, sizeof *detector);
    detector->factory = (ObserverFactory){create_observer, destroy_observer, detector};
    instrument_add_factory(&detector->factory);
    return detector;
}

FeatureSet feature_detection_get_features(const FeatureDetector *detector) {
    return detector->features;
}

FeatureSet feature_detection_end(FeatureDetector *detector) {
    instrument_remove_factory(&detector->factory);
    FeatureSet features = detector->features;
    free(detector);
    return features;
}
