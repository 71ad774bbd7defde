#include "workload/technique_info.h"

enum { MIN_GL_VERSION = 33 };

static char *copy_text_or_empty(const char *text) {
    return g_strdup(text ? text : "");
}

static ParamInfo describe_param(const GaParam *param) {
    static const char *const type_names[] = {
        [GA_FLOAT] = "float", [GA_INT] = "int", [GA_BOOL] = "bool", [GA_CHOICE] = "choice"};
    ParamInfo info = {g_strdup(param->name), copy_text_or_empty(param->doc),
                      .type = g_strdup(type_names[param->type])};
    if (param->type == GA_CHOICE) {
        g_auto(GStrv) choices = g_strsplit(param->choices ? param->choices : "", " ", 0);
        LIST_ENSURE(&info.choices);
        for (char **choice = choices; *choice; choice++)
            string_list_append(&info.choices, *choice);
        if (choices[0])
            info.default_value = (Value){.kind = VALUE_STRING, .text = g_strdup(choices[0])};
    } else if (param->type == GA_BOOL) {
        info.default_value = (Value){.kind = VALUE_BOOL, .number = param->value != 0};
    } else {
        info.default_value = (Value){.kind = VALUE_NUMBER, .number = param->value};
    }
    if (param->min != 0 || param->max != 0) {
        info.min = wrap_number(param->min);
        info.max = wrap_number(param->max);
    }
    return info;
}

TechniqueInfo *technique_info_new(const GaTechnique *technique, const char *summary) {
    TechniqueInfo *info = g_new0(TechniqueInfo, 1);
    info->summary = copy_text_or_empty(summary ? summary : technique->summary);
    info->gl_version = MAX(technique->needs.gl, MIN_GL_VERSION);
    for (const GaParam *param = technique->params; param && param->name; param++)
        *LIST_APPEND(&info->params) = describe_param(param);
    for (const GaMutant *mutant = technique->mutants; mutant && mutant->name; mutant++)
        *LIST_APPEND(&info->mutants) =
            (NamedItem){g_strdup(mutant->name), copy_text_or_empty(mutant->doc)};
    for (const GaInvariant *each = technique->invariants; each && each->name; each++)
        *LIST_APPEND(&info->invariants) =
            (NamedItem){g_strdup(each->name), copy_text_or_empty(each->doc)};
    return info;
}
