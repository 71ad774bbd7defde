#include "workload/application/environment.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/variables.h"
#include "preload/protocol.h"
#include "workload/application/display.h"

enum { STRINGS_ALIGNMENT = 16384 };

// Under the user directory, parents first.
static const struct {
    const char *variable, *path;
} user_directories[] = {
    {NULL, ""},
    {"HOME", "home"},
    {"XDG_CONFIG_HOME", "home/.config"},
    {"XDG_CACHE_HOME", "home/.cache"},
    {NULL, "home/.local"},
    {"XDG_DATA_HOME", "home/.local/share"},
    {"XDG_STATE_HOME", "home/.local/state"},
    {"XDG_RUNTIME_DIR", "run"},
    {"TMPDIR", "tmp"},
};

// clang-format off
static const char *const default_variables[] = {
    "LANG=C.UTF-8", "TZ=UTC", "USER=user", "LOGNAME=user", "XDG_SESSION_TYPE=x11",
    // No session services
    "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1",
    "GTK_A11Y=none", "GSETTINGS_BACKEND=memory",
    // No audio device
    "SDL_AUDIODRIVER=dummy", "ALSOFT_DRIVERS=null", "ALSA_CONFIG_PATH=/dev/null",
    "PULSE_SERVER=unix:/dev/null", "PIPEWIRE_REMOTE=/dev/null", "JACK_NO_START_SERVER=1",
    // AddressSanitizer's runtime otherwise refuses to load after another library.
    "ASAN_OPTIONS=verify_asan_link_order=0", NULL};
// clang-format on

// The worker's driver has set these for itself.
static const char *const driver_selection_variables[] = {"LIBGL_ALWAYS_SOFTWARE", "GALLIUM_DRIVER",
                                                         "MESA_LOADER_DRIVER_OVERRIDE", NULL};

bool application_environment_create_directories(const char *launch_directory, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(user_directories); i++) {
        g_autofree char *path = g_build_filename(launch_directory, LAUNCH_USER_DIRECTORY,
                                                 user_directories[i].path, NULL);
        if (mkdir(path, 0700) != 0)
            return FAIL_ERRNO(error, path);
    }
    return true;
}

static void set_variable(char ***env, const char *name, const char *value) {
    *env = g_environ_setenv(*env, name, value, true);
}

static void set_path(char ***env, const char *name, const char *directory, const char *relative) {
    g_autofree char *path = g_build_filename(directory, relative, NULL);
    set_variable(env, name, path);
}

// A list keeps its entries, after the new ones.
static void merge_variable(char ***env, const char *name, const char *value) {
    static const char *const lists[] = {"LD_LIBRARY_PATH", "LD_PRELOAD", "ASAN_OPTIONS", NULL};
    const char *old = g_strv_contains(lists, name) ? g_environ_getenv(*env, name) : NULL;
    g_autofree char *merged = g_strjoin(":", value, old && *old ? old : NULL, NULL);
    set_variable(env, name, merged);
}

static void inherit_variables(char ***env, const DriverInfo *driver) {
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (!string_map_get(&driver->env, *name) &&
            (g_str_equal(*name, "PATH") || variables_is_runtime_setting(*name) ||
             g_strv_contains(driver_selection_variables, *name)))
            set_variable(env, *name, g_getenv(*name));
    if (g_str_equal(driver->backend, "osmesa")) { // which has no window system
        set_variable(env, "LIBGL_ALWAYS_SOFTWARE", "1");
        set_variable(env, "GALLIUM_DRIVER", "llvmpipe");
    }
}

static void add_manifest_variables(char ***env, const StringMap *variables) {
    LIST_EACH (variable, variables) {
        merge_variable(env, variable->key, variable->value);
        // The shader cache was chosen for --env alone, and Mesa does not key it by variables.
        if (!variables_is_inheritable(variable->key))
            set_variable(env, "MESA_SHADER_CACHE_DISABLE", "true");
    }
}

static void add_launch_variables(char ***env, const EnvironmentSources *sources) {
    const char *directory = sources->launch_directory;
    g_autofree char *library = g_build_filename(directory, LAUNCH_LIBRARY_LINK, NULL);
    merge_variable(env, "LD_PRELOAD", library);
    set_path(env, PRELOAD_LAUNCH_VARIABLE, directory, LAUNCH_SETTINGS_FILE);
    set_path(env, PRELOAD_USER_DIRECTORY_VARIABLE, directory, LAUNCH_USER_DIRECTORY);
    set_path(env, "XAUTHORITY", directory, DISPLAY_AUTHORITY_FILE);
    set_variable(env, "DISPLAY", sources->display);
    set_variable(env, "PWD", sources->invocation->directory);
    *env = g_environ_unsetenv(*env, "WAYLAND_DISPLAY");
}

// The kernel puts these strings and their pointers at the top of the stack, so their size decides
// every stack address.
static void pad_stack(char ***env, const Invocation *invocation) {
    size_t size = strlen(invocation->program);
    for (char **entry = *env; *entry; entry++)
        size += strlen(*entry) + 1 + sizeof *entry;
    LIST_EACH (argument, &invocation->arguments)
        size += strlen(*argument) + 1 + sizeof *argument;
    g_autofree char *padding = g_strnfill(STRINGS_ALIGNMENT - size % STRINGS_ALIGNMENT, '.');
    set_variable(env, "GLASSAY_PADDING", padding);
}

char **application_environment_build(const EnvironmentSources *sources) {
    char **env = g_strdupv((char **)default_variables);
    for (size_t i = 0; i < G_N_ELEMENTS(user_directories); i++)
        if (user_directories[i].variable)
            set_path(&env, user_directories[i].variable,
                     "/proc/self/fd/" G_STRINGIFY(PRELOAD_USER_DIRECTORY_FD),
                     user_directories[i].path);
    inherit_variables(&env, sources->driver);
    add_manifest_variables(&env, &sources->invocation->env);
    // The worker's own environment has these with their paths made absolute.
    LIST_EACH (variable, &sources->driver->env)
        merge_variable(&env, variable->key, g_getenv(variable->key));
    add_launch_variables(&env, sources);
    pad_stack(&env, sources->invocation);
    return env;
}
