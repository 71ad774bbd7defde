// A technique's cases.json.
#pragma once

#include "records/case_spec.h"
#include "suite/schema.h"

typedef struct {
    char *name;
    CaseSettings settings;
} ManifestCase;

typedef struct {
    CaseSettings defaults;
    char *plugin;
    StringList sources;
    LIST(ManifestCase) cases;
} Manifest;

DECLARE_RECORD(Manifest, manifest)

// Reads the file into an empty `manifest`. With `schema` NULL, only the types are checked.
bool manifest_read(Manifest *manifest, const char *path, const Schema *schema, GError **error);

// `schema_path` becomes "$schema".
bool manifest_write(const Manifest *manifest, const char *schema_path, const char *path,
                    GError **error);

// Fails, naming the case, if its keys for an application conflict with its other keys.
bool manifest_check_applications(const Manifest *manifest, const char *path, GError **error);

// Fills the empty `merged` with a case's own settings over the defaults.
void manifest_merge_settings(const Manifest *manifest, const CaseSettings *own,
                             CaseSettings *merged);

// Applies those of `--set`, which may be NULL. Fails on a value that a manifest could not have.
bool manifest_apply_assignments(const Schema *schema, char *const *assignments,
                                CaseSettings *settings, GError **error);
