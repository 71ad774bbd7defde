#include "records/application_settings.h"

#include <string.h>

// The key of the first field that is set, other than `ignored_key`; NULL if there is none.
static const char *find_set_key(const Type *type, const void *record, const char *ignored_key) {
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        const void *member = (const char *)record + field->offset;
        const char *key = field->flags & FIELD_INLINE
                              ? find_set_key(field->type, member, ignored_key)
                          : record_is_unset(field->type, member) ? NULL
                                                                 : field->key;
        if (key && g_strcmp0(key, ignored_key) != 0)
            return key;
    }
    return NULL;
}

static const char *find_excluded_key(const CaseSettings *settings) {
    const ApplicationSpec *application = &settings->application;
    // A shallow view of the settings that do not apply.
    CaseSettings excluded = {.time = settings->time,
                             .range = settings->range,
                             .scene = settings->scene,
                             .reference = settings->reference,
                             .mutant = settings->mutant,
                             .mutants = settings->mutants};
    if (application->trace) { // which has recorded its window's size, and reads no input
        excluded.width = settings->width;
        excluded.height = settings->height;
        excluded.application =
            (ApplicationSpec){.command = application->command, .input = application->input};
    }
    return find_set_key(&CaseSettings_type, &excluded, "params");
}

static bool check_variable_name(const char *name, GError **error) {
    static const char *const display_variables[] = {"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY",
                                                    NULL};
    if (!*name || strchr(name, '='))
        return FAIL(error, "env: '%s' is not a variable's name", name);
    return !g_strv_contains(display_variables, name) ||
           FAIL(error, "env: %s cannot be set, since the program runs on a private display", name);
}

static bool check_input(const InputSpec *input, GError **error) {
    bool has_click = input->click.items != NULL;
    if (input->button && !has_click)
        return FAIL(error, "'button' needs 'click'");
    if (input->frame_count && !input->key && !has_click)
        return FAIL(error, "'frames' needs 'key' or 'click'");
    return input->key || input->text || input->move.items || has_click || input->scroll.kind ||
           FAIL(error, "it needs one of 'key', 'text', 'move', 'click' and 'scroll'");
}

bool application_settings_check(const CaseSettings *settings, GError **error) {
    const ApplicationSpec *application = &settings->application;
    if (!application_spec_is_set(application)) {
        const char *key = find_set_key(&ApplicationSpec_type, application, NULL);
        return !key || FAIL(error, "'%s' needs 'command' or 'trace'", key);
    }
    const char *key = find_excluded_key(settings);
    if (key)
        return FAIL(error, "'%s' cannot be used with '%s'", key,
                    application->trace ? "trace" : "command");
    LIST_EACH (variable, &application->env)
        if (!check_variable_name(variable->key, error))
            return false;
    LIST_EACH (input, &application->input)
        if (!check_input(input, error)) {
            g_prefix_error(error, "input[%td]: ", input - application->input.items);
            return false;
        }
    return true;
}

static void add_side(ValueMap *values, const char *name, int side) {
    if (side)
        value_map_set(values, name, &(Value){.kind = VALUE_NUMBER, .number = side});
}

bool application_settings_expand(const CaseSettings *settings, ApplicationSpec *expanded,
                                 GError **error) {
    if (!application_settings_check(settings, error))
        return false;
    g_auto(ValueMap) values = {0};
    value_map_assign(&values, &settings->scene.draw.params);
    add_side(&values, "width", settings->width);
    add_side(&values, "height", settings->height);
    application_spec_assign(expanded, &settings->application);
    if (!application_spec_expand(expanded, &values, error))
        return false;
    LIST_EACH (value, &settings->scene.draw.params)
        if (!application_spec_uses_parameter(&settings->application, value->name))
            return FAIL(error, "unknown parameter '%s': neither command nor env has {%s}",
                        value->name, value->name);
    return true;
}

void application_settings_remove_unused_parameters(CaseSettings *settings) {
    g_auto(ValueMap) all = settings->scene.draw.params;
    settings->scene.draw.params = (ValueMap){0};
    LIST_EACH (value, &all)
        if (application_spec_uses_parameter(&settings->application, value->name))
            value_map_set(&settings->scene.draw.params, value->name, value);
}
