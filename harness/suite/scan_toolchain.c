#include "suite/scan_toolchain.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "suite/scan_includes.h"

enum { MAX_SCRIPT_BYTES = 1 << 20 };

// From the manuals of GCC, Clang and GNU ld. compiler_run() fixes the locale and $TMPDIR.
static const char *const variables[] = {"CPATH",
                                        "C_INCLUDE_PATH",
                                        "CPLUS_INCLUDE_PATH",
                                        "OBJC_INCLUDE_PATH",
                                        "OBJCPLUS_INCLUDE_PATH",
                                        "LIBRARY_PATH",
                                        "COMPILER_PATH",
                                        "GCC_EXEC_PREFIX",
                                        "GCC_COMPARE_DEBUG",
                                        "SOURCE_DATE_EPOCH",
                                        "CCC_OVERRIDE_OPTIONS",
                                        "CLANG_NO_DEFAULT_CONFIG",
                                        "LD_RUN_PATH",
                                        "LDEMULATION",
                                        "GNUTARGET"};

static void scan_flags(Dependencies *dependencies, const char *text) {
    if (strstr(text, "=native"))
        dependencies_add(dependencies, DEPENDENCY_CPU, "");
    // These read files that no argument names.
    dependencies->incomplete |= strstr(text, "-fprofile-use") || strstr(text, "-fauto-profile") ||
                                strstr(text, "-fprofile-instr-use") ||
                                strstr(text, "-fbranch-probabilities");
}

// A wrapper script also depends on the variables that it expands and the programs that it names.
static void add_program(Dependencies *dependencies, const char *name) {
    if (!dependencies_add(dependencies, DEPENDENCY_PROGRAM, name))
        return;
    g_autofree char *path = dependencies_find_program(dependencies->directory, name);
    g_autofree char *script = path ? file_read(path, MAX_SCRIPT_BYTES, NULL, NULL) : NULL;
    if (!script || !g_str_has_prefix(script, "#!"))
        return;
    scan_flags(dependencies, script);
    g_autoptr(GRegex) token =
        g_regex_new("\\$\\{?[A-Za-z_]\\w*|\"/[^\"$\\n]+|'/[^'\\n]+|[\\w./+\\x80-\\xff-]+",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(token, script, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 0);
        const char *word = text + strspn(text, "${\"'");
        g_autofree char *program = dependencies_find_program(dependencies->directory, word);
        if (*text == '$') {
            dependencies_add(dependencies, DEPENDENCY_VARIABLE, word);
            scan_flags(dependencies, g_getenv(word) ? g_getenv(word) : "");
        } else if (program) {
            add_program(dependencies, word);
        }
    }
}

static void add_program_directory(Dependencies *dependencies, const char *directory) {
    static const char *const names[] = {"cc1", "as", "collect2", "ld", "specs"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(directory, names[i], NULL);
        dependencies_add(dependencies, DEPENDENCY_TOOLCHAIN, path);
    }
}

static void scan_command(Dependencies *dependencies, const char *command,
                         GPtrArray *library_directories);

// `text` may be a path, or @PATH for a response file.
static void add_named_file(Dependencies *dependencies, const char *text,
                           GPtrArray *library_directories) {
    const char *name = text + (*text == '@');
    g_autofree char *path = dependencies_resolve(dependencies->directory, name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    bool is_assembly = g_str_has_suffix(name, ".s"); // which the preprocessor does not read
    if (*text != '@' && !is_assembly) {
        dependencies_add_file(dependencies, name);
    } else if (dependencies_add(dependencies, DEPENDENCY_CONTENT, name)) {
        g_autofree char *contents = file_read(path, FILE_LIMIT_TEXT, NULL, NULL);
        if (contents)
            scan_untracked_inputs(dependencies, contents);
        if (contents && !is_assembly)
            scan_command(dependencies, contents, library_directories);
    }
}

static void scan_arguments(Dependencies *dependencies, char *const *arguments, guint count,
                           GPtrArray *library_directories) {
    for (guint i = 0; i < count; i++) {
        const char *argument = arguments[i];
        // The value of a one-letter option is attached, or is the next argument.
        const char *value = strlen(argument) > 2 ? argument + 2
                            : i + 1 < count      ? arguments[i + 1]
                                                 : ".";
        scan_flags(dependencies, argument);
        if (g_str_has_prefix(argument, "-D")) {
            scan_untracked_inputs(dependencies, value);
        } else if (g_str_has_prefix(argument, "-L")) {
            g_ptr_array_add(library_directories, g_strdup(value));
        } else if (g_str_has_prefix(argument, "-B")) {
            add_program_directory(dependencies, value);
        } else if (g_str_has_prefix(argument, "-fuse-ld=")) {
            g_autofree char *linker = g_strconcat("ld.", strchr(argument, '=') + 1, NULL);
            add_program(dependencies, linker);
        } else {
            g_auto(GStrv) parts = g_strsplit_set(argument, *argument == '-' ? "=," : "", 0);
            for (char **part = parts; *part; part++)
                add_named_file(dependencies, *part, library_directories);
        }
    }
}

static void scan_command(Dependencies *dependencies, const char *command,
                         GPtrArray *library_directories) {
    int count = 0;
    g_auto(GStrv) arguments = NULL;
    if (g_shell_parse_argv(command, &count, &arguments, NULL))
        scan_arguments(dependencies, arguments, (guint)count, library_directories);
}

static char **split_search_path(const char *variable) {
    const char *value = g_getenv(variable);
    return g_strsplit(value ? value : "", ":", 0);
}

void scan_toolchain(Dependencies *dependencies, const Compiler *compiler, const char *commands,
                    GPtrArray *library_directories) {
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        dependencies_add(dependencies, DEPENDENCY_VARIABLE, variables[i]);
    char **arguments = (char **)compiler->arguments->pdata;
    for (guint i = 0; i < compiler->program_word_count; i++)
        add_program(dependencies, arguments[i]);
    // GCC finds these in $PATH.
    add_program(dependencies, "as");
    add_program(dependencies, "ld");
    scan_arguments(dependencies, arguments, compiler->arguments->len, library_directories);
    g_auto(GStrv) lines = g_strsplit(commands, "\n", 0);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "COLLECT_GCC="))
            add_program(dependencies, strchr(*line, '=') + 1);
        else if (**line == ' ' || g_str_has_prefix(*line, "Reading specs from ") ||
                 g_str_has_prefix(*line, "Configuration file: "))
            scan_command(dependencies, *line, library_directories);
    // The driver omits the directories that do not exist yet from its commands.
    g_auto(GStrv) library_path = split_search_path("LIBRARY_PATH");
    for (char **directory = library_path; *directory; directory++)
        g_ptr_array_add(library_directories, g_strdup(**directory ? *directory : "."));
    g_auto(GStrv) compiler_path = split_search_path("COMPILER_PATH");
    for (char **directory = compiler_path; *directory; directory++)
        add_program_directory(dependencies, *directory);
}

// In each directory, -lNAME tries libNAME.so and then libNAME.a.
static void add_library_candidates(Dependencies *dependencies, const char *file,
                                   const GPtrArray *library_directories) {
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *own_directory = g_path_get_dirname(file);
    bool is_archive = g_str_has_suffix(name, ".a");
    if (!is_archive && !g_str_has_suffix(name, ".so"))
        return;
    g_autofree char *alternative =
        g_strdup_printf("%.*s.%s", (int)(strrchr(name, '.') - name), name, is_archive ? "so" : "a");
    for (guint i = 0; i <= library_directories->len; i++) {
        const char *directory =
            i < library_directories->len ? library_directories->pdata[i] : own_directory;
        dependencies_add_candidate(dependencies, directory, name);
        dependencies_add_candidate(dependencies, directory, alternative);
    }
}

// The members of a thin archive are separate files, which not every linker reports.
static bool is_thin_archive(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file && g_mapped_file_get_length(file) >= 7 &&
           memcmp(g_mapped_file_get_contents(file), "!<thin>", 7) == 0;
}

// GNU ld writes a path as it is, and lld escapes it for make.
static char *unescape_path(const char *directory, const char *text) {
    g_autofree char *path = dependencies_resolve(directory, text);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(text);
    g_autoptr(GRegex) escape = g_regex_new("\\\\(?=[ #])|\\$(?=\\$)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(escape, text, -1, 0, "", 0, NULL);
}

void scan_linker_inputs(Dependencies *dependencies, const char *rules,
                        const GPtrArray *library_directories, const char *build_directory,
                        struct timespec start_time) {
    g_autofree char *build_name = g_path_get_basename(build_directory);
    g_auto(GStrv) lines = g_strsplit(rules, "\n", 0);
    guint input_count = 0;
    // After the main rule, each input is the target of an empty rule on its own line.
    for (char **line = lines; *line; line++) {
        if (!g_str_has_suffix(*line, ":") || strstr(*line, build_name))
            continue;
        (*line)[strlen(*line) - 1] = '\0';
        g_autofree char *file = unescape_path(dependencies->directory, *line);
        g_autofree char *path = dependencies_resolve(dependencies->directory, file);
        struct stat info;
        dependencies->incomplete |=
            stat(path, &info) != 0 || is_thin_archive(path) ||
            info.st_ctim.tv_sec > start_time.tv_sec ||
            (info.st_ctim.tv_sec == start_time.tv_sec && info.st_ctim.tv_nsec > start_time.tv_nsec);
        dependencies_add_file(dependencies, file);
        add_library_candidates(dependencies, file, library_directories);
        input_count++;
    }
    dependencies->incomplete |= input_count == 0;
}
