#include "driver/driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"
#include "driver/backend.h"
#include "driver/describe.h"
#include "driver/search_path.h"
#include "gl/dispatch_table.h"
#include "instrument/context.h"
#include "instrument/entry_points.h"

typedef struct {
    void *handle; // the backend's
    InstrumentContext *instrument;
} Context;

struct Driver {
    Backend *backend;
    bool hardware;
    int versions[PROFILE_ES + 1]; // the version to request, once known
    Context *current;
    void *latest; // of driver_fresh_context()
    bool latest_unused;
    DriverInfo info;
};

// Mesa 22 maps a sparse index into memory, and gets SIGBUS if the disk has no space for a page of
// it. False if the disk is full.
static bool reserve_mesa_index(const char *cache) {
    enum { INDEX_SIZE = 8 + 20 * 65536 };
    g_autofree char *directory = g_build_filename(cache, "mesa_shader_cache", NULL);
    g_autofree char *path = g_build_filename(directory, "index", NULL);
    int fd = g_mkdir_with_parents(directory, 0777) == 0
                 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644)
                 : -1;
    bool is_disk_full = (fd < 0 || fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, INDEX_SIZE) != 0) &&
                        (errno == ENOSPC || errno == EDQUOT);
    if (fd >= 0)
        close(fd);
    return !is_disk_full;
}

// Mesa's cache ignores variables such as LP_PERF, so each setting gets its own directory. The
// directory must be chosen before the driver starts; Mesa itself keeps its builds apart within it.
static void choose_shader_cache(const char *name, const StringMap *env) {
    g_autofree char *relative =
        g_strdup_printf("shaders/%s-%.16s", name, describe_cache_key(env).hex);
    g_autofree char *directory = paths_cache(relative);
    file_make_directory(directory, NULL); // without it the driver runs uncached
    g_setenv("MESA_SHADER_CACHE_DIR", directory, false);
    g_setenv("__GL_SHADER_DISK_CACHE_PATH", directory, false);
    if (!reserve_mesa_index(g_getenv("MESA_SHADER_CACHE_DIR")))
        g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
}

static Backend *open_backend(const char *name, GError **error) {
    if (g_str_has_prefix(name, "gpu"))
        return backend_open_egl(name[3] ? (int)strtol(name + 4, NULL, 10) : 0, error);
    if (g_str_equal(name, "osmesa"))
        return backend_open_osmesa(error);
    g_setenv("LIBGL_ALWAYS_SOFTWARE", "1", false);
    g_setenv("GALLIUM_DRIVER", name, false);
    if (g_str_equal(name, "zink"))
        g_setenv("MESA_LOADER_DRIVER_OVERRIDE", name, false);
    return backend_open_egl(-1, error);
}

bool driver_load_functions(Driver *driver) {
    return driver->current && dispatch_table_load();
}

static bool start(Driver *driver, const char *name, const StringMap *env, GError **error) {
    driver->hardware = g_str_has_prefix(name, "gpu");
    if (!driver_fresh_context(driver, PROFILE_CORE))
        return FAIL(error, "it gives no OpenGL 3.3 core context");
    driver->latest_unused = true;
    instrument_load_driver(driver->backend->find_function);
    if (!driver_load_functions(driver))
        return FAIL(error, "its GL functions cannot be loaded");
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    if (!describe_is_renderer_named(name, renderer))
        return FAIL(error, "got another renderer, '%s'", renderer);
    describe_driver(name, driver->backend->name, env, &driver->info);
    // EGL unloads the driver at its end, after which a leak checker cannot tell whose memory is
    // left.
    dlopen(driver->info.library, RTLD_LAZY | RTLD_NOLOAD);
    // `env` has the value as it was given, and the environment its absolute form.
    return !string_map_get(env, "LD_LIBRARY_PATH") ||
           search_path_check(g_getenv("LD_LIBRARY_PATH"), error);
}

Driver *driver_open(const char *name, const StringMap *env, GError **error) {
    Driver *driver = g_new0(Driver, 1);
    if (!name) {
        driver->backend = backend_open_osmesa(NULL);
        name = driver->backend ? "osmesa" : "llvmpipe";
    }
    choose_shader_cache(name, env);
    // Drivers read per-user settings, such as Mesa's ~/.drirc, while they start.
    g_autofree char *home = g_strdup(g_getenv("HOME"));
    if (home)
        g_setenv("HOME", "/dev/null", true);
    if (!driver->backend)
        driver->backend = open_backend(name, error);
    bool started = driver->backend && start(driver, name, env, error);
    if (home)
        g_setenv("HOME", home, true);
    if (started)
        return driver;
    g_prefix_error(error, "driver %s: ", name);
    driver_close(driver);
    return NULL;
}

void driver_close(Driver *driver) {
    if (driver->latest)
        driver_context_free(driver, driver->latest);
    g_free(driver->backend);
    driver_info_clear(&driver->info);
    g_free(driver);
}

const DriverInfo *driver_get_info(const Driver *driver) {
    return &driver->info;
}

bool driver_is_hardware(const Driver *driver) {
    return driver->hardware;
}

// Mesa gives its highest version for any request. Other drivers give the requested one.
static void *create_highest(Driver *driver, Profile profile) {
    static const int versions[][10] = {
        [PROFILE_CORE] = {46, 45, 44, 43, 42, 41, 40, 33},
        [PROFILE_COMPATIBILITY] = {46, 45, 44, 43, 42, 41, 40, 33, 10},
        [PROFILE_ES] = {32, 31, 30, 20}};
    if (driver->versions[profile])
        return driver->backend->create(driver->backend, profile, driver->versions[profile]);
    for (const int *version = versions[profile]; *version; version++) {
        if (!driver->hardware && version[1])
            continue;
        void *context = driver->backend->create(driver->backend, profile, *version);
        if (context) {
            driver->versions[profile] = *version;
            return context;
        }
    }
    return NULL;
}

void *driver_context_new(Driver *driver, Profile profile) {
    void *handle = create_highest(driver, profile);
    if (!handle)
        return NULL;
    Context *context = g_new(Context, 1);
    *context = (Context){handle, instrument_create_context(NULL)};
    driver_context_use(driver, context);
    return context;
}

void driver_context_use(Driver *driver, void *context) {
    Context *next = context;
    if (next != driver->current &&
        !driver->backend->make_current(driver->backend, next ? next->handle : NULL))
        g_error("the driver failed to switch contexts");
    driver->current = next;
    instrument_set_current_context(next ? next->instrument : NULL);
}

void driver_context_free(Driver *driver, void *context) {
    void *keep = context == driver->current ? NULL : driver->current;
    driver_context_use(driver, NULL);
    driver->backend->destroy(driver->backend, ((Context *)context)->handle);
    instrument_destroy_context(((Context *)context)->instrument);
    g_free(context);
    driver_context_use(driver, keep);
}

// The new context is made before the old one goes: Mesa drops its compiler's tables with the last.
bool driver_fresh_context(Driver *driver, Profile profile) {
    bool unused = driver->latest_unused && profile == PROFILE_CORE;
    void *context = unused ? driver->latest : driver_context_new(driver, profile);
    if (!context)
        return false;
    if (driver->latest && !unused)
        driver_context_free(driver, driver->latest);
    driver_context_use(driver, context);
    driver->latest = context;
    driver->latest_unused = false;
    return true;
}
