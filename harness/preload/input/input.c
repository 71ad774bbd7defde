// Input comes from the XTEST extension, on a connection of the library's own. The server thus
// treats it as a device's: it reaches XInput 2, grabs, and queries of the keyboard and the pointer.
#include "preload/input/input.h"

#include <X11/keysym.h>
#include <stdio.h>
#include <unistd.h>
#include <xcb/xcbext.h>

#include "preload/determinism/determinism.h"
#include "preload/input/keymap.h"
#include "preload/input/xcb_calls.h"
#include "preload/launch.h"

// The request FakeInput of XTEST.
enum { FAKE_INPUT_OPCODE = 2 };
typedef struct {
    uint8_t major_opcode, minor_opcode;
    uint16_t length;
    uint8_t type, detail, unused_bytes[2];
    uint32_t delay_ms;
    xcb_window_t root;
    uint32_t unused_words[2];
    int16_t root_x, root_y;
    uint8_t padding[7], device;
} FakeInputRequest;

static xcb_connection_t *connection;
static _Atomic xcb_window_t target_window;
static _Atomic bool has_set_focus, is_delivery_deferred;
static _Atomic int current_frame, next_event_index;
static int shift_count; // the held keys that need Shift, itself included

static _Noreturn void exit_with_error(const char *message) {
    fprintf(stderr, "glassay: cannot deliver input: %s\n", message);
    _exit(EXIT_FAILURE);
}

static void send_fake_input(FakeInputRequest request) {
    static xcb_extension_t extension = {.name = "XTEST"};
    struct iovec parts[3] = {[2] = {&request, sizeof request}}; // libxcb uses the first two
    xcb_protocol_request_t format = {
        .count = 1, .ext = &extension, .opcode = FAKE_INPUT_OPCODE, .isvoid = true};
    REAL(xcb_send_request)(connection, 0, &parts[2], &format);
}

static void send_key(xcb_keycode_t keycode, bool is_down) {
    send_fake_input(
        (FakeInputRequest){.type = is_down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, .detail = keycode});
}

static void send_keysym(xcb_keysym_t keysym, bool is_down) {
    Key key = keymap_find_key(keysym);
    bool is_shift = keysym == XK_Shift_L, holds_shift = is_shift || key.needs_shift;
    if (is_down && holds_shift && shift_count++ == 0)
        send_key(keymap_find_key(XK_Shift_L).keycode, true);
    if (!is_shift)
        send_key(key.keycode, is_down);
    if (!is_down && holds_shift && --shift_count == 0)
        send_key(keymap_find_key(XK_Shift_L).keycode, false);
}

static void move_pointer(int x, int y) {
    xcb_screen_t *screen = REAL(xcb_setup_roots_iterator)(REAL(xcb_get_setup)(connection)).data;
    xcb_translate_coordinates_reply_t *position =
        XCB_QUERY(translate_coordinates, connection, target_window, screen->root, x, y);
    if (position)
        send_fake_input((FakeInputRequest){.type = XCB_MOTION_NOTIFY,
                                           .root = screen->root,
                                           .root_x = position->dst_x,
                                           .root_y = position->dst_y});
    free(position);
}

static void send_event(const PreloadInputEvent *event) {
    switch (event->type) {
    case PRELOAD_INPUT_KEY_DOWN:
    case PRELOAD_INPUT_KEY_UP:
        send_keysym(event->code, event->type == PRELOAD_INPUT_KEY_DOWN);
        break;
    case PRELOAD_INPUT_MOVE:
        move_pointer(event->x, event->y);
        break;
    case PRELOAD_INPUT_BUTTON_DOWN:
        send_fake_input((FakeInputRequest){.type = XCB_BUTTON_PRESS, .detail = event->code});
        break;
    case PRELOAD_INPUT_BUTTON_UP:
        send_fake_input((FakeInputRequest){.type = XCB_BUTTON_RELEASE, .detail = event->code});
        break;
    }
}

static void connect_to_server(const PreloadLaunch *launch) {
    connection = REAL(xcb_connect)(NULL, NULL);
    if (REAL(xcb_connection_has_error)(connection))
        exit_with_error("no connection to the X server of $DISPLAY");
    uint32_t mode = XCB_AUTO_REPEAT_MODE_OFF;
    REAL(xcb_change_keyboard_control)(connection, XCB_KB_AUTO_REPEAT_MODE, &mode);
    if (launch->input_event_count && !keymap_load(connection, launch))
        exit_with_error("the keyboard has too few spare keys for the keysyms that it lacks");
}

static bool is_viewable(xcb_window_t window) {
    xcb_get_window_attributes_reply_t *attributes =
        XCB_QUERY(get_window_attributes, connection, window);
    bool result = attributes && attributes->map_state == XCB_MAP_STATE_VIEWABLE;
    free(attributes);
    return result;
}

static xcb_window_t find_top_level_window(xcb_window_t window) {
    xcb_query_tree_reply_t *tree = XCB_QUERY(query_tree, connection, window);
    xcb_window_t parent = tree && tree->parent != tree->root ? tree->parent : XCB_NONE;
    free(tree);
    return parent ? find_top_level_window(parent) : window;
}

static xcb_window_t get_focus(void) {
    xcb_get_input_focus_reply_t *reply =
        REAL(xcb_get_input_focus_reply)(connection, REAL(xcb_get_input_focus)(connection), NULL);
    xcb_window_t window = reply ? reply->focus : XCB_NONE;
    free(reply);
    return window;
}

// As a window manager would, unless the application has given the focus to a window itself.
static void focus_target_window(void) {
    xcb_window_t window = find_top_level_window(target_window);
    if (get_focus() <= XCB_INPUT_FOCUS_POINTER_ROOT)
        REAL(xcb_set_input_focus)(connection, XCB_INPUT_FOCUS_POINTER_ROOT, window, 0);
    has_set_focus = true;
}

static bool is_event_due(const PreloadLaunch *launch) {
    return next_event_index < launch->input_event_count &&
           launch->input_events[next_event_index].frame <= current_frame;
}

static void send_due_events(const PreloadLaunch *launch) {
    if (!connection)
        connect_to_server(launch);
    if (!is_viewable(target_window))
        return;
    focus_target_window();
    while (is_event_due(launch))
        send_event(&launch->input_events[next_event_index++]);
    get_focus(); // a round trip
}

// The server first processes the application's requests. The application's event thread, if it has
// one, then queues the events before the frame begins.
static void deliver_events(const PreloadLaunch *launch) {
    static atomic_flag is_in_use = ATOMIC_FLAG_INIT; // by another thread
    if (!target_window || atomic_flag_test_and_set(&is_in_use))
        return;
    determinism_wait_for_idle();
    determinism_enter_driver();
    send_due_events(launch);
    determinism_leave_driver();
    determinism_wait_for_idle();
    is_delivery_deferred = is_event_due(launch);
    atomic_flag_clear(&is_in_use);
}

void input_begin_frame(int frame, unsigned long window) {
    const PreloadLaunch *launch = launch_get_config();
    current_frame = frame;
    if (window)
        target_window = window;
    if (launch && (!has_set_focus || is_event_due(launch)))
        deliver_events(launch);
}

void input_retry_delivery(void) {
    if (is_delivery_deferred)
        deliver_events(launch_get_config());
}
