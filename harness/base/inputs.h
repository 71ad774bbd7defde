// The files that a result depends on: a map from each path, relative to the suite's root where the
// file lies inside it, to the file's normalized digest.
#pragma once

#include "base/error.h"
#include "base/list.h"

// `digest` is NULL, or digest_file() of the contents that the caller used: a file that has changed
// since then is recorded with `digest`. An unreadable file without a `digest` is not recorded.
void inputs_record_file(StringMap *inputs, const char *root, const char *path, const char *digest);

// Fails, naming the file, if one of `inputs` has changed or is missing.
bool inputs_check_unchanged(const StringMap *inputs, const char *root, GError **error);
