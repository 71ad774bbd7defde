#include "perf/counter_baseline.h"

#include <string.h>

#include "base/file.h"
#include "base/record_json.h"
#include "driver/variables.h"

enum { BASELINE_FORMAT = 1 };

static DEFINE_RECORD(StoredCounters, FIELD(StoredCounters, name, NULL),
                     FIELD_OF(StoredCounters, counters, CounterValues, NULL, FIELD_INLINE));
static DEFINE_RECORD(DriverCounters, FIELD(DriverCounters, id, NULL),
                     FIELD_OF(DriverCounters, fingerprint, Fingerprint, "fingerprint"),
                     FIELD_MAP(DriverCounters, cases, StoredCounters, "cases"));
DEFINE_RECORD(CounterBaseline, FIELD(CounterBaseline, format, "format"),
              FIELD_MAP(CounterBaseline, drivers, DriverCounters, "fingerprints", FIELD_ALWAYS));

bool counter_baseline_read(CounterBaseline *baseline, const char *path, bool may_be_missing,
                           GError **error) {
    if (may_be_missing && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        baseline->format = BASELINE_FORMAT;
        return true;
    }
    // A counter of an unknown name would go unchecked.
    g_autofree char *text = file_read_text(path, FILE_LIMIT_BINARY, error);
    g_autoptr(GError) cause = NULL;
    return text && ((record_parse(&CounterBaseline_type, baseline, text, path,
                                  UNKNOWN_KEYS_REJECTED, &cause) &&
                     baseline->format == BASELINE_FORMAT && baseline->drivers.items) ||
                    FAIL(error, "%s: not a file that --save-counters wrote",
                         cause ? cause->message : path));
}

bool counter_baseline_write(const CounterBaseline *baseline, const char *path, GError **error) {
    g_autofree char *text = record_format(&CounterBaseline_type, baseline);
    return file_write(path, text, strlen(text), error);
}

// By fingerprint and not by id, as a stored one may have neutral variables.
static DriverCounters *find_driver(const CounterBaseline *baseline, const DriverInfo *driver) {
    DriverCounters *found = NULL;
    LIST_EACH (entry, &baseline->drivers) {
        g_autoptr(Fingerprint) stored = fingerprint_copy(&entry->fingerprint);
        cpu_info_assign(&stored->cpu, &driver->fingerprint.cpu);
        bool is_exact = fingerprint_equals(stored, &driver->fingerprint);
        variables_remove_neutral(stored);
        if (is_exact || (!found && fingerprint_equals(stored, &driver->fingerprint)))
            found = entry;
    }
    return found;
}

static void compare_counters(const CounterValues *stored, CaseResult *result) {
    for (CounterId counter = 0; counter < COUNTER_COUNT; counter++) {
        OptionalNumber before = stored->values[counter];
        OptionalNumber current = result->timing.counters->values[counter];
        if (!before.is_set)
            continue;
        if (!current.is_set) {
            case_result_fail(result, CAUSE_COUNTERS, "%s is in the baseline, and was not counted",
                             counter_get_name(counter));
        } else if (!(current.value <= before.value)) {
            case_result_fail(result, CAUSE_COUNTERS, "%s rose from %.0f to %.0f",
                             counter_get_name(counter), before.value, current.value);
        } else if (current.value < before.value) {
            if (!result->timing.fallen_from)
                result->timing.fallen_from = g_new0(CounterValues, 1);
            result->timing.fallen_from->values[counter] = before;
        }
    }
}

void counter_baseline_check(const CounterBaseline *baseline, const DriverInfo *driver,
                            CaseResult *result) {
    const DriverCounters *entry = find_driver(baseline, driver);
    const StoredCounters *stored = entry ? MAP_FIND(&entry->cases, result->name) : NULL;
    if (stored && record_is_unset(&CounterValues_type, &stored->counters))
        stored = NULL;
    if (stored && result->timing.counters)
        compare_counters(&stored->counters, result);
    else if (result->timing.counters)
        case_result_fail(result, CAUSE_COUNTERS,
                         "the baseline has no counters for %s; --save-counters adds them",
                         entry && entry->cases.items ? "this case" : "this fingerprint");
    else if (stored && result->status == STATUS_SKIP)
        case_result_fail(result, CAUSE_COUNTERS,
                         "it ran under this fingerprint when the baseline was saved");
}

void counter_baseline_update(CounterBaseline *baseline, const DriverInfo *driver,
                             const CaseResult *result) {
    DriverCounters *entry = find_driver(baseline, driver);
    if (!entry) {
        // Counters follow from the driver, and not from the CPU that it runs on.
        g_autoptr(Fingerprint) fingerprint = fingerprint_copy(&driver->fingerprint);
        cpu_info_clear(&fingerprint->cpu);
        g_autofree char *id = fingerprint_format_id(fingerprint);
        entry = MAP_ENSURE(&baseline->drivers, id);
        fingerprint_assign(&entry->fingerprint, fingerprint);
    }
    if (result->timing.counters)
        MAP_ENSURE(&entry->cases, result->name)->counters = *result->timing.counters;
}

GPtrArray *counter_baseline_remove_orphans(CounterBaseline *baseline, const DriverInfo *driver,
                                           GPtrArray *names) {
    GPtrArray *orphans = g_ptr_array_new_with_free_func(g_free);
    DriverCounters *entry = find_driver(baseline, driver);
    if (!entry)
        return orphans;
    guint kept_count = 0;
    LIST_EACH (stored, &entry->cases)
        if (g_ptr_array_find_with_equal_func(names, stored->name, g_str_equal, NULL))
            entry->cases.items[kept_count++] = *stored;
        else
            g_ptr_array_add(orphans, stored->name);
    entry->cases.count = kept_count;
    return orphans;
}
