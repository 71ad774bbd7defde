// The GLX hooks.
#include "preload/driver_call.h" // first, so that glad's header replaces <GL/gl.h>
#include "preload/frames.h"
#include "preload/presentation.h"

#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>

static GlFunction load_function(const char *name) {
    return REAL(glXGetProcAddressARB)((const GLubyte *)name);
}

// libGLX does not export the functions of extensions.
#define EXTENSION(name) ((__typeof__(&name))load_function(#name))

static void get_surface_size(const Surface *surface, int *width, int *height) {
    REAL(glXQueryDrawable)(surface->display, surface->handle, GLX_WIDTH, (unsigned *)width);
    REAL(glXQueryDrawable)(surface->display, surface->handle, GLX_HEIGHT, (unsigned *)height);
}

static const WindowSystem glx = {"glx", load_function, get_surface_size};

PRELOAD_EXPORT GlFunction glXGetProcAddressARB(const GLubyte *name) {
    return select_hook((const char *)name, load_function((const char *)name));
}

PRELOAD_EXPORT GlFunction glXGetProcAddress(const GLubyte *name) {
    return glXGetProcAddressARB(name);
}

static GLXContext add_context(Display *display, GLXContext shared, GLXContext context) {
    contexts_add(&glx, display, context, shared);
    return context;
}

PRELOAD_EXPORT GLXContext glXCreateContext(Display *display, XVisualInfo *visual, GLXContext shared,
                                           Bool direct) {
    DRIVER_SCOPE;
    return add_context(display, shared, REAL(glXCreateContext)(display, visual, shared, direct));
}

PRELOAD_EXPORT GLXContext glXCreateNewContext(Display *display, GLXFBConfig config, int type,
                                              GLXContext shared, Bool direct) {
    DRIVER_SCOPE;
    return add_context(display, shared,
                       REAL(glXCreateNewContext)(display, config, type, shared, direct));
}

PRELOAD_EXPORT GLXContext glXCreateContextAttribsARB(Display *display, GLXFBConfig config,
                                                     GLXContext shared, Bool direct,
                                                     const int *attributes) {
    DRIVER_SCOPE;
    return add_context(
        display, shared,
        EXTENSION(glXCreateContextAttribsARB)(display, config, shared, direct, attributes));
}

PRELOAD_EXPORT void glXDestroyContext(Display *display, GLXContext context) {
    DRIVER_SCOPE;
    contexts_remove(context);
    REAL(glXDestroyContext)(display, context);
}

// The library's own X connection must find the window that the application has requested.
static void add_surface(Display *display, GLXDrawable drawable, Window window) {
    REAL(XSync)(display, False);
    contexts_add_surface(display, drawable, (uint32_t)window);
}

PRELOAD_EXPORT GLXWindow glXCreateWindow(Display *display, GLXFBConfig config, Window window,
                                         const int *attributes) {
    DRIVER_SCOPE;
    GLXWindow drawable = REAL(glXCreateWindow)(display, config, window, attributes);
    add_surface(display, drawable, window);
    return drawable;
}

PRELOAD_EXPORT void glXDestroyWindow(Display *display, GLXWindow drawable) {
    DRIVER_SCOPE;
    contexts_remove_surface(drawable);
    REAL(glXDestroyWindow)(display, drawable);
}

// Any other drawable is an X window itself, or is offscreen.
static void add_unknown_surface(Display *display, GLXDrawable drawable) {
    if (drawable && !contexts_find_surface(drawable).handle)
        add_surface(display, drawable, drawable);
}

static Bool make_current(Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context,
                         bool has_read_parameter) {
    DRIVER_SCOPE;
    add_unknown_surface(display, draw);
    add_unknown_surface(display, read);
    Bool succeeded = has_read_parameter ? REAL(glXMakeContextCurrent)(display, draw, read, context)
                                        : REAL(glXMakeCurrent)(display, draw, context);
    if (succeeded)
        contexts_set_current(&glx, display, context, draw, read);
    return succeeded;
}

PRELOAD_EXPORT Bool glXMakeCurrent(Display *display, GLXDrawable drawable, GLXContext context) {
    Bool succeeded = make_current(display, drawable, drawable, context, false);
    frames_start();
    return succeeded;
}

PRELOAD_EXPORT Bool glXMakeContextCurrent(Display *display, GLXDrawable draw, GLXDrawable read,
                                          GLXContext context) {
    Bool succeeded = make_current(display, draw, read, context, true);
    frames_start();
    return succeeded;
}

PRELOAD_EXPORT Bool glXMakeCurrentReadSGI(Display *display, GLXDrawable draw, GLXDrawable read,
                                          GLXContext context) {
    return glXMakeContextCurrent(display, draw, read, context);
}

static void swap_buffers(Display *display, GLXDrawable drawable) {
    DRIVER_SCOPE;
    presentation_begin_swap();
    REAL(glXSwapBuffers)(display, drawable);
    presentation_end_swap();
}

// GLX can swap a drawable that is not current. The capture then borrows the context that drew it.
PRELOAD_EXPORT void glXSwapBuffers(Display *display, GLXDrawable drawable) {
    if (!frames_end_at_swap()) {
        swap_buffers(display, drawable);
        return;
    }
    Context previous =
        contexts_get_current() ? *contexts_get_current() : (Context){.display = display};
    bool borrows_context =
        previous.draw_surface.handle != drawable || previous.read_surface.handle != drawable;
    if (borrows_context) {
        GLXContext context = contexts_find_surface(drawable).last_context;
        if (contexts_is_available(context))
            make_current(display, drawable, drawable, context, true);
        else
            make_current(display, None, None, NULL, true);
    }
    int next_frame = frames_end((CaptureSource){.kind = CAPTURE_SHOWN_BUFFER});
    if (borrows_context)
        make_current(previous.display, previous.draw_surface.handle, previous.read_surface.handle,
                     previous.handle, true);
    swap_buffers(display, drawable);
    frames_begin(next_frame);
}

// Xvfb has no vertical blank, and answers some of these with a fatal X error.
PRELOAD_EXPORT void glXSwapIntervalEXT(Display *display, GLXDrawable drawable, int interval) {
    (void)display, (void)drawable, (void)interval;
}

PRELOAD_EXPORT int glXSwapIntervalMESA(unsigned interval) {
    (void)interval;
    return 0;
}

PRELOAD_EXPORT int glXSwapIntervalSGI(int interval) {
    (void)interval;
    return 0;
}
