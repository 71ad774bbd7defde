// Manifests that are not where glassay reads them, so that their cases would never run.
#pragma once

#include "suite/schema.h"

// `directory` lies in techniques/ and has no cases.json. Fails if one of its files looks meant as
// that, by its name or by satisfying `schema`. Shared includes and assets do neither.
bool stray_check_directory(const char *directory, const Schema *schema, GError **error);

// `technique` has no cases.json. Fails if it has goldens while its directory is empty or a dangling
// link: it was not checked out, so its cases are unknown and its goldens are not orphans.
bool stray_check_checkout(const char *root, const char *technique, GError **error);
