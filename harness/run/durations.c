#include "run/durations.h"

#include <math.h>
#include <string.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/record_json.h"
#include "results/deqp.h"

// Shorter cases cannot hold up the end of a run, and do best in their own order.
enum { LONG_MS = 100 };

typedef struct {
    char *name;
    double ms;
} Duration;

// The part of results.json that matters here, which is also the cache's format.
typedef struct {
    LIST(Duration) cases;
} DurationFile;

DECLARE_RECORD(DurationFile, duration_file)
static DEFINE_RECORD(Duration, FIELD(Duration, name, "name", FIELD_REQUIRED),
                     FIELD(Duration, ms, "ms"));
DEFINE_RECORD(DurationFile, FIELD_LIST(DurationFile, cases, Duration, "cases"));

static GHashTable *create_table(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void set_duration(GHashTable *table, const char *name, double ms) {
    if (isfinite(ms) && ms >= 0)
        g_hash_table_insert(table, g_strdup(name), g_memdup2(&ms, sizeof ms));
}

static GHashTable *read_json(const char *path, GError **error) {
    g_auto(DurationFile) file = {0};
    if (!record_read(&DurationFile_type, &file, path, error))
        return NULL;
    GHashTable *table = create_table();
    LIST_EACH (duration, &file.cases)
        set_duration(table, duration->name, duration->ms);
    return table;
}

GHashTable *durations_read(const char *path, GError **error) {
    if (g_str_has_suffix(path, ".json"))
        return read_json(path, error);
    g_autofree char *csv =
        g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "results.csv" : NULL, NULL);
    g_autoptr(GHashTable) lines = deqp_read(csv, error);
    if (!lines)
        return NULL;
    GHashTable *table = create_table();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, lines);
    for (void *name, *line; g_hash_table_iter_next(&iterator, &name, &line);)
        set_duration(table, name, ((DeqpLine *)line)->ms);
    return table;
}

static char *get_cache_path(const char *key) {
    g_autofree char *name = g_strdup_printf("%s.json", digest_text(key).hex);
    return cache_acquire("durations", name);
}

GHashTable *durations_load_cached(const char *key) {
    g_autofree char *path = get_cache_path(key);
    GHashTable *table = read_json(path, NULL);
    return table ? table : create_table();
}

void durations_update_cache(const char *key, GHashTable *known, const RunResults *results) {
    bool changed = false;
    LIST_EACH (result, &results->cases) {
        const char *name = result->name;
        double ms = unwrap_number(result->ms, -1), before = durations_get(known, name, 0);
        if (ms < 0 || fabs(ms - before) < fmax(LONG_MS, before / 4))
            continue;
        changed = true;
        if (ms < LONG_MS)
            g_hash_table_remove(known, name);
        else
            set_duration(known, name, ms);
    }
    if (!changed)
        return;
    g_auto(DurationFile) file = {0};
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, known);
    for (void *name, *ms; g_hash_table_iter_next(&iterator, &name, &ms);)
        *LIST_APPEND(&file.cases) = (Duration){g_strdup(name), *(double *)ms};
    g_autofree char *text = record_format(&DurationFile_type, &file);
    g_autofree char *path = get_cache_path(key);
    file_write(path, text, strlen(text), NULL); // only the order of a later run depends on it
    cache_trim("durations");
}

double durations_get(GHashTable *durations, const char *name, double fallback) {
    const double *ms = durations ? g_hash_table_lookup(durations, name) : NULL;
    return ms ? *ms : fallback;
}
