#include "run/schedule.h"

#include <stdbool.h>
#include <string.h>

#include "run/durations.h"

typedef struct {
    gint64 weight; // whole microseconds, so that sums do not depend on rounding
    const char *name;
    guint job;
} Item;

static Item make_item(const GPtrArray *names, guint job, GHashTable *durations, double unknown_ms) {
    double ms = durations_get(durations, names->pdata[job], unknown_ms);
    return (Item){(gint64)(MIN(ms, 1e9) * 1000) + 1, names->pdata[job], job};
}

static int compare_weights(const void *a, const void *b) {
    gint64 first = ((const Item *)a)->weight, second = ((const Item *)b)->weight;
    return (first < second) - (first > second);
}

static int compare_weights_and_names(const void *a, const void *b) {
    int order = compare_weights(a, b);
    return order ? order : strcmp(((const Item *)a)->name, ((const Item *)b)->name);
}

// What a case without a duration is taken to cost.
static double compute_mean_ms(const GPtrArray *names, GHashTable *durations) {
    gint64 sum = 0, known = 0;
    for (guint i = 0; durations && i < names->len; i++)
        if (g_hash_table_contains(durations, names->pdata[i])) {
            sum += make_item(names, i, durations, 0).weight;
            known++;
        }
    return known ? (double)sum / (double)known / 1000 : 0;
}

// Longest first, each to the shard with the least load so far. With equal weights that deals the
// sorted names in turn, which spreads each technique over the shards.
int *schedule_shards(const GPtrArray *names, GHashTable *durations, int shards) {
    double unknown_ms = compute_mean_ms(names, durations);
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(Item));
    for (guint i = 0; i < names->len; i++) {
        Item item = make_item(names, i, durations, unknown_ms);
        g_array_append_val(items, item);
    }
    g_array_sort(items, compare_weights_and_names);
    g_autofree gint64 *loads = g_new0(gint64, shards);
    int *owners = g_new0(int, names->len + 1);
    for (guint i = 0; i < items->len; i++) {
        int lightest = 0;
        for (int shard = 1; shard < shards; shard++)
            lightest = loads[shard] < loads[lightest] ? shard : lightest;
        loads[lightest] += g_array_index(items, Item, i).weight;
        owners[g_array_index(items, Item, i).job] = lightest + 1;
    }
    return owners;
}

void schedule_longest_first(GArray *jobs, const GPtrArray *names, GHashTable *durations) {
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(Item));
    for (guint i = 0; i < jobs->len; i++) {
        Item item = make_item(names, g_array_index(jobs, guint, i), durations, 0);
        g_array_append_val(items, item);
    }
    g_array_sort(items, compare_weights); // stable
    for (guint i = 0; i < jobs->len; i++)
        g_array_index(jobs, guint, i) = g_array_index(items, Item, i).job;
}

void schedule_shuffle(GArray *jobs, const char *seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(seed));
    for (guint i = 0; i < jobs->len; i++) {
        guint other = (guint)g_rand_int_range(random, 0, (gint32)i + 1);
        guint job = g_array_index(jobs, guint, i);
        g_array_index(jobs, guint, i) = g_array_index(jobs, guint, other);
        g_array_index(jobs, guint, other) = job;
    }
}
