#include "cli/application_call.h"

#include "base/paths.h"
#include "suite/suite.h"

// A case's name may end in ".trace" too.
static bool names_case(const Call *call, const char *name) {
    g_autoptr(Suite) suite = suite_open(call->options.suite, NULL);
    return suite && suite_select(suite, (char *const[]){(char *)name, NULL}, NULL);
}

bool has_trace_name(const char *path) {
    return g_regex_match_simple("\\.\\w*trace\\z", path, G_REGEX_RAW, 0);
}

static bool names_trace(const Call *call) {
    const char *name = call->argument_count == 1 ? call->arguments[0] : "";
    return has_trace_name(name) && !names_case(call, name);
}

bool call_names_application(const Call *call) {
    return call->program_words || names_trace(call);
}

static const char *get_name(const Call *call) {
    return call->program_words ? call->program_words[0] : call->arguments[0];
}

CaseSpec *call_build_application_spec(const Call *call, GError **error) {
    g_autoptr(CaseSpec) spec = g_new(CaseSpec, 1);
    *spec =
        (CaseSpec){g_strdup(get_name(call)), g_get_current_dir(), .directory = g_get_current_dir()};
    ApplicationSpec *application = &spec->settings.application;
    application->trace = call->program_words ? NULL : g_strdup(spec->name);
    for (char **word = call->program_words; word && *word; word++)
        string_list_append(&application->command, *word);
    g_autofree char *schema_path = paths_installed("share/glassay/cases.schema.json");
    Schema *schema = schema_read(schema_path, error);
    bool ok =
        schema && manifest_apply_assignments(schema, call->options.set, &spec->settings, error);
    g_clear_pointer(&schema, schema_free);
    return ok ? g_steal_pointer(&spec) : NULL;
}

bool call_reject_application(const Call *call, GError **error) {
    return !call_names_application(call) ||
           FAIL(error, "%s is %s, which %s cannot time", get_name(call),
                call->program_words ? "an application" : "a trace", call->command->name);
}
