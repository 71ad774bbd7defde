#include "golden/index_file.h"

#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/record_json.h"
#include "base/text.h"
#include "driver/variables.h"
#include "golden/lfs.h"
#include "suite/suite.h"

// The 1-based line of the first conflict marker, or 0.
static int find_conflict_line(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (int i = 0; lines[i]; i++)
        if (g_str_has_prefix(lines[i], "<<<<<<<"))
            return i + 1;
    return 0;
}

static cJSON *parse_file(const char *path, GError **error) {
    g_autofree char *text =
        lfs_check_pulled(path, error) ? file_read_text(path, FILE_LIMIT_BINARY, error) : NULL;
    if (!text)
        return NULL;
    int conflict_line = strstr(text, "<<<<<<<") ? find_conflict_line(text) : 0;
    if (!conflict_line)
        return json_parse(text, path, error);
    g_autofree char *quoted_path = text_shell_word(path);
    error_set(error,
              "%s:%d:1: unresolved git merge conflict; keep one side with `git checkout --ours -- "
              "%s`, then run `glassay check` and `glassay approve` to record the other side's "
              "goldens again",
              path, conflict_line, quoted_path);
    return NULL;
}

static bool is_valid_entry(const GoldenEntry *entry) {
    LIST_EACH (variant, &entry->variants)
        if (!is_valid_entry(variant))
            return false;
    return suite_check_name(entry->key, NULL) && digest_is_set(entry->digest) && entry->fingerprint;
}

static void migrate_entry(GoldenEntry *entry) {
    variables_remove_neutral(entry->fingerprint);
    LIST_EACH (variant, &entry->variants)
        migrate_entry(variant);
}

bool index_file_read(const char *path, GHashTable *entries, GError **error) {
    g_autoptr(cJSON) json = parse_file(path, error);
    if (!json)
        return false;
    int format = json_int(json, "format", 0);
    const cJSON *cases = json_get(json, "cases");
    if (format > GOLDEN_FORMAT)
        return FAIL(error, "%s: written by a later glassay; upgrade to read it", path);
    if (format != GOLDEN_FORMAT || !cJSON_IsObject(cases))
        return FAIL(error, "%s: not an index of goldens", path);
    JSON_EACH (member, cases) {
        g_autoptr(GoldenEntry) entry = g_new0(GoldenEntry, 1);
        entry->key = g_strdup(member->string);
        if (!record_decode(&GoldenEntry_type, entry, member, path, UNKNOWN_KEYS_IGNORED, NULL) ||
            !is_valid_entry(entry))
            return FAIL(error, "%s: the entry '%s' is broken", path, member->string);
        migrate_entry(entry);
        g_hash_table_replace(entries, entry->key, entry);
        entry = NULL;
    }
    return true;
}

// git reports a conflict when two changes have no unchanged line between them. So:
// - an entry's members are one line, between two lines that no approval changes;
// - a comma is a line, so that adding the first or last entry changes no existing line;
// - a blank line follows each case, with or without an entry, to separate insertions. The cases
//   before the first entry get none: two new first entries would merge without a comma.
char *index_file_format(GHashTable *entries, const GPtrArray *case_names) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\n  \"format\": %d,\n  \"cases\": {\n", GOLDEN_FORMAT);
    bool has_entry = false;
    for (guint i = 0; i < case_names->len; i++) {
        const GoldenEntry *entry = g_hash_table_lookup(entries, case_names->pdata[i]);
        if (entry) {
            g_autofree char *key = record_format_line(&String_type, &entry->key);
            g_autofree char *object = record_format_line(&GoldenEntry_type, entry);
            g_string_append_printf(text, "%s    %s: {\n      %.*s\n    }\n",
                                   has_entry ? "    ,\n" : "", key, (int)strlen(object) - 2,
                                   object + 1);
            has_entry = true;
        }
        if (has_entry)
            g_string_append_c(text, '\n');
    }
    g_string_append(text, "  }\n}\n");
    return g_string_free(text, false);
}
