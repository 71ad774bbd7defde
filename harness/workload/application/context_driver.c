#include "workload/application/context_driver.h"

#include <string.h>

#include "driver/describe.h"

#define COPY_TEXT(array) g_utf8_make_valid(array, (gssize)strnlen(array, sizeof(array)))

// Without these, the system's OSMesa and GLX may be different versions.
static bool selects_library(const StringMap *env) {
    LIST_EACH (variable, env)
        if (g_regex_match_simple("^(LD_LIBRARY_PATH|LIBGL_DRIVERS_PATH|__EGL_VENDOR_LIBRARY_.*)$",
                                 variable->key, G_REGEX_RAW, 0))
            return true;
    return false;
}

bool context_driver_describe(const PreloadDriver *context, const DriverInfo *worker_driver,
                             DriverInfo *info, GError **error) {
    driver_info_clear(info);
    bool is_osmesa = g_str_equal(worker_driver->name, "osmesa");
    *info = (DriverInfo){.name = g_strdup(is_osmesa ? "llvmpipe" : worker_driver->name),
                         .backend = COPY_TEXT(context->backend),
                         .renderer = COPY_TEXT(context->renderer),
                         .vendor = COPY_TEXT(context->vendor),
                         .version = COPY_TEXT(context->version),
                         .gl_version = context->gl_version,
                         .max_samples = context->max_samples,
                         .library = COPY_TEXT(context->library),
                         .threads = g_strdup(worker_driver->threads)};
    string_map_assign(&info->env, &worker_driver->env);
    g_autofree char *program_name = COPY_TEXT(context->program_name);
    describe_build_fingerprint(info, program_name);
    if (!describe_is_renderer_named(info->name, info->renderer))
        return FAIL(error, "driver %s: the program got another renderer, '%s'", info->name,
                    info->renderer);
    return !selects_library(&info->env) ||
           g_str_equal(info->fingerprint.driver, worker_driver->fingerprint.driver) ||
           FAIL(error,
                "--env selects %s, but the program loaded %s through %s; that driver needs a "
                "library for this window system interface",
                worker_driver->fingerprint.driver, info->fingerprint.driver, info->backend);
}
