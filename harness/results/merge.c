#include "results/merge.h"

#include <stdlib.h>
#include <string.h>

#include "results/conclude.h"
#include "results/results_file.h"

typedef struct {
    char *const *directories;
    GPtrArray *shards;
    GHashTable *owners; // case name -> directory
    GHashTable *inputs; // path -> digest
} ShardSet;

// A CI service's runners have mixed CPUs, so that part may differ. An empty shard has no driver.
static bool drivers_differ(const DriverInfo *a, const DriverInfo *b) {
    return a && b &&
           (g_strcmp0(a->name, b->name) != 0 ||
            fingerprint_compare(&a->fingerprint, &b->fingerprint) == FINGERPRINT_OTHER_DRIVER);
}

// The first thing in which two shards differ, or NULL.
static const char *find_mismatch(const RunResults *a, const RunResults *b) {
    const struct {
        bool differs;
        const char *name;
    } parts[] = {
        {g_strcmp0(a->command, b->command) != 0, "the command"},
        {g_strcmp0(a->version, b->version) != 0, "the version of glassay"},
        {!run_options_equals(&a->options, &b->options), "options or expectations"},
        {a->shard->count != b->shard->count, "the number of shards"},
        {!digest_equals(a->shard->names, b->shard->names), "the list of cases"},
        {!digest_equals(a->shard->division, b->shard->division), "--durations"},
        {!digest_equals(a->shard->files, b->shard->files), "the suite's files or goldens"},
        {drivers_differ(a->driver, b->driver), "the driver"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i].differs)
            return parts[i].name;
    return NULL;
}

static bool check_shard(const ShardSet *set, const RunResults *results, const char *directory,
                        GError **error) {
    const ShardInfo *shard = results->shard;
    if (!shard || shard->index < 1 || shard->index > shard->count)
        return FAIL(error, "%s: that run had no --shard", directory);
    if (!results->complete)
        return FAIL(error, "%s: shard %d/%d did not finish", directory, shard->index, shard->count);
    if (results->cases.count < shard->case_count.value)
        return FAIL(error, "%s: some of the cases of shard %d/%d are missing", directory,
                    shard->index, shard->count);
    for (guint i = 0; i < set->shards->len; i++) {
        const RunResults *earlier = set->shards->pdata[i];
        const char *mismatch = find_mismatch(earlier, results);
        if (mismatch)
            return FAIL(error, "%s and %s are not shards of one run: they differ in %s",
                        set->directories[i], directory, mismatch);
        if (earlier->shard->index == shard->index)
            return FAIL(error, "%s and %s are both shard %d/%d", set->directories[i], directory,
                        shard->index, shard->count);
    }
    return true;
}

static bool check_case(const ShardSet *set, const CaseResult *result, char *directory,
                       GError **error) {
    const char *owner = g_hash_table_lookup(set->owners, result->name);
    if (owner && owner != directory)
        return FAIL(error, "%s and %s both hold '%s'", owner, directory, result->name);
    g_hash_table_insert(set->owners, result->name, directory);
    LIST_EACH (input, &result->inputs) {
        const char *earlier = g_hash_table_lookup(set->inputs, input->key);
        if (earlier && !g_str_equal(earlier, input->value))
            return FAIL(error, "%s: its %s is not the one that other shards had", directory,
                        input->key);
        g_hash_table_insert(set->inputs, input->key, input->value);
    }
    return true;
}

static bool check_all_present(const GPtrArray *shards, GError **error) {
    int count = ((const RunResults *)shards->pdata[0])->shard->count;
    for (int index = 1; index <= count; index++) {
        bool found = false;
        for (guint i = 0; i < shards->len; i++)
            found |= ((const RunResults *)shards->pdata[i])->shard->index == index;
        if (!found)
            return FAIL(error, "shard %d/%d is missing: %u of %d were given", index, count,
                        shards->len, count);
    }
    return true;
}

GPtrArray *merge_read_shards(char *const *directories, GError **error) {
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func((GDestroyNotify)run_results_free);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) inputs = g_hash_table_new(g_str_hash, g_str_equal);
    const ShardSet set = {directories, shards, owners, inputs};
    for (char *const *directory = directories; *directory; directory++) {
        g_autoptr(RunResults) results = results_read(*directory, error);
        if (!results || !check_shard(&set, results, *directory, error))
            return NULL;
        LIST_EACH (result, &results->cases)
            if (!check_case(&set, result, *directory, error))
                return NULL;
        g_ptr_array_add(shards, g_steal_pointer(&results));
    }
    return check_all_present(shards, error) ? g_steal_pointer(&shards) : NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const CaseResult *)a)->name, ((const CaseResult *)b)->name);
}

static void move_cases(RunResults *merged, RunResults *shard) {
    bool has_other_cpu = shard->driver && !fingerprint_equals(&shard->driver->fingerprint,
                                                              &merged->driver->fingerprint);
    LIST_EACH (result, &shard->cases) {
        if (has_other_cpu && !result->fingerprint)
            result->fingerprint = fingerprint_copy(&shard->driver->fingerprint);
        *LIST_APPEND(&merged->cases) = *result;
    }
    shard->cases.count = 0;
}

RunResults *merge_join_shards(const GPtrArray *shards) {
    RunResults *merged = run_results_new(NULL);
    // In reverse, so that each field comes from the first shard that has it.
    for (guint i = shards->len; i-- > 0;) {
        RunResults header = *(const RunResults *)shards->pdata[i];
        header.cases = (__typeof__(header.cases)){0};
        header.shard = NULL;
        header.version = NULL;
        record_overlay(&RunResults_type, merged, &header);
    }
    merged->merged_shard_count = (int)shards->len;
    merged->seconds = wrap_number(0);
    for (guint i = 0; i < shards->len; i++) {
        RunResults *shard = shards->pdata[i];
        merged->seconds.value += shard->seconds.value;
        move_cases(merged, shard);
    }
    if (merged->cases.count > 0)
        qsort(merged->cases.items, merged->cases.count, sizeof(CaseResult), compare_names);
    results_conclude(merged);
    return merged;
}
