#include "preload/input/keymap.h"

#include "preload/input/xcb_calls.h"

enum { KEYCODE_COUNT = 256, LEVEL_COUNT = 2 }; // without and with Shift

static xcb_keysym_t keysyms[KEYCODE_COUNT][LEVEL_COUNT];

Key keymap_find_key(xcb_keysym_t keysym) {
    for (int level = 0; level < LEVEL_COUNT; level++)
        for (int keycode = 0; keycode < KEYCODE_COUNT; keycode++)
            if (keysyms[keycode][level] == keysym)
                return (Key){.keycode = keycode, .needs_shift = level == 1};
    return (Key){0};
}

static void read_keymap(xcb_connection_t *connection, const xcb_setup_t *setup) {
    int count = setup->max_keycode - setup->min_keycode + 1;
    xcb_get_keyboard_mapping_reply_t *reply =
        XCB_QUERY(get_keyboard_mapping, connection, setup->min_keycode, count);
    if (!reply)
        return;
    const xcb_keysym_t *rows = REAL(xcb_get_keyboard_mapping_keysyms)(reply);
    for (int i = 0; i < count; i++)
        for (int level = 0; level < LEVEL_COUNT; level++)
            keysyms[setup->min_keycode + i][level] = rows[i * reply->keysyms_per_keycode + level];
    free(reply);
}

// Keys with no keysym come first, then those with a vendor's, such as XF86AudioPlay.
static int find_spare_keycode(const xcb_setup_t *setup, const bool *is_used) {
    enum { VENDOR_BIT = 1 << 28 };
    int vendor_keycode = 0;
    for (int keycode = setup->max_keycode; keycode > setup->min_keycode; keycode--) {
        if (is_used[keycode])
            continue;
        if (!keysyms[keycode][0] && !keysyms[keycode][1])
            return keycode;
        if (!vendor_keycode && keysyms[keycode][0] & VENDOR_BIT)
            vendor_keycode = keycode;
    }
    return vendor_keycode;
}

bool keymap_load(xcb_connection_t *connection, const PreloadLaunch *launch) {
    const xcb_setup_t *setup = REAL(xcb_get_setup)(connection);
    read_keymap(connection, setup);
    const PreloadInputEvent *events = launch->input_events;
    bool is_used[KEYCODE_COUNT] = {false};
    for (int i = 0; i < launch->input_event_count; i++)
        if (events[i].type == PRELOAD_INPUT_KEY_DOWN)
            is_used[keymap_find_key(events[i].code).keycode] = true;
    for (int i = 0; i < launch->input_event_count; i++) {
        if (events[i].type != PRELOAD_INPUT_KEY_DOWN || keymap_find_key(events[i].code).keycode)
            continue;
        int keycode = find_spare_keycode(setup, is_used);
        if (!keycode)
            return false;
        is_used[keycode] = true;
        keysyms[keycode][0] = keysyms[keycode][1] = events[i].code;
        REAL(xcb_change_keyboard_mapping)(connection, 1, keycode, LEVEL_COUNT, keysyms[keycode]);
    }
    return true;
}
