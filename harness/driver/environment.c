#include "driver/environment.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "driver/variables.h"

bool environment_check_driver(const char *driver, GError **error) {
    return !driver ||
           g_regex_match_simple("^(osmesa|llvmpipe|softpipe|zink|gpu(:\\d{1,2})?)\\z", driver, 0,
                                0) ||
           FAIL(error,
                "unknown driver '%s'; the drivers are osmesa, llvmpipe, softpipe, zink and gpu[:N]",
                driver);
}

static bool selects_another_driver(const char *name, const char *value, const char *driver) {
    const char *requested = !driver || g_str_equal(driver, "osmesa") ? "llvmpipe" : driver;
    if (g_str_equal(name, "GALLIUM_DRIVER") || g_str_equal(name, "MESA_LOADER_DRIVER_OVERRIDE"))
        return *value && !g_str_equal(value, requested) &&
               !(g_str_equal(value, "swrast") && g_str_has_suffix(requested, "pipe"));
    return false;
}

bool environment_drop_inherited(const char *driver, GError **error) {
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        const char *value = g_getenv(*name);
        if (!value || variables_is_inheritable(*name))
            continue;
        if (selects_another_driver(*name, value, driver))
            return FAIL(error,
                        "%s=%s in the environment asks for another driver; unset it, or choose "
                        "with --driver",
                        *name, value);
        notice("ignoring %s=%s from the environment; pass it with --env to use it", *name, value);
        g_unsetenv(*name);
    }
    g_autofree char *drirc = g_build_filename(g_get_home_dir(), ".drirc", NULL);
    if (g_file_test(drirc, G_FILE_TEST_EXISTS))
        notice("ignoring %s; pass its options with --env NAME=VALUE to use them", drirc);
    return true;
}

bool environment_parse(char *const *assignments, StringMap *env, GError **error) {
    for (; assignments && *assignments; assignments++) {
        g_auto(GStrv) parts = g_strsplit(*assignments, "=", 2);
        if (!parts[0] || !*parts[0] || !parts[1])
            return FAIL(error, "--env '%s' is not NAME=VALUE", *assignments);
        string_map_set(env, parts[0], parts[1]);
    }
    if (env->count > 0)
        qsort(env->items, env->count, sizeof *env->items, text_compare);
    return true;
}
