// What the current context supports, for desktop GL of any version and for OpenGL ES 2 to 3.2.
#pragma once

#include <stdbool.h>

#include "instrument/entry_points.h"

typedef struct {
    bool is_es;
    int version; // 45 for 4.5
    bool compute_shaders;
    bool conservative_occlusion_queries;
    bool debug_output;
    bool direct_state_access;
    bool indexed_blend_functions;
    bool occlusion_queries; // GL_ANY_SAMPLES_PASSED
    bool pipeline_statistics;
    bool pixel_buffers;
    bool program_interface_query;
    bool query_buffers;
    bool sampler_objects;
    bool separate_shaders;
    bool storage_buffers;
    bool tessellation;
    bool texture_anisotropy;
    bool transform_feedback;
    bool uniform_buffers;
} Capabilities;

// Queried once for each context, without raising a GL error.
const Capabilities *gl_get_capabilities(void);

// Whether the context has at least that version of its API. 0 means that no version suffices.
bool gl_has_version(int desktop_version, int es_version);

bool gl_has_extension(const char *name);

// The driver's value of a state variable with one component.
GLint gl_get_integer(GLenum name);
