// Keeps `compare` from reading images that an approval has changed only in part.
#pragma once

#include "base/error.h"

// Keeps approvals out of the expected file or directory until `*lock`, unless it is -1, is closed,
// and finishes one that was cut short there. `output_directory` is the output directory, which this
// run has locked.
bool expected_acquire_lock(const char *expected, const char *output_directory, int *lock,
                           GError **error);

// Fails if an approval that was cut short, in this directory or one above, has yet to change
// `path`.
bool expected_check_whole(const char *path, GError **error);
