#include "workload/application/invocation.h"

#include "records/application_settings.h"
#include "workload/application/executable.h"
#include "workload/application/trace.h"

DEFINE_RECORD(Invocation, FIELD(Invocation, program, NULL), FIELD(Invocation, arguments, NULL),
              FIELD(Invocation, directory, NULL), FIELD(Invocation, env, NULL),
              FIELD(Invocation, trace, NULL));

static bool resolve_directory(Invocation *invocation, const CaseSpec *spec, GError **error) {
    const char *directory = spec->settings.application.directory;
    invocation->directory = directory ? g_canonicalize_filename(directory, spec->directory)
                                      : g_strdup(spec->suite_root);
    return g_file_test(invocation->directory, G_FILE_TEST_IS_DIR) ||
           FAIL(error, "directory: %s is not a directory", invocation->directory);
}

static bool resolve_trace(Invocation *invocation, const CaseSpec *spec, GError **error) {
    invocation->trace = g_canonicalize_filename(spec->settings.application.trace, spec->directory);
    if (!trace_check_file(invocation->trace, error))
        return false;
    invocation->program = trace_find_replayer(error);
    trace_build_arguments(invocation->trace, &invocation->arguments);
    return invocation->program != NULL;
}

static bool resolve_program(Invocation *invocation, GError **error) {
    const char *search_path = string_map_get(&invocation->env, "PATH");
    search_path = search_path ? search_path : g_getenv("PATH");
    invocation->program = executable_find(invocation->arguments.items[0], invocation->directory,
                                          search_path ? search_path : "/bin:/usr/bin", error);
    return invocation->program && executable_check_preloadable(invocation->program, error);
}

bool invocation_resolve(Invocation *invocation, const CaseSpec *spec, GError **error) {
    g_auto(ApplicationSpec) expanded = {0};
    if (!application_settings_expand(&spec->settings, &expanded, error) ||
        !resolve_directory(invocation, spec, error))
        return false;
    string_list_assign(&invocation->arguments, &expanded.command);
    string_map_assign(&invocation->env, &expanded.env);
    return expanded.trace ? resolve_trace(invocation, spec, error)
                          : resolve_program(invocation, error);
}
