// Instrumented contexts on Mesa's surfaceless EGL platform, and helpers that draw in them.
#pragma once

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "gl/dispatch_table.h"
#include "instrument/context.h"
#include "instrument/entry_points.h"
#include "unit.h"

typedef enum { API_CORE, API_COMPATIBILITY, API_ES } ContextApi;

typedef struct {
    ContextApi api;
    EGLContext handle;
    InstrumentContext *instrument;
} TestContext;

enum { TARGET_SIZE = 8, TARGET_PIXEL_COUNT = TARGET_SIZE * TARGET_SIZE };

static GlFunctionLoader egl_loader;
static EGLDisplay egl_display;

#define EGL_FUNCTION(TYPE, name) ((PFN##TYPE##PROC)egl_loader(#name))

// `context` may be NULL.
static inline bool make_context_current(const TestContext *context) {
    instrument_set_current_context(context ? context->instrument : NULL);
    return EGL_FUNCTION(EGLMAKECURRENT, eglMakeCurrent)(egl_display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                                                        context ? context->handle : EGL_NO_CONTEXT);
}

// The new context is current, with an RGBA8 framebuffer object bound. `shared` may be NULL.
static inline TestContext create_context(ContextApi api, const TestContext *shared) {
    static const EGLint attributes[][5] = {
        [API_CORE] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE},
        [API_COMPATIBILITY] = {EGL_NONE},
        [API_ES] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE}};
    EGL_FUNCTION(EGLBINDAPI, eglBindAPI)(api == API_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    TestContext context = {api,
                           EGL_FUNCTION(EGLCREATECONTEXT, eglCreateContext)(
                               egl_display, EGL_NO_CONFIG_KHR,
                               shared ? shared->handle : EGL_NO_CONTEXT, attributes[api]),
                           instrument_create_context(shared ? shared->instrument : NULL)};
    assert_non_null(context.handle);
    assert_true(make_context_current(&context));
    GLuint framebuffer = 0, renderbuffer = 0, vertex_array = 0;
    gl->GenRenderbuffers(1, &renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, TARGET_SIZE, TARGET_SIZE);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                renderbuffer);
    gl->Viewport(0, 0, TARGET_SIZE, TARGET_SIZE);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    if (api == API_CORE) {
        gl->GenVertexArrays(1, &vertex_array);
        gl->BindVertexArray(vertex_array);
    }
    return context;
}

static inline void destroy_context(const TestContext *context) {
    make_context_current(NULL);
    EGL_FUNCTION(EGLDESTROYCONTEXT, eglDestroyContext)(egl_display, context->handle);
    instrument_destroy_context(context->instrument);
}

// A cmocka group setup. The first context is never destroyed, so that the driver stays loaded.
static inline int start_driver(void **state) {
    (void)state;
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    assert_non_null(library);
    *(void **)&egl_loader = dlsym(library, "eglGetProcAddress");
    egl_display = EGL_FUNCTION(EGLGETPLATFORMDISPLAY,
                               eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    assert_true(EGL_FUNCTION(EGLINITIALIZE, eglInitialize)(egl_display, NULL, NULL));
    instrument_load_driver(egl_loader);
    create_context(API_COMPATIBILITY, NULL);
    return dispatch_table_load() ? 0 : -1;
}

static inline GLuint attach_shader(GLuint program, GLenum stage, const char *text) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    return shader;
}

// Detaches and deletes the shaders afterwards, as many applications do.
static inline GLuint link_program(const char *vertex_text, const char *fragment_text) {
    GLuint program = glCreateProgram();
    const GLuint shaders[] = {attach_shader(program, GL_VERTEX_SHADER, vertex_text),
                              attach_shader(program, GL_FRAGMENT_SHADER, fragment_text)};
    glLinkProgram(program);
    GLint linked = false;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    assert_true(linked);
    for (int i = 0; i < 2; i++) {
        glDetachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    return program;
}

// Returns the number of pixels that are not 0, and clears them. No observer sees these calls.
static inline int take_drawn_pixel_count(void) {
    GLuint pixels[TARGET_PIXEL_COUNT];
    gl->ReadPixels(0, 0, TARGET_SIZE, TARGET_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    int count = 0;
    for (int i = 0; i < TARGET_PIXEL_COUNT; i++)
        count += pixels[i] != 0;
    return count;
}
