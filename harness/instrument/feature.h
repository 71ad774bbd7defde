// The GL features by which `validate` and `audit` report. No GL header.
#pragma once

#include <stdint.h>

// The constant, the name in results, and the version of OpenGL that brings it. Where the cases
// cannot tell two features apart, the later one is named as the suspect.
#define FEATURES(X)                                                                                \
    X(TRIANGLES, "triangles", 33)                                                                  \
    X(LINES, "lines", 33)                                                                          \
    X(POINTS, "points", 33)                                                                        \
    X(INDICES, "indexed_draws", 33)                                                                \
    X(INSTANCING, "instancing", 33)                                                                \
    X(INDIRECT, "indirect_draws", 40)                                                              \
    X(RESTART, "primitive_restart", 33)                                                            \
    X(FEEDBACK, "transform_feedback", 33)                                                          \
    X(UPDATES, "partial_uploads", 33)                                                              \
    X(SHADERS, "shaders", 33)                                                                      \
    X(UNIFORMS, "uniforms", 33)                                                                    \
    X(UNIFORM_BLOCKS, "uniform_blocks", 33)                                                        \
    X(BUFFER_TEXTURES, "buffer_textures", 33)                                                      \
    X(GEOMETRY, "geometry_shaders", 33)                                                            \
    X(TESSELLATION, "tessellation", 40)                                                            \
    X(COMPUTE, "compute_shaders", 43)                                                              \
    X(SHARED, "shared_memory", 43)                                                                 \
    X(STORAGE, "storage_buffers", 43)                                                              \
    X(ATOMICS, "atomics", 42)                                                                      \
    X(IMAGES, "image_load_store", 42)                                                              \
    X(DISCARD, "discard", 33)                                                                      \
    X(DERIVATIVES, "derivatives", 33)                                                              \
    X(FRAG_DEPTH, "fragment_depth", 33)                                                            \
    X(CLIP, "clip_distances", 33)                                                                  \
    X(CULLING, "culling", 33)                                                                      \
    X(POLYGON_MODE, "polygon_mode", 33)                                                            \
    X(POLYGON_OFFSET, "polygon_offset", 33)                                                        \
    X(FILTERING, "linear_filtering", 33)                                                           \
    X(MIPMAPS, "mipmaps", 33)                                                                      \
    X(ANISOTROPY, "anisotropy", 33)                                                                \
    X(CUBE_MAPS, "cube_maps", 33)                                                                  \
    X(LAYERS, "array_and_3d_textures", 33)                                                         \
    X(SHADOW, "shadow_samplers", 33)                                                               \
    X(COMPRESSION, "compressed_textures", 33)                                                      \
    X(TEXTURES, "textures", 33)                                                                    \
    X(SCISSOR, "scissor_test", 33)                                                                 \
    X(STENCIL, "stencil_test", 33)                                                                 \
    X(DEPTH, "depth_test", 33)                                                                     \
    X(DEPTH_CLAMP, "depth_clamp", 33)                                                              \
    X(BLENDING, "blending", 33)                                                                    \
    X(LOGIC_OP, "logic_operations", 33)                                                            \
    X(COLOR_MASK, "color_mask", 33)                                                                \
    X(SRGB, "srgb", 33)                                                                            \
    X(MULTISAMPLE, "multisampling", 33)                                                            \
    X(ALPHA_TO_COVERAGE, "alpha_to_coverage", 33)                                                  \
    X(MULTIPLE_TARGETS, "multiple_targets", 33)                                                    \
    X(FLOAT_TARGETS, "float_targets", 33)                                                          \
    X(BLIT, "blits", 33)

typedef enum {
#define X(constant, name, gl) FEATURE_##constant,
    FEATURES(X)
#undef X
        FEATURE_COUNT
} Feature;

// Bit N stands for the Feature with value N.
typedef uint64_t FeatureSet;
_Static_assert(FEATURE_COUNT <= 64, "FeatureSet has 64 bits");

const char *feature_get_name(Feature feature);

// 43 for OpenGL 4.3.
int feature_get_version(Feature feature);
