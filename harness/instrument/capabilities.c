#include "instrument/capabilities.h"

#include <string.h>

#include "instrument/context_state.h"

GLint gl_get_integer(GLenum name) {
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

bool gl_has_version(int desktop_version, int es_version) {
    const Capabilities *capabilities = gl_get_capabilities();
    int required_version = capabilities->is_es ? es_version : desktop_version;
    return required_version > 0 && capabilities->version >= required_version;
}

bool gl_has_extension(const char *name) {
    if (gl_has_version(30, 30)) {
        for (GLint i = gl_get_integer(GL_NUM_EXTENSIONS) - 1; i >= 0; i--)
            if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0)
                return true;
        return false;
    }
    const char *list = (const char *)gl->GetString(GL_EXTENSIONS);
    size_t length = strlen(name);
    for (const char *match = list; match && (match = strstr(match, name)); match += length)
        if ((match == list || match[-1] == ' ') && (match[length] == ' ' || !match[length]))
            return true;
    return false;
}

static bool has_feature(int desktop_version, int es_version, const char *extension) {
    return gl_has_version(desktop_version, es_version) || gl_has_extension(extension);
}

const Capabilities *gl_get_capabilities(void) {
    Capabilities *capabilities = &current_context->capabilities;
    if (capabilities->version)
        return capabilities;
    // "4.5 (Core Profile) Mesa 22.3.6" or "OpenGL ES 3.2 Mesa 22.3.6"
    const char *text = (const char *)gl->GetString(GL_VERSION);
    const char *number = text + strcspn(text, "123456789");
    capabilities->is_es = number != text;
    capabilities->version = (number[0] - '0') * 10 + number[2] - '0';
    *capabilities = (Capabilities){
        capabilities->is_es,
        capabilities->version,
        .compute_shaders = has_feature(43, 31, "GL_ARB_compute_shader"),
        .conservative_occlusion_queries = has_feature(43, 30, "GL_ARB_ES3_compatibility"),
        .debug_output = has_feature(43, 32, "GL_KHR_debug"),
        .direct_state_access = has_feature(45, 0, "GL_ARB_direct_state_access"),
        .indexed_blend_functions = gl_has_version(40, 32),
        .occlusion_queries = has_feature(33, 30, "GL_ARB_occlusion_query2"),
        .pipeline_statistics = has_feature(46, 0, "GL_ARB_pipeline_statistics_query"),
        .pixel_buffers = gl_has_version(21, 30),
        .program_interface_query = has_feature(43, 31, "GL_ARB_program_interface_query"),
        .query_buffers = has_feature(44, 0, "GL_ARB_query_buffer_object"),
        .sampler_objects = has_feature(33, 30, "GL_ARB_sampler_objects"),
        .separate_shaders = has_feature(41, 31, "GL_ARB_separate_shader_objects"),
        .storage_buffers = has_feature(43, 31, "GL_ARB_shader_storage_buffer_object"),
        .tessellation = has_feature(40, 32, "GL_ARB_tessellation_shader"),
        .texture_anisotropy = has_feature(46, 0, "GL_EXT_texture_filter_anisotropic"),
        .transform_feedback = gl_has_version(30, 30),
        .uniform_buffers = has_feature(31, 30, "GL_ARB_uniform_buffer_object")};
    return capabilities;
}
