#include "workload/application/input_script.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "preload/protocol.h"

// From the X11 protocol's encoding of keysyms and its conventions for a wheel.
enum { KEYSYM_CONTROL = 0xff00, KEYSYM_RETURN = 0xff0d, KEYSYM_UNICODE = 0x1000000 };
enum { WHEEL_UP = 4, WHEEL_DOWN, WHEEL_LEFT, WHEEL_RIGHT };

// libX11 is no dependency of glassay, but Xvfb needs it.
static bool find_keysym(const char *name, uint32_t *keysym, GError **error) {
    void *library = dlopen("libX11.so.6", RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return FAIL(error, "%s (on Debian or Ubuntu, install xvfb)", dlerror());
    unsigned long (*string_to_keysym)(const char *name) = NULL;
    *(void **)&string_to_keysym = dlsym(library, "XStringToKeysym");
    *keysym = (uint32_t)string_to_keysym(name);
    return *keysym ||
           FAIL(error, "input: '%s' is not an X keysym name, such as a, space, Left or F1", name);
}

static uint32_t convert_to_keysym(gunichar character) {
    if (character == '\n')
        return KEYSYM_RETURN;
    if (character < ' ')
        return KEYSYM_CONTROL | character;
    return character <= 0xff ? character : KEYSYM_UNICODE | character;
}

typedef struct {
    GArray *events;
    GArray *releases; // of held keys and buttons; they precede the other events of their frame
} Script;

static void add_move(const Script *script, int frame, const NumberList *position) {
    if (!position->items)
        return;
    PreloadInputEvent event = {frame, PRELOAD_INPUT_MOVE, .x = (int)position->items[0],
                               .y = (int)position->items[1]};
    g_array_append_val(script->events, event);
}

// With `frame_count` 0, the release follows at once.
static void add_press(const Script *script, int frame, int frame_count, PreloadInputType type,
                      uint32_t code) {
    PreloadInputEvent event = {frame, type, .code = code};
    g_array_append_val(script->events, event);
    event.frame += frame_count;
    event.type = type == PRELOAD_INPUT_KEY_DOWN ? PRELOAD_INPUT_KEY_UP : PRELOAD_INPUT_BUTTON_UP;
    g_array_append_val(frame_count ? script->releases : script->events, event);
}

static void add_scroll(const Script *script, int frame, const Value *scroll) {
    bool is_pair = scroll->kind == VALUE_ARRAY;
    int right = is_pair ? (int)scroll->items.items[0].number : 0;
    int up = (int)(is_pair ? scroll->items.items[1].number : scroll->number);
    for (int i = 0; i < abs(right); i++)
        add_press(script, frame, 0, PRELOAD_INPUT_BUTTON_DOWN,
                  right > 0 ? WHEEL_RIGHT : WHEEL_LEFT);
    for (int i = 0; i < abs(up); i++)
        add_press(script, frame, 0, PRELOAD_INPUT_BUTTON_DOWN, up > 0 ? WHEEL_UP : WHEEL_DOWN);
}

static bool add_input(const Script *script, const InputSpec *input, GError **error) {
    int frame = input->frame, frame_count = MAX(input->frame_count, 1);
    uint32_t keysym = 0;
    if (input->key && !find_keysym(input->key, &keysym, error))
        return false;
    if (input->key) // first, as it may be a modifier of the rest
        add_press(script, frame, frame_count, PRELOAD_INPUT_KEY_DOWN, keysym);
    add_move(script, frame, &input->move);
    add_move(script, frame, &input->click);
    if (input->click.items)
        add_press(script, frame, frame_count, PRELOAD_INPUT_BUTTON_DOWN,
                  input->button ? input->button : BUTTON_LEFT);
    add_scroll(script, frame, &input->scroll);
    g_autofree char *text = g_utf8_make_valid(input->text ? input->text : "", -1);
    for (const char *next = text; *next; next = g_utf8_next_char(next))
        add_press(script, frame, 0, PRELOAD_INPUT_KEY_DOWN,
                  convert_to_keysym(g_utf8_get_char(next)));
    return true;
}

static int compare_frames(const void *a, const void *b) {
    return ((const PreloadInputEvent *)a)->frame - ((const PreloadInputEvent *)b)->frame;
}

GArray *input_script_build_events(const ApplicationSpec *spec, GError **error) {
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(PreloadInputEvent));
    g_autoptr(GArray) releases = g_array_new(false, false, sizeof(PreloadInputEvent));
    LIST_EACH (input, &spec->input)
        if (!add_input(&(Script){events, releases}, input, error))
            return NULL;
    g_array_prepend_vals(events, releases->data, releases->len);
    g_array_sort(events, compare_frames); // stable
    return g_steal_pointer(&events);
}
