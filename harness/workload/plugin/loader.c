// Loads and validates a technique's shared object.
#include <dlfcn.h>
#include <string.h>

#include "workload/plugin/internal.h"

static _Noreturn void raise_external_gl_error(Session *session, const char *detail) {
    session_raise_error(
        session, SESSION_ERROR_INPUT,
        "%s: the plugin takes GL from a library (%s), which would bypass the chosen "
        "driver; take it from <glassay/glassay.h> alone, and drop -lGL and other loaders",
        session->spec->directory, detail);
}

// A plugin for another API version may fail in dlopen(), before its api_version is readable.
static _Noreturn void raise_load_error(Session *session) {
    static const char prefix[] = "undefined symbol: ";
    const char *cause = session_register_cleanup(session, g_strdup(dlerror()), g_free);
    const char *symbol = strstr(cause, prefix) ? strstr(cause, prefix) + strlen(prefix) : "";
    if (g_regex_match_simple("^(ga_|glad_|GLAD_)", symbol, G_REGEX_RAW, 0))
        session_raise_error(
            session, SESSION_ERROR_INPUT,
            "%s: the plugin uses %s, which this glassay lacks, so it is for another API "
            "version than %d; build it against this glassay's headers",
            session->spec->directory, symbol, GA_API_VERSION);
    if (g_regex_match_simple("^gl[A-Z]", symbol, G_REGEX_RAW, 0))
        raise_external_gl_error(session, symbol);
    session_raise_error(session, SESSION_ERROR_INPUT, "%s: the plugin does not load: %s",
                        session->spec->directory, cause);
}

// A plugin ignores these keys, so a test that relies on one would never run.
static void reject_shader_only_keys(Session *session) {
    const CaseSettings *settings = &session->spec->settings;
    const DrawSpec *draw = &settings->scene.draw;
    const struct {
        const char *name;
        bool is_set;
    } keys[] = {{"fragment", draw->fragment != NULL},
                {"vertex", draw->vertex != NULL},
                {"geometry", draw->geometry != NULL},
                {"mesh", draw->mesh != NULL},
                {"camera", !record_is_unset(&CameraSpec_type, &draw->camera)},
                {"cull", draw->cull.is_set},
                {"clear", draw->clear.items != NULL},
                {"defines", draw->defines.items != NULL},
                {"textures", draw->textures.items != NULL},
                {"passes", settings->scene.passes.items != NULL},
                {"show", settings->scene.show != NULL},
                {"mutants", settings->mutants.items != NULL},
                {"reference", settings->reference != NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].is_set)
            session_raise_manifest_error(
                session, "\"%s\" is for a technique without C, and this one has C", keys[i].name);
}

const GaTechnique *loader_open_plugin(Session *session, const char *path) {
    // dlsym() searches the plugin's own libraries too.
    static const char *const gl_symbols[] = {"glClear", "epoxy_glClear", "eglGetProcAddress"};
    const char *directory = session->spec->directory;
    reject_shader_only_keys(session);
    session->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!session->library)
        raise_load_error(session);
    const GaTechnique *technique = dlsym(session->library, "glassay_technique");
    if (!technique)
        session_raise_error(session, SESSION_ERROR_INPUT,
                            "%s: the plugin does not export glassay_technique", directory);
    if (technique->api_version != GA_API_VERSION)
        session_raise_error(
            session, SESSION_ERROR_INPUT,
            "%s: the plugin is for API version %d, and this glassay has version %d; "
            "set .api_version = GA_API_VERSION and build it against this glassay's headers",
            directory, technique->api_version, GA_API_VERSION);
    for (size_t i = 0; i < G_N_ELEMENTS(gl_symbols); i++) {
        void *symbol = dlsym(session->library, gl_symbols[i]);
        Dl_info library;
        if (symbol && dladdr(symbol, &library))
            raise_external_gl_error(session, library.dli_fname);
    }
    if (!technique->draw)
        session_raise_error(session, SESSION_ERROR_INPUT, "%s: the technique has no draw function",
                            directory);
    return technique;
}
