// What `compare` looks at: two files, or the image files of two directories, paired by relative
// path.
#pragma once

#include "base/error.h"

typedef struct {
    char *name;
    char *expected, *actual; // NULL where a directory lacks the file
    char *empty_directory;   // if `actual` is NULL: an ancestor of it that exists and has no image
} Pair;

// Sorted by name. Files under `skipped`, the output directory, are passed over.
GPtrArray *pairs_find(const char *expected, const char *actual, const char *skipped,
                      GError **error);

// False for a relative path that pairs_find() never returns, such as one inside .git.
bool pairs_is_comparable_name(const char *name);
