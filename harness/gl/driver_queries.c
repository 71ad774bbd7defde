#include "gl/driver_queries.h"

int gl_get_max_samples(void) {
    int max_color_samples = gl_get_integer(GL_MAX_COLOR_TEXTURE_SAMPLES);
    int max_depth_samples = gl_get_integer(GL_MAX_DEPTH_TEXTURE_SAMPLES);
    return max_color_samples < max_depth_samples ? max_color_samples : max_depth_samples;
}

const char *gl_get_error_name(GLenum error) {
    static const char *const names[] = {"GL_INVALID_ENUM",
                                        "GL_INVALID_VALUE",
                                        "GL_INVALID_OPERATION",
                                        "GL_STACK_OVERFLOW",
                                        "GL_STACK_UNDERFLOW",
                                        "GL_OUT_OF_MEMORY",
                                        "GL_INVALID_FRAMEBUFFER_OPERATION",
                                        "GL_CONTEXT_LOST"};
    return error >= GL_INVALID_ENUM && error <= GL_CONTEXT_LOST ? names[error - GL_INVALID_ENUM]
                                                                : "an unknown GL error";
}
