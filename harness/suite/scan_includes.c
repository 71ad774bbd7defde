#include "suite/scan_includes.h"

#include <string.h>

#include "base/file.h"

typedef struct {
    Dependencies *dependencies;
    char **files; // the sources and headers that were read
    char **search_directories;
} IncludeScan;

// The prerequisites in make rules whose target is ":".
static char **parse_rules(const char *rules) {
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autoptr(GString) word = g_string_new(NULL);
    for (const char *p = rules; *p; p++) {
        if ((p[0] == '\\' && (p[1] == ' ' || p[1] == '#')) || (p[0] == '$' && p[1] == '$')) {
            g_string_append_c(word, *++p);
        } else if (*p != ' ' && *p != '\n') {
            g_string_append_c(word, *p);
        } else {
            if (word->len && !g_str_equal(word->str, "\\") && !g_str_has_suffix(word->str, ":"))
                g_strv_builder_add(files, word->str);
            g_string_truncate(word, 0);
        }
    }
    return g_strv_builder_end(files);
}

// Includes the directories that do not exist yet.
static char **parse_search_directories(const char *log) {
    g_autoptr(GStrvBuilder) directories = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(log, "\n", 0);
    bool in_list = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "ignoring nonexistent directory \"")) {
            (*line)[strlen(*line) - 1] = '\0';
            g_strv_builder_add(directories, strchr(*line, '"') ? strchr(*line, '"') + 1 : ".");
        } else if (in_list && **line == ' ') {
            g_strv_builder_add(directories, *line + 1);
        } else {
            in_list = g_str_has_suffix(*line, "search starts here:");
        }
    }
    return g_strv_builder_end(directories);
}

// `local_directory` is NULL for a name in angle brackets.
static void add_candidates(const IncludeScan *scan, const char *local_directory, const char *name) {
    if (local_directory)
        dependencies_add_candidate(scan->dependencies, local_directory, name);
    for (char **directory = scan->search_directories; *directory; directory++)
        dependencies_add_candidate(scan->dependencies, *directory, name);
}

// For an include whose name is not in the source text: it is a suffix of a path that was read.
static void add_computed_candidates(const IncludeScan *scan, const char *local_directory) {
    for (char **file = scan->files; *file; file++) {
        add_candidates(scan, local_directory, *file);
        for (const char *slash = *file; (slash = strchr(slash, '/')); slash++)
            if (slash[1] != '/')
                add_candidates(scan, local_directory, slash + 1);
    }
}

// GCC reads NAME.gch, if there is one, in place of the first header.
static void add_precompiled_header(const IncludeScan *scan, const char *local_directory,
                                   const char *name) {
    g_autofree char *precompiled_name = g_strconcat(name, ".gch", NULL);
    add_candidates(scan, local_directory, precompiled_name);
}

void scan_untracked_inputs(Dependencies *dependencies, const char *text) {
    dependencies->incomplete |=
        g_regex_match_simple("__(DATE|TIME|TIMESTAMP)__|\\.(?i:incbin)\\b|\\.include\\s*\\\\?\"|"
                             "(?<!define )__has_(include|include_next|embed)\\s*\\(\\s*[^\\s<\"]",
                             text, G_REGEX_RAW, 0);
}

static bool is_file_in(const IncludeScan *scan, const char *directory, const char *name) {
    g_autofree char *relative = dependencies_resolve(directory, name);
    g_autofree char *path = dependencies_resolve(scan->dependencies->directory, relative);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static void scan_file(const IncludeScan *scan, const GRegex *directive, const char *file) {
    g_autofree char *path = dependencies_resolve(scan->dependencies->directory, file);
    g_autofree char *text = file_read(path, FILE_LIMIT_BINARY, NULL, NULL);
    if (!text) {
        scan->dependencies->incomplete = true;
        return;
    }
    scan_untracked_inputs(scan->dependencies, text);
    g_autofree char *directory = g_path_get_dirname(file);
    g_autoptr(GMatchInfo) match = NULL;
    bool has_include_next = strstr(text, "include_next") != NULL;
    bool is_first = g_str_has_suffix(file, ".c");
    for (g_regex_match(directive, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), is_first = false) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!name || !*name) {
            add_computed_candidates(scan, directory);
            continue;
        }
        // A header beside the including file ends the search, unless #include_next skips it.
        if (*name == '"' && !has_include_next && is_file_in(scan, directory, name + 1))
            dependencies_add_candidate(scan->dependencies, directory, name + 1);
        else
            add_candidates(scan, *name == '"' ? directory : NULL, name + 1);
        if (is_first)
            add_precompiled_header(scan, *name == '"' ? directory : NULL, name + 1);
    }
}

// The -M output does not list a precompiled header, so one that exists cannot be tracked.
static bool is_precompiled_header(const char *line, const char *directory) {
    g_autofree char *path =
        g_str_has_suffix(line, ".gch") ? dependencies_resolve(directory, line + 1) : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

void scan_includes(Dependencies *dependencies, const char *rules, const char *log) {
    g_auto(GStrv) files = parse_rules(rules);
    g_auto(GStrv) search_directories = parse_search_directories(log);
    IncludeScan scan = {dependencies, files, search_directories};
    dependencies->incomplete |= !*files || !*search_directories;
    g_autoptr(GRegex) directive =
        g_regex_new("(?:#[ \\t]*(?:include|include_next|import|embed)\\b[ \\t]*|"
                    "__has_(?:include|include_next|embed)\\s*\\(\\s*)"
                    "(\"[^\"\\n]+|<[^>\\n]+)?",
                    G_REGEX_RAW, 0, NULL);
    for (char **file = files; *file; file++)
        if (dependencies_add(dependencies, DEPENDENCY_CONTENT, *file))
            scan_file(&scan, directive, *file);
    add_candidates(&scan, NULL, "stdc-predef.h"); // which GCC includes implicitly
    if (strstr(log, " -include ") || strstr(log, " -imacros "))
        add_computed_candidates(&scan, ".");
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, dependencies->lines);
    for (void *line; g_hash_table_iter_next(&iterator, &line, NULL);)
        dependencies->incomplete |= is_precompiled_header(line, dependencies->directory);
}
