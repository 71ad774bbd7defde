#include "preload/window.h"

#include <X11/Xlib.h>
#include <pthread.h>
#include <stdlib.h>
#include <xcb/xcb.h>

#include "instrument/memory.h"
#include "preload/driver_call.h"
#include "preload/launch.h"

enum { SIZE_MASK = XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, ALPHA_DEPTH = 32 };

typedef struct {
    uint32_t id;
    uint32_t size[2];
    WindowGeometry original;
} ResizedWindow;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static ResizedWindow *resized_windows;
static size_t resized_window_count;

// On the application's connection, an X error would end the program and a request would shift
// its sequence numbers.
static xcb_connection_t *get_connection(void) {
    static xcb_connection_t *connection;
    pthread_mutex_lock(&mutex);
    if (!connection && REAL(xcb_connect))
        connection = REAL(xcb_connect)(NULL, NULL);
    pthread_mutex_unlock(&mutex);
    return connection;
}

// Returns the parent, `id` itself for a top-level window, or 0 if `id` is not a window.
static uint32_t find_parent(uint32_t id) {
    xcb_connection_t *connection = get_connection();
    xcb_query_tree_reply_t *tree =
        REAL(xcb_query_tree_reply)(connection, REAL(xcb_query_tree)(connection, id), NULL);
    uint32_t parent = !tree ? 0 : tree->parent == tree->root || !tree->parent ? id : tree->parent;
    free(tree);
    return parent;
}

bool window_get_geometry(uint32_t id, WindowGeometry *geometry) {
    xcb_connection_t *connection = id ? get_connection() : NULL;
    if (!connection || !find_parent(id))
        return false;
    xcb_get_geometry_reply_t *reply =
        REAL(xcb_get_geometry_reply)(connection, REAL(xcb_get_geometry)(connection, id), NULL);
    if (!reply)
        return false;
    *geometry = (WindowGeometry){reply->width, reply->height, reply->depth == ALPHA_DEPTH};
    free(reply);
    return true;
}

static ResizedWindow find_resized_window(uint32_t id) {
    ResizedWindow window = {0};
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < resized_window_count; i++)
        if (resized_windows[i].id == id)
            window = resized_windows[i];
    pthread_mutex_unlock(&mutex);
    return window;
}

static void resize_window(uint32_t id, const uint32_t size[2]) {
    xcb_connection_t *connection = get_connection();
    xcb_void_cookie_t cookie = REAL(xcb_configure_window_checked)(connection, id, SIZE_MASK, size);
    free(REAL(xcb_request_check)(connection, cookie));
}

static bool has_launch_size(void) {
    const PreloadLaunch *launch = launch_get_config();
    return launch && (launch->width || launch->height);
}

static ResizedWindow resize_top_level(uint32_t id) {
    ResizedWindow window = find_resized_window(id);
    if (!window.id) {
        if (!window_get_geometry(id, &window.original))
            return window;
        const PreloadLaunch *launch = launch_get_config();
        window.id = id;
        window.size[0] = (uint32_t)(launch->width ? launch->width : window.original.width);
        window.size[1] = (uint32_t)(launch->height ? launch->height : window.original.height);
        pthread_mutex_lock(&mutex);
        resized_windows = memory_grow_array(resized_windows, resized_window_count, sizeof window);
        resized_windows[resized_window_count++] = window;
        pthread_mutex_unlock(&mutex);
    }
    resize_window(id, window.size);
    return window;
}

void window_enforce_size(uint32_t id) {
    WindowGeometry geometry;
    if (!has_launch_size() || !window_get_geometry(id, &geometry))
        return;
    uint32_t top_level = id;
    for (uint32_t parent; (parent = find_parent(top_level)) && parent != top_level;)
        top_level = parent;
    ResizedWindow window = resize_top_level(top_level);
    // A toolkit would make a child that fills the window follow only after its next event.
    if (geometry.width == window.original.width && geometry.height == window.original.height)
        resize_window(id, window.size);
}

// As a window manager would, so that a toolkit has the size before it lays out its first frame.
// Menus and tooltips keep theirs.
static void resize_before_mapping(uint32_t id) {
    DRIVER_SCOPE;
    xcb_connection_t *connection = get_connection();
    xcb_get_window_attributes_reply_t *attributes = REAL(xcb_get_window_attributes_reply)(
        connection, REAL(xcb_get_window_attributes)(connection, id), NULL);
    if (attributes && !attributes->override_redirect && find_parent(id) == id)
        resize_top_level(id);
    free(attributes);
}

static void prepare_mapping(Display *display, Window id) {
    if (!has_launch_size())
        return;
    REAL(XSync)(display, False);
    resize_before_mapping((uint32_t)id);
}

PRELOAD_EXPORT int XMapWindow(Display *display, Window id) {
    prepare_mapping(display, id);
    return REAL(XMapWindow)(display, id);
}

PRELOAD_EXPORT int XMapRaised(Display *display, Window id) {
    prepare_mapping(display, id);
    return REAL(XMapRaised)(display, id);
}

PRELOAD_EXPORT xcb_void_cookie_t xcb_map_window(xcb_connection_t *connection, xcb_window_t id) {
    if (has_launch_size()) {
        // A round trip, after which the server has the window.
        free(REAL(xcb_get_input_focus_reply)(connection, REAL(xcb_get_input_focus)(connection),
                                             NULL));
        resize_before_mapping(id);
    }
    return REAL(xcb_map_window)(connection, id);
}

// The application's own resize is undone rather than dropped, because toolkits wait for the
// ConfigureNotify event that it causes.
static int restore_size(Display *display, Window id, int status) {
    ResizedWindow window = find_resized_window((uint32_t)id);
    if (window.id)
        REAL(XResizeWindow)(display, id, window.size[0], window.size[1]);
    return status;
}

PRELOAD_EXPORT int XResizeWindow(Display *display, Window id, unsigned width, unsigned height) {
    return restore_size(display, id, REAL(XResizeWindow)(display, id, width, height));
}

PRELOAD_EXPORT int XMoveResizeWindow(Display *display, Window id, int x, int y, unsigned width,
                                     unsigned height) {
    return restore_size(display, id, REAL(XMoveResizeWindow)(display, id, x, y, width, height));
}

PRELOAD_EXPORT int XConfigureWindow(Display *display, Window id, unsigned mask,
                                    XWindowChanges *changes) {
    return restore_size(display, id, REAL(XConfigureWindow)(display, id, mask, changes));
}

PRELOAD_EXPORT xcb_void_cookie_t xcb_configure_window(xcb_connection_t *connection,
                                                      xcb_window_t window, uint16_t value_mask,
                                                      const void *value_list) {
    xcb_void_cookie_t cookie =
        REAL(xcb_configure_window)(connection, window, value_mask, value_list);
    ResizedWindow resized = find_resized_window(window);
    if (resized.id)
        REAL(xcb_configure_window)(connection, window, SIZE_MASK, resized.size);
    return cookie;
}
