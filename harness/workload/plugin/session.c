// A session's lifetime, its allocations and its error handling.
#include <dlfcn.h>

#include "base/inputs.h"
#include "base/text.h"
#include "gl/driver_queries.h"
#include "workload/plugin/internal.h"

typedef struct {
    void *pointer;
    GDestroyNotify destroy;
} Cleanup;

Session *session_new(const CaseSpec *spec, TechniqueFactory *create_technique) {
    Session *session = g_new(Session, 1);
    *session = (Session){.spec = case_spec_copy(spec),
                         .create_technique = create_technique,
                         .cleanups = g_array_new(false, false, sizeof(Cleanup)),
                         .instances = g_ptr_array_new()};
    return session;
}

void session_free(Session *session) {
    for (guint i = session->cleanups->len; i-- > 0;) {
        const Cleanup *cleanup = &g_array_index(session->cleanups, Cleanup, i);
        cleanup->destroy(cleanup->pointer);
    }
    // Unloading resets a plugin's statics, so that no case depends on the previous one.
    if (session->library)
        dlclose(session->library);
    g_array_unref(session->cleanups);
    g_ptr_array_unref(session->instances);
    case_spec_free(session->spec);
    string_map_clear(&session->inputs);
    record_clear(LIST_TYPE(InvariantResult), &session->invariant_results);
    g_free(session->error.missing_feature);
    g_free(session->error.message);
    g_free(session);
}

const SessionError *session_get_error(const Session *session) {
    return &session->error;
}

const StringMap *session_get_inputs(const Session *session) {
    return &session->inputs;
}

void session_record_input(void *data, const char *path) {
    Session *session = data;
    inputs_record_file(&session->inputs, session->spec->suite_root, path, NULL);
}

void *session_register_cleanup(Session *session, void *pointer, GDestroyNotify destroy) {
    Cleanup cleanup = {pointer, destroy};
    g_array_append_val(session->cleanups, cleanup);
    return pointer;
}

GArray *session_create_array(Session *session, size_t element_size) {
    return session_register_cleanup(session, g_array_new(false, false, (guint)element_size),
                                    (GDestroyNotify)g_array_unref);
}

GHashTable *session_create_string_table(Session *session) {
    return session_register_cleanup(session,
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                    (GDestroyNotify)g_hash_table_unref);
}

char **session_split_words(Session *session, const char *text) {
    char **words = g_strsplit(text_or_empty(text), " ", 0), **destination = words;
    for (char **source = words; *source; source++)
        if (**source)
            *destination++ = *source;
        else
            g_free(*source);
    *destination = NULL;
    return session_register_cleanup(session, words, (GDestroyNotify)g_strfreev);
}

const char *session_resolve_path(Session *session, const char *name) {
    return session_register_cleanup(
        session, g_canonicalize_filename(name, session->spec->directory), g_free);
}

const char *session_suggest_name(Session *session, const char *name, GPtrArray *valid_names) {
    char *suggestion = text_suggestion(name, valid_names);
    g_ptr_array_unref(valid_names);
    return session_register_cleanup(session, suggestion, g_free);
}

void *ga_alloc(Ga *ga, size_t count, size_t size) {
    void *memory = g_try_malloc0_n(MAX(count, 1), MAX(size, 1));
    if (!memory)
        ga_fail(ga, "cannot allocate %zu items of %zu bytes", count, size);
    return session_register_cleanup(ga->session, memory, g_free);
}

const char *ga_format(Ga *ga, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return session_register_cleanup(ga->session, text, g_free);
}

bool session_try_call(Session *session, void (*function)(void *data), void *data) {
    jmp_buf handler, *outer_handler = session->error_handler;
    session->error_handler = &handler;
    if (setjmp(handler)) {
        session->error_handler = outer_handler;
        return false;
    }
    function(data);
    session->error_handler = outer_handler;
    return true;
}

// Takes ownership of the error's strings.
static _Noreturn void jump_to_handler(Session *session, SessionError error) {
    g_free(session->error.message);
    g_free(session->error.missing_feature);
    session->error = error;
    longjmp(*session->error_handler, 1);
}

void session_raise_error(Session *session, SessionErrorKind kind, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *message = g_strdup_vprintf(format, args);
    va_end(args);
    jump_to_handler(session, (SessionError){kind, .message = message});
}

void session_raise_unsupported(Session *session, const char *missing_feature) {
    jump_to_handler(session, (SessionError){SESSION_ERROR_UNSUPPORTED,
                                            g_strconcat("needs ", missing_feature, NULL),
                                            g_strdup(missing_feature)});
}

void session_raise_input_error(Session *session, GError *error) {
    session_register_cleanup(session, error, (GDestroyNotify)g_error_free);
    session_raise_error(session, SESSION_ERROR_INPUT, "%s", error->message);
}

void session_raise_manifest_error(Session *session, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *cause = session_register_cleanup(session, g_strdup_vprintf(format, args), g_free);
    va_end(args);
    session_raise_error(session, SESSION_ERROR_INPUT, "%s/cases.json: %s", session->spec->directory,
                        cause);
}

void session_raise_unknown_name(Session *session, const char *kind, const char *name,
                                GPtrArray *valid_names) {
    session_raise_manifest_error(session, "unknown %s '%s'%s", kind, name,
                                 session_suggest_name(session, name, valid_names));
}

void ga_fail(Ga *ga, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *message = g_strdup_vprintf(format, args);
    va_end(args);
    jump_to_handler(ga->session, (SessionError){SESSION_ERROR_FAILED, .message = message});
}

void session_check_gl_error(Session *session, const char *phase) {
    GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return;
    // Mesa describes each error in the debug log.
    char detail[4096] = "";
    for (GLenum type = 0; glGetDebugMessageLog && type != GL_DEBUG_TYPE_ERROR;)
        if (!glGetDebugMessageLog(1, sizeof detail, NULL, &type, NULL, NULL, NULL, detail)) {
            *detail = '\0';
            break;
        }
    for (int i = 0; i < 16 && glGetError() != GL_NO_ERROR; i++)
        continue; // a driver may hold several error flags
    session_raise_error(session, SESSION_ERROR_FAILED, "GL error during %s: %s", phase,
                        *detail ? detail : gl_get_error_name(error));
}

static void load_technique(void *data) {
    Session *session = data;
    session->technique = session->spec->plugin ? loader_open_plugin(session, session->spec->plugin)
                                               : session->create_technique(session);
}

const GaTechnique *session_load_technique(Session *session) {
    if (!session->technique)
        session_try_call(session, load_technique, session);
    return session->technique;
}
