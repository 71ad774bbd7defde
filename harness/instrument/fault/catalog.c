// Every fault, in the order of the pipeline.
#include <string.h>

#include "instrument/fault/injectors.h"
#include "instrument/memory.h"

static const Fault faults[] = {
    // Draw calls and uploads
    {"last_triangle_dropped", FEATURE_TRIANGLES, "A draw call loses its last triangle",
     inject_dropped_primitive, .operands = {GL_TRIANGLES, GL_TRIANGLE_STRIP}},
    {"last_line_dropped", FEATURE_LINES, "A draw call loses its last line",
     inject_dropped_primitive, .operands = {GL_LINES, GL_LINE_STRIP}},
    {"vertex_offset_ignored", FEATURE_TRIANGLES, "The first and the base vertex are taken as 0",
     .inject = inject_zero_vertex_offset},
    {"last_instance_dropped", FEATURE_INSTANCING, "An instanced draw loses its last instance",
     .inject = inject_dropped_instance},
    {"divisor_doubled", FEATURE_INSTANCING, "Instanced attributes advance at half their rate",
     .inject = inject_doubled_divisors},
    {"instance_id_even", FEATURE_INSTANCING, "gl_InstanceID loses its lowest bit",
     .stage = GL_VERTEX_SHADER,
     .rule = {"$use gl_InstanceID", .replacement = "(gl_InstanceID & ~1)"}},
    {"stale_buffer", FEATURE_UPDATES, "glBufferSubData() is lost", inject_lost_update,
     .operands = {GL_BUFFER}},
    {"stale_texture", FEATURE_UPDATES, "glTexSubImage2D() is lost", inject_lost_update,
     .operands = {GL_TEXTURE}},

    // Uniforms and arithmetic
    {"stale_uniform", FEATURE_UNIFORMS, "A vector uniform keeps its value from the draw before",
     inject_stale_uniforms, .operands = {GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
    {"stale_matrix", FEATURE_UNIFORMS, "A matrix uniform keeps its value from the draw before",
     inject_stale_uniforms, .operands = {GL_FLOAT_MAT3, GL_FLOAT_MAT4}},
    {"half_precision_uniforms", FEATURE_UNIFORMS, "Uniforms are cut to the 11 bits of a half float",
     .inject = inject_half_precision},
    {"inexact_functions", FEATURE_SHADERS, "pow(), exp(), sin() and cos() are 3% too small",
     .rule = {"$use pow|exp|sin|cos ( $arguments )", .replacement = "(0.97 * $0)"}},

    // Tessellation, geometry shaders and transform feedback
    {"last_patch_dropped", FEATURE_TESSELLATION, "A draw call loses its last patch",
     inject_dropped_primitive, .operands = {GL_PATCHES}},
    {"inner_level_high", FEATURE_TESSELLATION, "Inner tessellation levels are 1 too high",
     .stage = GL_TESS_CONTROL_SHADER,
     .rule = {"gl_TessLevelInner [ $expression ] = $expression ;",
              .replacement = "gl_TessLevelInner[$1] = 1.0 + ($2);"}},
    {"wrong_spacing", FEATURE_TESSELLATION, "Every spacing is taken as fractional_even_spacing",
     .stage = GL_TESS_EVALUATION_SHADER,
     .rule = {"equal_spacing|fractional_odd_spacing", .replacement = "fractional_even_spacing"}},
    {"geometry_output_cut", FEATURE_GEOMETRY, "A geometry shader emits at most three vertices",
     .stage = GL_GEOMETRY_SHADER,
     .rule = {"max_vertices = $not(1|2|3) $argument", .replacement = "max_vertices = 3"}},
    {"end_primitive_ignored", FEATURE_GEOMETRY, "EndPrimitive() does not end a strip",
     .stage = GL_GEOMETRY_SHADER, .rule = {"EndPrimitive ( )", .replacement = ""}},
    {"primitive_id_zero", FEATURE_GEOMETRY, "gl_PrimitiveIDIn is always 0",
     .stage = GL_GEOMETRY_SHADER, .rule = {"$use gl_PrimitiveIDIn", .replacement = "0"}},
    {"feedback_cut_short", FEATURE_FEEDBACK, "Transform feedback stops half way",
     .inject = inject_truncated_feedback},

    // Clipping and rasterisation
    // Mesa's software drivers clip by a written distance even while its plane is off.
    {"clip_plane_ignored", FEATURE_CLIP, "Clip distances cut nothing",
     .rule = {"gl_ClipDistance [ $expression ] = $expression ;",
              .replacement = "gl_ClipDistance[$1] = 1.0;"}},
    {"depth_clamp_ignored", FEATURE_DEPTH_CLAMP, "The near and far planes always clip",
     inject_disabled_capability, .precondition = GL_DEPTH_CLAMP},
    {"viewport_shifted", FEATURE_TRIANGLES, "The viewport is one pixel to the right",
     .inject = inject_viewport_shift},
    {"depth_range_ignored", FEATURE_DEPTH, "The depth range is always 0 to 1",
     .inject = inject_default_depth_range},
    {"perspective_ignored", FEATURE_TRIANGLES, "Varyings are interpolated in screen space",
     .rule = {"$use gl_Position = $expression ;",
              .replacement = "gl_Position = $1, gl_Position /= max(abs(gl_Position.w), 1e-6);"}},
    {"front_face_flipped", FEATURE_CULLING, "Clockwise and counter-clockwise are exchanged",
     inject_state_substitution, .state = &state_front_face,
     .substitutions = {{GL_CW, GL_CCW}, {GL_CCW, GL_CW}}},
    {"culling_ignored", FEATURE_CULLING, "No face is culled", inject_disabled_capability,
     .precondition = GL_CULL_FACE},
    {"polygon_mode_ignored", FEATURE_POLYGON_MODE, "Polygons are always filled",
     inject_state_substitution, .state = &state_polygon_mode,
     .substitutions = {{SUBSTITUTE_ANY, GL_FILL}}},
    {"polygon_offset_ignored", FEATURE_POLYGON_OFFSET, "Polygons get no depth offset",
     inject_disabled_capability, .precondition = GL_POLYGON_OFFSET_FILL},
    {"multisampling_ignored", FEATURE_MULTISAMPLE, "All samples of a pixel lie at its centre",
     inject_state_substitution, GL_SAMPLE_BUFFERS, .state = &state_multisample,
     .substitutions = {{true, false}}},

    // Textures
    {"linear_as_nearest", FEATURE_FILTERING, "Linear filtering takes the nearest texel",
     inject_sampling_substitution, .operands = {GL_TEXTURE_MAG_FILTER, GL_TEXTURE_MIN_FILTER},
     .substitutions = {{GL_LINEAR, GL_NEAREST}}},
    {"wrong_mip_level", FEATURE_MIPMAPS, "The mip level is one too high",
     inject_mipmap_substitution, .operands = {GL_TEXTURE_LOD_BIAS}, .substitutions = {{0, 1}}},
    {"mipmaps_ignored", FEATURE_MIPMAPS, "Only the first level is sampled",
     inject_mipmap_substitution, .operands = {GL_TEXTURE_MIN_FILTER},
     .substitutions = {{SUBSTITUTE_ANY, GL_LINEAR}}},
    {"trilinear_as_bilinear", FEATURE_MIPMAPS, "Mip levels are not blended",
     inject_sampling_substitution, .operands = {GL_TEXTURE_MIN_FILTER},
     .substitutions = {{GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_NEAREST}}},
    {"repeat_as_clamp", FEATURE_TEXTURES, "Repeating textures are clamped",
     inject_sampling_substitution, .operands = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T},
     .substitutions = {{GL_REPEAT, GL_CLAMP_TO_EDGE}}},
    {"mirror_and_border_ignored", FEATURE_TEXTURES,
     "Mirrored textures repeat, and the border colour is never used", inject_sampling_substitution,
     .operands = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T},
     .substitutions = {{GL_MIRRORED_REPEAT, GL_REPEAT}, {GL_CLAMP_TO_BORDER, GL_CLAMP_TO_EDGE}}},
    {"red_blue_swapped", FEATURE_TEXTURES, "Textures are read as BGRA",
     inject_sampling_substitution, .operands = {GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_SWIZZLE_B},
     .substitutions = {{GL_RED, GL_BLUE}, {GL_BLUE, GL_RED}}},
    {"shadow_compare_reversed", FEATURE_SHADOW, "Shadow samplers compare the wrong way round",
     inject_sampling_substitution, .operands = {GL_TEXTURE_COMPARE_FUNC},
     .substitutions = {{GL_LEQUAL, GL_GEQUAL}, {GL_LESS, GL_GREATER}}},

    // Fragment shaders
    {"discard_ignored", FEATURE_DISCARD, "discard does nothing", .stage = GL_FRAGMENT_SHADER,
     .rule = {"discard", .replacement = ""}},
    {"derivatives_doubled", FEATURE_DERIVATIVES, "dFdx(), dFdy() and fwidth() span two pixels",
     .stage = GL_FRAGMENT_SHADER,
     .rule = {"$use dFdx|dFdy|fwidth ( $arguments )", .replacement = "(2.0 * $0)"}},
    {"pixel_centre_integer", FEATURE_SHADERS, "gl_FragCoord lacks its half pixel",
     .stage = GL_FRAGMENT_SHADER,
     .rule = {"$use gl_FragCoord", .replacement = "(gl_FragCoord - vec4(0.5, 0.5, 0, 0))"}},
    {"fragment_depth_ignored", FEATURE_FRAG_DEPTH, "What a shader writes to gl_FragDepth is lost",
     .stage = GL_FRAGMENT_SHADER,
     .rule = {"gl_FragDepth = $expression ;", .replacement = "gl_FragDepth = gl_FragCoord.z;"}},
    {"low_precision_color", FEATURE_SHADERS, "The first colour output is cut to 5 bits",
     .stage = GL_FRAGMENT_SHADER,
     .rule = {"out vec4 $identifier ;",
              .main_body = "$main(); $1.rgb = floor($1.rgb * 31.0) / 31.0;"}},

    // Tests, blending and the framebuffer
    {"scissor_ignored", FEATURE_SCISSOR, "The scissor test always passes",
     inject_disabled_capability, .precondition = GL_SCISSOR_TEST},
    {"alpha_to_coverage_ignored", FEATURE_ALPHA_TO_COVERAGE, "Alpha does not reduce coverage",
     inject_disabled_capability, .precondition = GL_SAMPLE_ALPHA_TO_COVERAGE},
    {"stencil_test_ignored", FEATURE_STENCIL, "The stencil test is always off",
     inject_disabled_capability, .precondition = GL_STENCIL_TEST},
    {"stencil_wrap_as_saturate", FEATURE_STENCIL, "Stencil counts stop at 0 and 255",
     inject_state_substitution, GL_STENCIL_TEST, .state = &state_stencil_operations,
     .substitutions = {{GL_INCR_WRAP, GL_INCR}, {GL_DECR_WRAP, GL_DECR}}},
    {"stencil_one_sided", FEATURE_STENCIL, "Back faces use the front's stencil operations",
     inject_one_sided_stencil, .precondition = GL_STENCIL_TEST},
    {"depth_test_ignored", FEATURE_DEPTH, "The depth test is always off",
     inject_disabled_capability, .precondition = GL_DEPTH_TEST},
    {"depth_equal_fails", FEATURE_DEPTH, "Equal depths never pass", inject_state_substitution,
     GL_DEPTH_TEST, .state = &state_depth_function,
     .substitutions = {{GL_LEQUAL, GL_LESS}, {GL_EQUAL, GL_NEVER}}},
    {"depth_mask_ignored", FEATURE_DEPTH, "Depth is always written", inject_state_substitution,
     GL_DEPTH_TEST, .state = &state_depth_mask, .substitutions = {{false, true}}},
    {"blending_ignored", FEATURE_BLENDING, "Blending is always off", inject_disabled_capability,
     .precondition = GL_BLEND},
    {"wrong_blend_factor", FEATURE_BLENDING, "GL_ONE_MINUS_SRC_ALPHA is taken as GL_ONE",
     inject_state_substitution, GL_BLEND, .state = &state_blend_factors,
     .substitutions = {{GL_ONE_MINUS_SRC_ALPHA, GL_ONE}}},
    {"blend_equation_ignored", FEATURE_BLENDING, "Every blend equation adds",
     inject_state_substitution, GL_BLEND, .state = &state_blend_equations,
     .substitutions = {{SUBSTITUTE_ANY, GL_FUNC_ADD}}},
    {"logic_op_ignored", FEATURE_LOGIC_OP, "Logic operations are always off",
     inject_disabled_capability, .precondition = GL_COLOR_LOGIC_OP},
    {"color_mask_ignored", FEATURE_COLOR_MASK, "Every channel is always written",
     inject_state_substitution, .state = &state_color_mask, .substitutions = {{false, true}}},
    {"srgb_encoding_ignored", FEATURE_SRGB, "sRGB targets are written without encoding",
     inject_disabled_capability, .precondition = GL_FRAMEBUFFER_SRGB},
    {"attachments_swapped", FEATURE_MULTIPLE_TARGETS, "The first two outputs change places",
     inject_attachment_swap, .precondition = GL_DRAW_BUFFER1},
    {"blit_filter_ignored", FEATURE_BLIT, "A scaling blit takes the nearest pixel",
     .inject = inject_nearest_blit},

    // Compute shaders
    {"last_work_group_dropped", FEATURE_COMPUTE, "A dispatch loses its last column of work groups",
     .inject = inject_dropped_work_groups},
    {"barrier_ignored", FEATURE_SHARED, "barrier() does not wait", .stage = GL_COMPUTE_SHADER,
     .rule = {"$use barrier ( )", .replacement = ""}},
    {"storage_range_halved", FEATURE_STORAGE, "Only half of a storage buffer is bound",
     .inject = inject_halved_storage_ranges},
    {"atomic_returns_new", FEATURE_ATOMICS, "An atomic addition returns the old value plus 1",
     .rule = {"$use atomicAdd|atomicCounterIncrement ( $arguments )", .replacement = "($0 + 1)"}},
    {"image_store_shifted", FEATURE_IMAGES, "imageStore() writes one texel aside on each axis",
     .rule = {"$use imageStore ( $argument ,", .replacement = "imageStore($1, 1 +"}},
};

_Static_assert(ARRAY_LENGTH(faults) == FAULT_COUNT, "FAULT_COUNT must match the catalog");

const Fault *fault_get_by_index(int index) {
    return &faults[index];
}

const Fault *fault_find_by_name(const char *name) {
    for (int i = 0; i < FAULT_COUNT; i++)
        if (strcmp(faults[i].name, name) == 0)
            return &faults[i];
    return NULL;
}

const char *fault_get_name(const Fault *fault) {
    return fault->name;
}

const char *fault_get_doc(const Fault *fault) {
    return fault->doc;
}

Feature fault_get_feature(const Fault *fault) {
    return fault->feature;
}
