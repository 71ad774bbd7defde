#include "driver/drirc.h"

#include <regex.h>
#include <string.h>

#include "base/digest.h"
#include "base/file.h"
#include "driver/variables.h"

typedef struct {
    const char *program_name;
    bool software;
} Client;

typedef struct {
    Client client;
    bool is_mesa_default; // the file is installed with Mesa, whose version is in the fingerprint
    bool device_matches, application_matches;
    GString *options;
} Parser;

static const char *get_attribute(const char **names, const char **values, const char *name) {
    for (; *names; names++, values++)
        if (g_str_equal(*names, name))
            return *values;
    return NULL;
}

// As in Mesa, a missing or invalid pattern excludes nothing.
static bool matches_regex(const char *pattern, const char *text) {
    regex_t regex;
    if (!pattern || regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return true;
    bool matches = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return matches;
}

// GL does not report a hardware driver's name, so every user-written <device> may apply to one.
static bool matches_device(const Parser *parser, const char **names, const char **values) {
    if (!parser->client.software && !parser->is_mesa_default)
        return true;
    static const char *const software_drivers[] = {"swrast", "llvmpipe", "softpipe",
                                                   "zink",   "dri2",     NULL};
    const char *driver = get_attribute(names, values, "driver");
    return !get_attribute(names, values, "kernel_driver") &&
           (!driver || g_strv_contains(software_drivers, driver));
}

// Only Vulkan drivers get an application or engine name: those that zink passes. A `sha1` selects
// one build of another program.
static bool matches_application(const char *program, const char **names, const char **values) {
    const char *executable = get_attribute(names, values, "executable");
    const char *application = get_attribute(names, values, "application_name_match");
    const char *engine = get_attribute(names, values, "engine_name_match");
    return (!executable || g_str_equal(executable, program)) &&
           matches_regex(get_attribute(names, values, "executable_regexp"), program) &&
           !get_attribute(names, values, "sha1") &&
           (matches_regex(application, "") || matches_regex(application, program)) &&
           (matches_regex(engine, "") || matches_regex(engine, "mesa zink"));
}

static void parse_element(GMarkupParseContext *context, const char *element, const char **names,
                          const char **values, void *data, GError **error) {
    (void)context, (void)error;
    Parser *parser = data;
    if (g_str_equal(element, "device")) {
        parser->device_matches = matches_device(parser, names, values);
    } else if (g_str_equal(element, "application") || g_str_equal(element, "engine")) {
        // Most patterns are for other devices, and compiling them would slow every start.
        parser->application_matches =
            parser->device_matches &&
            matches_application(parser->client.program_name, names, values);
    } else if (g_str_equal(element, "option") && parser->device_matches &&
               parser->application_matches) {
        const char *name = get_attribute(names, values, "name");
        const char *value = get_attribute(names, values, "value");
        // A variable of the same name overrides the file.
        if (name && value && !g_getenv(name) &&
            variables_classify(name, value, parser->client.software) != VARIABLE_NEUTRAL)
            g_string_append_printf(parser->options, " %s=%s", name, value);
    }
}

// Mesa applies a misplaced <option> too, unless it is inside an element that does not match.
static void close_element(GMarkupParseContext *context, const char *element, void *data,
                          GError **error) {
    (void)context, (void)error;
    Parser *parser = data;
    parser->device_matches |= g_str_equal(element, "device");
    parser->application_matches |=
        g_str_equal(element, "application") || g_str_equal(element, "engine");
}

static void add_file(StringMap *files, const char *path, Client client) {
    Digest digest;
    if (!digest_file(path, &digest, NULL))
        return;
    g_autofree char *text = file_read_text(path, FILE_LIMIT_TEXT, NULL);
    static const GMarkupParser callbacks = {.start_element = parse_element,
                                            .end_element = close_element};
    g_autoptr(GString) options = g_string_new(NULL);
    Parser parser = {client, g_pattern_match_simple("*/00-*-defaults.conf", path), true, true,
                     options};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&callbacks, 0, &parser, NULL);
    // Mesa's parser accepts more than GMarkup, such as UTF-16 and entity declarations.
    if (!text || !g_markup_parse_context_parse(context, text, -1, NULL))
        g_string_append_printf(options, " unparsed:%.8s", digest.hex);
    g_autofree char *valid_options = g_utf8_make_valid(options->str, -1);
    if (options->len > 0)
        string_map_set(files, path, valid_options + 1);
}

static void add_directory(StringMap *files, const char *directory, Client client) {
    g_autoptr(GPtrArray) names = directory ? file_list(directory, NULL) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(directory, names->pdata[i], NULL);
        if (g_str_has_suffix(path, ".conf"))
            add_file(files, path, client);
    }
}

static void add_prefix(StringMap *files, const char *data_prefix, const char *config_prefix,
                       Client client) {
    g_autofree char *directory = g_strconcat(data_prefix, "/share/drirc.d", NULL);
    g_autofree char *path = g_strconcat(config_prefix, "/etc/drirc", NULL);
    add_directory(files, directory, client);
    add_file(files, path, client);
}

void drirc_read_options(const char *library, const char *program_name, bool is_software,
                        StringMap *files) {
    Client client = {program_name, is_software};
    add_prefix(files, "/usr", "", client);
    // A Mesa that is installed elsewhere has its own DATADIR and SYSCONFDIR.
    g_autofree char *directory = g_path_get_dirname(library);
    g_autofree char *prefix = g_canonicalize_filename(directory, NULL);
    char *library_directory = g_strrstr(prefix, "/lib");
    if (library_directory && library_directory > prefix) {
        *library_directory = '\0';
        add_prefix(files, prefix, prefix, client);
    }
    add_directory(files, g_getenv("DRIRC_CONFIGDIR"), client);
}
