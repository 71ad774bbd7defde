#include "records/application_spec.h"

#include <string.h>

#include "base/text.h"

static DEFINE_ENUM(FrameEnd, NULL, "swap", "finish", "readback");
static DEFINE_ENUM(PointerButton, NULL, "left", "middle", "right");

static DEFINE_RECORD(InputSpec, FIELD(InputSpec, frame, "frame", FIELD_REQUIRED),
                     FIELD(InputSpec, frame_count, "frames"), FIELD(InputSpec, key, "key"),
                     FIELD(InputSpec, text, "text"), FIELD(InputSpec, move, "move"),
                     FIELD(InputSpec, click, "click"),
                     FIELD_OF(InputSpec, button, PointerButton, "button"),
                     FIELD_OF(InputSpec, scroll, Value, "scroll"));

DEFINE_RECORD(ApplicationSpec, FIELD(ApplicationSpec, command, "command"),
              FIELD(ApplicationSpec, trace, "trace"),
              FIELD(ApplicationSpec, directory, "directory"),
              FIELD(ApplicationSpec, env, "env", FIELD_MERGE),
              FIELD_OF(ApplicationSpec, frame_end, FrameEnd, "frame_end"),
              FIELD_LIST(ApplicationSpec, input, InputSpec, "input"));

// The length of "{name}" at `text`, or 0 if there is none.
static size_t measure_braced_name(const char *text) {
    if (text[0] != '{' || !(g_ascii_isalpha(text[1]) || text[1] == '_'))
        return 0;
    size_t length = 1 + strspn(text + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
    return text[length] == '}' ? length + 1 : 0;
}

// Appends `*text` to `literal` up to the next placeholder, and moves `*text` past that. Returns the
// placeholder's name, which the caller frees, or NULL at the end.
static char *scan_placeholder(const char **text, GString *literal) {
    for (const char *next = *text; *next;) {
        size_t length = measure_braced_name(next), inner_length = measure_braced_name(next + 1);
        if (length) {
            *text = next + length;
            return g_strndup(next + 1, length - 2);
        }
        bool is_escaped = *next == '{' && inner_length && next[inner_length + 1] == '}';
        length = is_escaped ? inner_length : *next == '$' ? inner_length + 1 : 1;
        g_string_append_len(literal, next + is_escaped, (gssize)length);
        next += length + (is_escaped ? 2 : 0);
    }
    return NULL;
}

static bool has_placeholder(const char *text, const char *name) {
    g_autoptr(GString) literal = g_string_new(NULL);
    for (;;) {
        g_autofree char *found = scan_placeholder(&text, literal);
        if (!found || g_str_equal(found, name))
            return found != NULL;
    }
}

bool application_spec_uses_parameter(const ApplicationSpec *spec, const char *name) {
    LIST_EACH (word, &spec->command)
        if (has_placeholder(*word, name))
            return true;
    LIST_EACH (variable, &spec->env)
        if (has_placeholder(variable->value, name))
            return true;
    return false;
}

static bool fail_undefined(const char *name, const ValueMap *values, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    LIST_EACH (value, values)
        g_ptr_array_add(names, value->name);
    g_autofree char *suggestion = text_suggestion(name, names);
    return FAIL(error, "{%s} has no value (write {{%s}} for the literal text)%s", name, name,
                suggestion);
}

static bool expand_text(char **text, const ValueMap *values, GError **error) {
    g_autoptr(GString) expanded = g_string_new(NULL);
    for (const char *rest = *text;;) {
        g_autofree char *name = scan_placeholder(&rest, expanded);
        if (!name)
            break;
        const Value *value = MAP_FIND(values, name);
        if (!value)
            return fail_undefined(name, values, error);
        g_autofree char *formatted = value_format(value);
        g_string_append(expanded, value->kind == VALUE_STRING ? value->text : formatted);
    }
    string_assign(text, expanded->str);
    return true;
}

bool application_spec_expand(ApplicationSpec *spec, const ValueMap *values, GError **error) {
    LIST_EACH (word, &spec->command)
        if (!expand_text(word, values, error))
            return false;
    LIST_EACH (variable, &spec->env)
        if (!expand_text(&variable->value, values, error))
            return false;
    return true;
}
