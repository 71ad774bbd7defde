// Git LFS pointers: the text files that a checkout holds until `git lfs pull` replaces them.
#pragma once

#include "base/error.h"

// Fails if `path` is a pointer. A missing or unreadable file is not one.
bool lfs_check_pulled(const char *path, GError **error);
