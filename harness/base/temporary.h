// A private temporary directory that is removed when this process ends, even by a signal.
#pragma once

#include "base/error.h"

// Chooses the directory's path without creating it, for a process that will outlive this one.
const char *temporary_reserve_directory(void);

// Creates the directory on the first call, and returns its absolute path. Thread-safe.
const char *temporary_get_directory(GError **error);

// Removes the directory or one inside it, even if a program has made parts of it read-only.
void temporary_remove_tree(const char *path);
