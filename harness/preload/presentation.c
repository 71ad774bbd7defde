#include "preload/presentation.h"

#include <X11/Xlib.h>
#include <xcb/xcb.h>

#include "instrument/fast_forward/fast_forward.h"
#include "preload/driver_call.h"
#include "preload/launch.h"
#include "preload/window.h"

// Of the MIT-SHM extension, whose headers the build does not need otherwise.
Bool XShmPutImage(Display *, Drawable, GC, XImage *, int, int, int, int, unsigned, unsigned, Bool);
Bool XShmGetImage(Display *, Drawable, XImage *, int, int, unsigned long);
xcb_void_cookie_t xcb_shm_get_image(xcb_connection_t *, xcb_drawable_t, int16_t, int16_t, uint16_t,
                                    uint16_t, uint32_t, uint8_t, uint32_t, uint32_t);

static _Thread_local bool is_inside_swap;
static atomic_bool has_skipped, has_read;

void presentation_begin_swap(void) {
    is_inside_swap = true;
}

void presentation_end_swap(void) {
    is_inside_swap = false;
    fast_forward_record_swap();
}

bool presentation_has_stale_read(void) {
    return has_skipped && has_read;
}

// Frames reach a pixmap only by a copy from a window, which is a read itself.
static void record_read(Drawable drawable) {
    const PreloadLaunch *launch = launch_get_config();
    if (!launch || !launch->allows_skipping)
        return;
    DRIVER_SCOPE;
    WindowGeometry geometry;
    if (!window_get_geometry((uint32_t)drawable, &geometry))
        return;
    has_read = true;
    if (fast_forward_count_skipped_frames() > 0)
        fast_forward_abandon("a read from the X server");
}

static bool skip_copy(void) {
    const PreloadLaunch *launch = launch_get_config();
    if (!is_inside_swap || has_read || !launch || !launch->allows_skipping)
        return false;
    has_skipped = true;
    return true;
}

PRELOAD_EXPORT int XPutImage(Display *display, Drawable drawable, GC gc, XImage *image,
                             int source_x, int source_y, int x, int y, unsigned width,
                             unsigned height) {
    return skip_copy() ? 0
                       : REAL(XPutImage)(display, drawable, gc, image, source_x, source_y, x, y,
                                         width, height);
}

PRELOAD_EXPORT Bool XShmPutImage(Display *display, Drawable drawable, GC gc, XImage *image,
                                 int source_x, int source_y, int x, int y, unsigned width,
                                 unsigned height, Bool sends_event) {
    return (!sends_event && skip_copy()) ||
           REAL(XShmPutImage)(display, drawable, gc, image, source_x, source_y, x, y, width, height,
                              sends_event);
}

PRELOAD_EXPORT xcb_void_cookie_t xcb_put_image(xcb_connection_t *connection, uint8_t format,
                                               xcb_drawable_t drawable, xcb_gcontext_t gc,
                                               uint16_t width, uint16_t height, int16_t x,
                                               int16_t y, uint8_t left_pad, uint8_t depth,
                                               uint32_t size, const uint8_t *data) {
    if (skip_copy())
        return REAL(xcb_no_operation)(connection);
    return REAL(xcb_put_image)(connection, format, drawable, gc, width, height, x, y, left_pad,
                               depth, size, data);
}

PRELOAD_EXPORT XImage *XGetImage(Display *display, Drawable drawable, int x, int y, unsigned width,
                                 unsigned height, unsigned long planes, int format) {
    record_read(drawable);
    return REAL(XGetImage)(display, drawable, x, y, width, height, planes, format);
}

PRELOAD_EXPORT XImage *XGetSubImage(Display *display, Drawable drawable, int x, int y,
                                    unsigned width, unsigned height, unsigned long planes,
                                    int format, XImage *image, int image_x, int image_y) {
    record_read(drawable);
    return REAL(XGetSubImage)(display, drawable, x, y, width, height, planes, format, image,
                              image_x, image_y);
}

PRELOAD_EXPORT Bool XShmGetImage(Display *display, Drawable drawable, XImage *image, int x, int y,
                                 unsigned long planes) {
    record_read(drawable);
    return REAL(XShmGetImage)(display, drawable, image, x, y, planes);
}

PRELOAD_EXPORT xcb_get_image_cookie_t xcb_get_image(xcb_connection_t *connection, uint8_t format,
                                                    xcb_drawable_t drawable, int16_t x, int16_t y,
                                                    uint16_t width, uint16_t height,
                                                    uint32_t planes) {
    record_read(drawable);
    return REAL(xcb_get_image)(connection, format, drawable, x, y, width, height, planes);
}

PRELOAD_EXPORT xcb_get_image_cookie_t xcb_get_image_unchecked(xcb_connection_t *connection,
                                                              uint8_t format,
                                                              xcb_drawable_t drawable, int16_t x,
                                                              int16_t y, uint16_t width,
                                                              uint16_t height, uint32_t planes) {
    record_read(drawable);
    return REAL(xcb_get_image_unchecked)(connection, format, drawable, x, y, width, height, planes);
}

PRELOAD_EXPORT xcb_void_cookie_t xcb_shm_get_image(xcb_connection_t *connection,
                                                   xcb_drawable_t drawable, int16_t x, int16_t y,
                                                   uint16_t width, uint16_t height, uint32_t planes,
                                                   uint8_t format, uint32_t segment,
                                                   uint32_t offset) {
    record_read(drawable);
    return REAL(xcb_shm_get_image)(connection, drawable, x, y, width, height, planes, format,
                                   segment, offset);
}

// A copy from a window to a pixmap can reach GL as a texture.
PRELOAD_EXPORT int XCopyArea(Display *display, Drawable source, Drawable destination, GC gc,
                             int source_x, int source_y, unsigned width, unsigned height, int x,
                             int y) {
    record_read(source);
    return REAL(XCopyArea)(display, source, destination, gc, source_x, source_y, width, height, x,
                           y);
}
