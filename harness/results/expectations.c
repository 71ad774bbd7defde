#include "results/expectations.h"

#include "results/deqp.h"

struct Expectations {
    GHashTable *baseline; // may be NULL
    GPtrArray *skips, *flakes;
    Digest digest;
};

static bool add_pattern(void *patterns, const char *line, GError **error) {
    GRegex *pattern = g_regex_new(line, G_REGEX_OPTIMIZE, 0, error);
    if (pattern)
        g_ptr_array_add(patterns, pattern);
    return pattern != NULL;
}

static bool add_file_digest(Expectations *expectations, const char *kind, const char *path,
                            GError **error) {
    InputDigests file;
    if (!digest_input_file(path, &file, error))
        return false;
    g_autofree char *entry = g_strconcat(kind, file.normalized.hex, NULL);
    digest_add(&expectations->digest, entry);
    return true;
}

static bool read_patterns(Expectations *expectations, const char *kind, char *const *paths,
                          GPtrArray *patterns, GError **error) {
    for (; paths && *paths; paths++)
        if (!deqp_read_lines(*paths, add_pattern, patterns, error) ||
            !add_file_digest(expectations, kind, *paths, error))
            return false;
    return true;
}

Expectations *expectations_read(const char *baseline, char *const *skips, char *const *flakes,
                                GError **error) {
    g_autoptr(Expectations) expectations = g_new0(Expectations, 1);
    expectations->skips = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    expectations->flakes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    if (baseline) {
        expectations->baseline = deqp_read(baseline, error);
        if (!expectations->baseline || !add_file_digest(expectations, "baseline", baseline, error))
            return NULL;
    }
    return read_patterns(expectations, "skips", skips, expectations->skips, error) &&
                   read_patterns(expectations, "flakes", flakes, expectations->flakes, error)
               ? g_steal_pointer(&expectations)
               : NULL;
}

void expectations_free(Expectations *expectations) {
    g_clear_pointer(&expectations->baseline, g_hash_table_unref);
    g_ptr_array_unref(expectations->skips);
    g_ptr_array_unref(expectations->flakes);
    g_free(expectations);
}

Digest expectations_get_digest(const Expectations *expectations) {
    return expectations->digest;
}

static bool matches_any(const GPtrArray *patterns, const char *name) {
    g_autofree char *valid = patterns->len ? g_utf8_make_valid(name, -1) : NULL;
    for (guint i = 0; i < patterns->len; i++)
        if (g_regex_match(patterns->pdata[i], valid, 0, NULL))
            return true;
    return false;
}

bool expectations_is_skipped(const Expectations *expectations, const char *name) {
    return matches_any(expectations->skips, name);
}

static KnownFailure find_known_failure(const Expectations *expectations, const char *name) {
    const DeqpLine *line =
        expectations->baseline ? g_hash_table_lookup(expectations->baseline, name) : NULL;
    return line ? line->failure : KNOWN_FAILURE_NONE;
}

bool expectations_is_known_failure(const Expectations *expectations, const CaseResult *result) {
    // A wrong input or a damaged golden is a fault of the suite, and says nothing of the driver.
    if (case_result_has_cause(result, CAUSE_INPUT) || case_result_has_cause(result, CAUSE_GOLDEN))
        return false;
    switch (find_known_failure(expectations, result->name)) {
    case KNOWN_FAILURE_FAIL:
    case KNOWN_FAILURE_EXPECTED_FAIL:
        return result->status == STATUS_FAIL;
    case KNOWN_FAILURE_CRASH:
        return result->status == STATUS_CRASH;
    case KNOWN_FAILURE_TIMEOUT:
        return result->status == STATUS_TIMEOUT;
    default:
        return false;
    }
}

static void change_status(CaseResult *result, Status status) {
    result->first_status = result->status;
    result->status = status;
}

void expectations_apply(const Expectations *expectations, CaseResult *result) {
    result->known_failure = find_known_failure(expectations, result->name);
    const char *expected = known_failure_get_name(result->known_failure);
    bool passed = result->status == STATUS_PASS;
    // A case is flaky only if one attempt passed, or if it has no golden and two attempts differ.
    bool passed_once =
        result->status == STATUS_FLAKY ? result->first_status != STATUS_NEW : expected && passed;
    if (passed_once && matches_any(expectations->flakes, result->name)) {
        if (passed) {
            change_status(result, STATUS_FLAKY);
            string_format(&result->message, "it passed, and the baseline says %s", expected);
        }
        result->known_flake = true;
    } else if (expectations_is_known_failure(expectations, result)) {
        change_status(result, STATUS_XFAIL);
    } else if (expected && (passed || result->status == STATUS_SKIP)) {
        string_format(&result->message, "it %s, but the baseline says %s; remove that line",
                      passed ? "passed" : "was skipped", expected);
        change_status(result, STATUS_XPASS);
    } else if (expected) {
        case_result_append_message(result, "the baseline says %s, which does not cover this",
                                   expected);
    }
}
