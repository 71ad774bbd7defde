// The set of everything that determines a compiler's output, and the digest of its current state.
#pragma once

#include "base/digest.h"

// The value is the first character of a line in a dependency list.
typedef enum {
    DEPENDENCY_CONTENT = 'c',   // a file's bytes
    DEPENDENCY_TOOLCHAIN = 't', // the same, but the size and modification time of a large file
    DEPENDENCY_PROGRAM = 'p',   // the same, for the file that a name resolves to in $PATH
    DEPENDENCY_EXISTENCE = 'e', // the file type at a path that a search may try
    DEPENDENCY_VARIABLE = 'v',  // an environment variable
    DEPENDENCY_CPU = 'h',       // the host CPU's model and features; the name is empty
} DependencyKind;

typedef struct {
    const char *directory; // the base of relative paths
    GHashTable *lines;     // a set of strings: the kind, then the name
    bool incomplete;       // an input cannot be tracked, so the output must not be reused
} Dependencies;

Dependencies dependencies_new(const char *directory);
void dependencies_clear(Dependencies *dependencies);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dependencies, dependencies_clear)

// False if the set already has it.
bool dependencies_add(Dependencies *dependencies, DependencyKind kind, const char *name);

// Records whether `name` exists in `search_directory`.
void dependencies_add_candidate(Dependencies *dependencies, const char *search_directory,
                                const char *name);

// Adds a file that the build reads: by content, unless it belongs to the system's toolchain.
void dependencies_add_file(Dependencies *dependencies, const char *path);

// `path` as an absolute path. ".." is kept, as it may follow a symbolic link.
char *dependencies_resolve(const char *directory, const char *path);

// The path that executing `name` in `directory` runs, or NULL.
char *dependencies_find_program(const char *directory, const char *name);

// The dependency list: sorted lines.
char *dependencies_serialize(const Dependencies *dependencies);

// A table in which dependencies_hash() memoizes the states that do not depend on `directory`.
GHashTable *dependencies_new_state_table(void);

// The digest of `list` and of the current state of each line. `states` may be NULL. Unless it is
// NULL, `inputs` receives the path and then the digest of each file with a relative path.
Digest dependencies_hash(const char *list, const char *directory, GHashTable *states,
                         GPtrArray *inputs);
