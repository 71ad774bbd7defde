#include "suite/manifest.h"

#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/record_json.h"
#include "records/application_settings.h"

static DEFINE_RECORD(ManifestCase, FIELD(ManifestCase, name, "name", FIELD_REQUIRED),
                     FIELD_OF(ManifestCase, settings, CaseSettings, NULL, FIELD_INLINE));

DEFINE_RECORD(Manifest, FIELD_OF(Manifest, defaults, CaseSettings, NULL, FIELD_INLINE),
              FIELD(Manifest, plugin, "plugin"), FIELD(Manifest, sources, "sources"),
              FIELD_LIST(Manifest, cases, ManifestCase, "cases"));

bool manifest_read(Manifest *manifest, const char *path, const Schema *schema, GError **error) {
    g_autofree char *text = file_read_text(path, FILE_LIMIT_TEXT, error);
    g_autoptr(cJSON) json = text ? json_parse(text, path, error) : NULL;
    if (!json || (schema && !schema_check(schema, NULL, json, path, error)))
        return false;
    cJSON_DeleteItemFromObjectCaseSensitive(json, "$schema"); // for editors
    return record_decode(&Manifest_type, manifest, json, path, UNKNOWN_KEYS_REJECTED, error);
}

typedef struct {
    char *schema_path;
    Manifest manifest;
} ManifestFile;

static DEFINE_RECORD(ManifestFile, FIELD(ManifestFile, schema_path, "$schema"),
                     FIELD_OF(ManifestFile, manifest, Manifest, NULL, FIELD_INLINE));

bool manifest_write(const Manifest *manifest, const char *schema_path, const char *path,
                    GError **error) {
    g_autofree char *text =
        record_format(&ManifestFile_type, &(ManifestFile){(char *)schema_path, *manifest});
    // One line for each top-level key, since people edit the file. JSON strings hold no raw tab.
    g_autoptr(GRegex) nested_break =
        g_regex_new("\\n\\t\\t+|(?<=:)\\t|\\n\\t(?=})", G_REGEX_RAW, 0, NULL);
    g_autofree char *joined = g_regex_replace_literal(nested_break, text, -1, 0, " ", 0, NULL);
    g_autoptr(GString) indented = g_string_new(joined);
    g_string_replace(indented, "\t", "  ", 0);
    return file_write(path, indented->str, indented->len, error);
}

void manifest_merge_settings(const Manifest *manifest, const CaseSettings *own,
                             CaseSettings *merged) {
    case_settings_assign(merged, &manifest->defaults);
    record_overlay(&CaseSettings_type, merged, own);
    if (!application_spec_is_set(&merged->application))
        return;
    // A default may serve only the commands of other cases. The case's own must all be used.
    application_settings_remove_unused_parameters(merged);
    record_overlay(&DrawSpec_type, &merged->scene.draw, &own->scene.draw);
}

static bool check_application(const Manifest *manifest, const CaseSettings *own, GError **error) {
    if (record_is_unset(&ApplicationSpec_type, &own->application) &&
        record_is_unset(&ApplicationSpec_type, &manifest->defaults.application))
        return true;
    g_auto(CaseSettings) merged = {0};
    manifest_merge_settings(manifest, own, &merged);
    return application_settings_check(&merged, error) &&
           (!(manifest->plugin || manifest->sources.items) ||
            FAIL(error, "'%s' cannot be used with '%s'", manifest->plugin ? "plugin" : "sources",
                 merged.application.trace ? "trace" : "command"));
}

bool manifest_check_applications(const Manifest *manifest, const char *path, GError **error) {
    LIST_EACH (entry, &manifest->cases)
        if (!check_application(manifest, &entry->settings, error)) {
            g_prefix_error(error, "%s: case '%s': ", path, entry->name);
            return false;
        }
    return true;
}

static bool check_assignment(const Schema *schema, const char *assignment, GError **error) {
    static const char *const setting_keys[] = {"width", "height", "frame", "time", "seed", NULL};
    const char *equals = strchr(assignment, '=');
    if (!equals || g_str_has_prefix(assignment, "mutant="))
        return true; // for case_settings_apply_assignment() and the technique to check
    g_autofree char *key = g_strndup(assignment, (size_t)(equals - assignment));
    g_autoptr(Value) value = value_parse(equals + 1);
    g_autoptr(cJSON) settings = cJSON_CreateObject();
    cJSON_AddItemToObject(
        g_strv_contains(setting_keys, key) ? settings : cJSON_AddObjectToObject(settings, "params"),
        key, record_encode(&Value_type, value));
    return schema_check(schema, "settings", settings, assignment, error);
}

bool manifest_apply_assignments(const Schema *schema, char *const *assignments,
                                CaseSettings *settings, GError **error) {
    for (; assignments && *assignments; assignments++)
        if (!check_assignment(schema, *assignments, error) ||
            !case_settings_apply_assignment(settings, *assignments, error))
            return false;
    return true;
}
