// A suite: its techniques and their cases, as cases.json states them.
#pragma once

#include "suite/manifest.h"

typedef struct {
    char *name;
    char *directory;
    Manifest manifest;
    char *plugin;     // the shared object, once plugin_prepare() has run; NULL for shaders only
    StringMap inputs; // cases.json and the plugin's sources: path from the suite's root -> digest
} Technique;

typedef struct {
    char *name; // technique/case
    Technique *technique;
    const CaseSettings *settings; // its own, without the defaults
} Case;

typedef struct {
    char *root;   // absolute, with links resolved
    bool builtin; // the installed suite, which is never written
    char *tree;   // of the glassay that serves it: its schema, headers and program
    Schema *schema;
    GPtrArray *techniques; // those that the patterns can match, by name
    GPtrArray *cases;      // those that they do match, in the order of the files
    bool whole;            // there is no pattern, or those with a * leave no case out
} Suite;

// `path` is a directory, "builtin", or NULL for the nearest suite from the current directory
// upward.
Suite *suite_open(const char *path, GError **error);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

// Loads the cases that match; with no pattern, all. A pattern is a case's name, a technique's name
// or a glob, and must match something. Call it once.
bool suite_select(Suite *suite, char *const *patterns, GError **error);

// For one side of a comparison: as suite_select(), but a pattern may match nothing, and it leaves
// out suite_check_strays().
bool suite_select_any(Suite *suite, char *const *patterns, GError **error);

// Fails if a directory that the patterns can match holds a misnamed or misplaced cases.json, or has
// goldens and was not checked out.
bool suite_check_strays(const Suite *suite, char *const *patterns, GError **error);

// Has another build of glassay serve the suite. Call it before selecting.
bool suite_use_tree(Suite *suite, const char *tree, GError **error);

// The rule of suite_select(), for one pattern and one name.
bool suite_pattern_matches(const char *pattern, const char *case_name);

// Whether a technique or a case may have this name, which becomes a file's name.
bool suite_check_name(const char *name, GError **error);

// Fails, naming the file, if one of `inputs` has changed. `verified` is a set of strings that it
// owns, in which the caller lets it keep the files that it has checked.
bool suite_check_inputs(const StringMap *inputs, const char *root, GHashTable *verified,
                        GError **error);

// What a worker needs to draw a case: its own settings over the technique's defaults, and
// `assignments` (from --set; may be NULL) over both. The plugin must have been prepared.
CaseSpec *suite_build_case_spec(const Suite *suite, const Case *test, char *const *assignments,
                                GError **error);

// Whether the case has a `command` or a `trace`.
static inline bool suite_is_application(const Case *test) {
    return application_spec_is_set(&test->settings->application) ||
           application_spec_is_set(&test->technique->manifest.defaults.application);
}

static inline const Case *suite_get_case(const Suite *suite, guint index) {
    return suite->cases->pdata[index];
}

// The names of the selected cases, pointing into the suite.
GPtrArray *suite_case_names(const Suite *suite);
