// A technique's typed parameters and mutants.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "workload/plugin/internal.h"

// The index of `word` in the space-separated `words`, or -1.
static int find_word_index(const char *words, const char *word) {
    for (int index = 0; *words; index++) {
        size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0)
            return index;
        words += length + strspn(words + length, " ");
    }
    return -1;
}

static int get_param_index(Ga *ga, const char *name) {
    const GaParam *params = ga->session->technique->params;
    for (int i = 0; params && params[i].name; i++)
        if (strcmp(params[i].name, name) == 0)
            return i;
    GPtrArray *valid_names = g_ptr_array_new();
    for (int i = 0; params && params[i].name; i++)
        g_ptr_array_add(valid_names, (char *)params[i].name);
    session_raise_unknown_name(ga->session, "parameter", name, valid_names);
}

static void check_mutant_name(Ga *ga, const char *name) {
    const GaMutant *mutants = ga->session->technique->mutants;
    for (int i = 0; mutants && mutants[i].name; i++)
        if (strcmp(mutants[i].name, name) == 0)
            return;
    GPtrArray *valid_names = g_ptr_array_new();
    for (int i = 0; mutants && mutants[i].name; i++)
        g_ptr_array_add(valid_names, (char *)mutants[i].name);
    session_raise_unknown_name(ga->session, "mutant", name, valid_names);
}

static _Noreturn void raise_invalid_param(Ga *ga, const GaParam *param, const char *actual,
                                          const char *expected) {
    session_raise_manifest_error(ga->session, "the parameter '%s' is %s, and must be %s",
                                 param->name, actual, expected);
}

static int get_choice_index(Ga *ga, const GaParam *param, const char *choice) {
    const char *choices = param->choices ? param->choices : "";
    int index = find_word_index(choices, choice);
    if (index < 0)
        raise_invalid_param(ga, param, choice, ga_format(ga, "one of: %s", choices));
    return index;
}

static double convert_param_value(Ga *ga, const GaParam *param, const Value *value) {
    const char *text = session_register_cleanup(ga->session, value_format(value), g_free);
    double number = value->kind == VALUE_BOOL || value->kind == VALUE_NUMBER ? value->number : NAN;
    if (param->type == GA_CHOICE)
        return get_choice_index(ga, param, value->kind == VALUE_STRING ? value->text : text);
    if (param->type == GA_BOOL && number != 0 && number != 1)
        raise_invalid_param(ga, param, text, "true or false");
    if (param->type != GA_BOOL && value->kind != VALUE_NUMBER)
        raise_invalid_param(ga, param, text, "a number");
    if (param->type == GA_INT && (number != floor(number) || fabs(number) > G_MAXINT))
        raise_invalid_param(ga, param, text, "a 32-bit integer");
    if ((param->min != 0 || param->max != 0) && (number < param->min || number > param->max))
        raise_invalid_param(ga, param, text,
                            ga_format(ga, "from %.10g to %.10g", param->min, param->max));
    return number;
}

void params_resolve(Ga *ga) {
    const char *mutant = text_or_empty(ga->settings->mutant);
    if (*mutant)
        check_mutant_name(ga, mutant);
    if (!ga->session->library)
        return; // without C, parameters are uniforms, and are checked against the shaders
    const GaParam *params = ga->session->technique->params;
    size_t count = 0;
    while (params && params[count].name)
        count++;
    ga->params = ga_alloc(ga, count, sizeof(double));
    for (size_t i = 0; i < count; i++)
        ga->params[i] = params[i].type == GA_CHOICE ? 0 : params[i].value;
    LIST_EACH (value, &ga->settings->scene.draw.params) {
        int index = get_param_index(ga, value->name);
        ga->params[index] = convert_param_value(ga, &ga->session->technique->params[index], value);
    }
}

float ga_param(Ga *ga, const char *name) {
    return (float)ga->params[get_param_index(ga, name)];
}

int ga_param_int(Ga *ga, const char *name) {
    return (int)ga->params[get_param_index(ga, name)];
}

bool ga_param_bool(Ga *ga, const char *name) {
    return ga->params[get_param_index(ga, name)] != 0;
}

bool ga_param_is(Ga *ga, const char *name, const char *choice) {
    int index = get_param_index(ga, name);
    return ga->params[index] ==
           get_choice_index(ga, &ga->session->technique->params[index], choice);
}

bool ga_mutant(Ga *ga, const char *name) {
    check_mutant_name(ga, name);
    return g_strcmp0(ga->settings->mutant, name) == 0;
}
