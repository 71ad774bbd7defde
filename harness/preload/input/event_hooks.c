// X events, which Xlib also reads through libxcb: they arrive without delay, and carry the virtual
// time. The server would refuse a request with such a timestamp, so those get CurrentTime.
#include <X11/Xlib.h>
#include <string.h>
#include <xcb/xcb.h>

#include "preload/determinism/kernel.h"
#include "preload/determinism/shared_state.h"
#include "preload/determinism/sockets.h"
#include "preload/determinism/virtual_clock.h"
#include "preload/input/input.h"

// Toolkits take a release and a press of one key within this time for auto-repeat.
enum { AUTO_REPEAT_MS = 20 };

// The events of XInput 2 have the core protocol's numbers. Their timestamp is at this offset.
enum { XI_TIME_OFFSET = 12, XI_DETAIL_OFFSET = 16 };

// Input events get increasing timestamps, since toolkits drop what looks like a duplicate.
static xcb_timestamp_t get_timestamp(int type, uint32_t detail) {
    static _Atomic uint32_t previous_time, released_keycode;
    uint32_t time = virtual_clock_get_time() / NS_PER_MS, min_time = previous_time;
    if (type >= XCB_KEY_PRESS && type <= XCB_MOTION_NOTIFY) {
        min_time += type == XCB_KEY_PRESS && detail == released_keycode ? AUTO_REPEAT_MS : 1;
        released_keycode = type == XCB_KEY_RELEASE ? detail : 0;
    }
    time = time > min_time ? time : min_time;
    previous_time = time;
    return time;
}

// Present, the other extension with generic events, delivers to the driver's own queue.
static void set_generic_timestamp(xcb_ge_generic_event_t *event) {
    uint32_t detail;
    memcpy(&detail, (char *)event + XI_DETAIL_OFFSET, sizeof detail);
    xcb_timestamp_t time = get_timestamp(event->event_type, detail);
    memcpy((char *)event + XI_TIME_OFFSET, &time, sizeof time);
}

static xcb_generic_event_t *set_timestamp(xcb_generic_event_t *event) {
    if (!event || !shared_state_get())
        return event;
    int type = event->response_type; // a client's own events have bit 7 set, and stay as they are
    xcb_key_press_event_t *input_event = (xcb_key_press_event_t *)event;
    if ((type >= XCB_KEY_PRESS && type <= XCB_LEAVE_NOTIFY) ||
        (type >= XCB_SELECTION_CLEAR && type <= XCB_SELECTION_NOTIFY))
        input_event->time = get_timestamp(type, input_event->detail);
    else if (type == XCB_PROPERTY_NOTIFY)
        ((xcb_property_notify_event_t *)event)->time = get_timestamp(type, 0);
    else if (type == XCB_GE_GENERIC)
        set_generic_timestamp((xcb_ge_generic_event_t *)event);
    return event;
}

PRELOAD_EXPORT xcb_generic_event_t *xcb_poll_for_event(xcb_connection_t *connection) {
    sockets_wait_for_x_server();
    input_retry_delivery();
    return set_timestamp(REAL(xcb_poll_for_event)(connection));
}

PRELOAD_EXPORT xcb_generic_event_t *xcb_poll_for_queued_event(xcb_connection_t *connection) {
    return set_timestamp(REAL(xcb_poll_for_queued_event)(connection));
}

PRELOAD_EXPORT xcb_generic_event_t *xcb_wait_for_event(xcb_connection_t *connection) {
    return set_timestamp(REAL(xcb_wait_for_event)(connection));
}

#define DEFINE_HOOK(Result, name, parameters, arguments)                                           \
    PRELOAD_EXPORT Result name parameters;                                                         \
    Result name parameters {                                                                       \
        time = shared_state_get() ? CurrentTime : time;                                            \
        return REAL(name) arguments;                                                               \
    }

// clang-format off
// NOLINTBEGIN(readability-redundant-declaration)
DEFINE_HOOK(int, XSetInputFocus, (Display *display, Window window, int revert, Time time), (display, window, revert, time))
DEFINE_HOOK(int, XSetSelectionOwner, (Display *display, Atom selection, Window window, Time time), (display, selection, window, time))
DEFINE_HOOK(int, XAllowEvents, (Display *display, int mode, Time time), (display, mode, time))
DEFINE_HOOK(int, XGrabKeyboard, (Display *display, Window window, Bool owner, int pointer, int keyboard, Time time), (display, window, owner, pointer, keyboard, time))
DEFINE_HOOK(int, XUngrabKeyboard, (Display *display, Time time), (display, time))
DEFINE_HOOK(int, XGrabPointer, (Display *display, Window window, Bool owner, unsigned mask, int pointer, int keyboard, Window confine, Cursor cursor, Time time), (display, window, owner, mask, pointer, keyboard, confine, cursor, time))
DEFINE_HOOK(int, XUngrabPointer, (Display *display, Time time), (display, time))
DEFINE_HOOK(int, XISetFocus, (Display *display, int device, Window window, Time time), (display, device, window, time))
DEFINE_HOOK(int, XIGrabDevice, (Display *display, int device, Window window, Time time, Cursor cursor, int mode, int paired, Bool owner, void *mask), (display, device, window, time, cursor, mode, paired, owner, mask))
DEFINE_HOOK(int, XIUngrabDevice, (Display *display, int device, Time time), (display, device, time))
DEFINE_HOOK(xcb_void_cookie_t, xcb_set_input_focus, (xcb_connection_t *connection, uint8_t revert, xcb_window_t window, xcb_timestamp_t time), (connection, revert, window, time))
DEFINE_HOOK(xcb_void_cookie_t, xcb_set_selection_owner, (xcb_connection_t *connection, xcb_window_t window, xcb_atom_t selection, xcb_timestamp_t time), (connection, window, selection, time))
DEFINE_HOOK(xcb_grab_keyboard_cookie_t, xcb_grab_keyboard, (xcb_connection_t *connection, uint8_t owner, xcb_window_t window, xcb_timestamp_t time, uint8_t pointer, uint8_t keyboard), (connection, owner, window, time, pointer, keyboard))
DEFINE_HOOK(xcb_void_cookie_t, xcb_ungrab_keyboard, (xcb_connection_t *connection, xcb_timestamp_t time), (connection, time))
DEFINE_HOOK(xcb_grab_pointer_cookie_t, xcb_grab_pointer, (xcb_connection_t *connection, uint8_t owner, xcb_window_t window, uint16_t mask, uint8_t pointer, uint8_t keyboard, xcb_window_t confine, xcb_cursor_t cursor, xcb_timestamp_t time), (connection, owner, window, mask, pointer, keyboard, confine, cursor, time))
DEFINE_HOOK(xcb_void_cookie_t, xcb_ungrab_pointer, (xcb_connection_t *connection, xcb_timestamp_t time), (connection, time))
// NOLINTEND(readability-redundant-declaration)
// clang-format on
