#include "golden/approve.h"

#include "base/inputs.h"
#include "base/text.h"
#include "image/png_file.h"

DEFINE_ENUM(ApprovalAction, "added", "replaced", "rebased", "variant", "removed", "refused");
static DEFINE_RECORD(GoldenChange, FIELD(GoldenChange, name, "name"),
                     FIELD_OF(GoldenChange, action, ApprovalAction, "action", FIELD_ALWAYS),
                     FIELD(GoldenChange, reason, "reason"));
DEFINE_RECORD(ApprovalLog, FIELD_LIST(ApprovalLog, goldens, GoldenChange, "goldens", FIELD_ALWAYS));

typedef struct {
    const Approval *approval;
    GoldenStore *store;
    Transaction *transaction;
} Staging;

void approval_log_append(ApprovalLog *log, const char *name, ApprovalAction action,
                         const char *refusal_reason) {
    *LIST_APPEND(&log->goldens) = (GoldenChange){
        g_strdup(name), refusal_reason ? ACTION_REFUSED : action, g_strdup(refusal_reason)};
}

bool approve_check_run(const Approval *approval, GError **error) {
    const RunOptions *options = &approval->results->options;
    if (!approval->results->complete)
        return FAIL(error, "%s: that run did not finish", approval->run_directory);
    return !(options->set.count || options->fault || options->against || options->against_driver ||
             options->against_env.count) ||
           FAIL(error,
                "%s: that run had --set, --fault or --against, so its images cannot be goldens",
                approval->run_directory);
}

GPtrArray *approve_select_cases(const Approval *approval, GError **error) {
    char *const *patterns = approval->patterns;
    guint count = patterns ? g_strv_length((char **)patterns) : 0;
    g_autofree bool *matched = g_new0(bool, count + 1);
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    LIST_EACH (result, &approval->results->cases) {
        bool is_selected = count == 0;
        for (guint i = 0; i < count; i++)
            if (suite_pattern_matches(patterns[i], result->name))
                is_selected = matched[i] = true;
        if (is_selected)
            g_ptr_array_add(selected, result);
    }
    for (guint i = 0; i < count; i++)
        if (!matched[i]) {
            error_set(error, "no case of the run in %s matches '%s'", approval->run_directory,
                      patterns[i]);
            return NULL;
        }
    return g_steal_pointer(&selected);
}

static Image *load_actual_image(const Approval *approval, const CaseResult *result,
                                GError **error) {
    g_autofree char *path = g_build_filename(approval->run_directory, result->images.actual, NULL);
    g_autoptr(Image) image = png_load(path, error);
    if (image && !digest_equals(result->digest, image_digest(image))) {
        error_set(error, "%s: not the image that the run drew", path);
        return NULL;
    }
    return g_steal_pointer(&image);
}

static bool needs_approval(const Approval *approval, const CaseResult *result) {
    if (result->status == STATUS_PASS)
        return (approval->rebase || approval->variant) && result->fingerprint_changes.count > 0;
    return !case_result_is_good(result) && result->status != STATUS_XPASS && !result->orphan;
}

// A merged run has another for the cases of a shard on another CPU.
static const Fingerprint *get_fingerprint(const Approval *approval, const CaseResult *result) {
    return result->fingerprint ? result->fingerprint : &approval->results->driver->fingerprint;
}

static const char *find_refusal_reason(const Approval *approval, const CaseResult *result,
                                       const GoldenEntry *entry) {
    if (case_result_has_cause(result, CAUSE_INVARIANT))
        return "it broke an invariant";
    if (!digest_is_set(result->digest) || case_result_has_cause(result, CAUSE_ERROR) ||
        case_result_has_cause(result, CAUSE_INPUT))
        return result->message ? result->message : "it has no image";
    if (!result->repeatable.value || result->status == STATUS_FLAKY)
        return "two renders did not give the same image";
    if (approval->rebase && result->status != STATUS_PASS)
        return "--rebase moves only goldens that pass";
    if (entry && !digest_equals(result->golden_digest, entry->digest) &&
        !digest_equals(result->digest, entry->digest))
        return "its golden has changed since the run";
    if (approval->variant &&
        (!entry || fingerprint_equals(entry->fingerprint, get_fingerprint(approval, result))))
        return "a variant needs a reference from another fingerprint";
    return NULL;
}

// Stages the image, and returns its entry for the index.
static GoldenEntry *stage_image(const Staging *staging, const CaseResult *result,
                                const char *variant_id, GError **error) {
    g_autoptr(Image) image = load_actual_image(staging->approval, result, error);
    if (!image)
        return NULL;
    g_autoptr(GBytes) png = png_encode(image, PNG_SMALL);
    size_t size = 0;
    const void *bytes = g_bytes_get_data(png, &size);
    g_autofree char *path = golden_format_path(result->name, variant_id);
    if (!transaction_write(staging->transaction, path, bytes, size, error))
        return NULL;
    GoldenEntry *entry = g_new(GoldenEntry, 1);
    *entry =
        (GoldenEntry){.key = g_strdup(variant_id),
                      .digest = result->digest,
                      .file_digest = digest_bytes(bytes, size, 0),
                      .fingerprint = fingerprint_copy(get_fingerprint(staging->approval, result))};
    number_list_assign(&entry->range, &result->range);
    string_list_assign(&entry->gl_errors, &result->gl_errors);
    LIST_EACH (invariant, &result->invariants)
        if (invariant->skipped)
            MAP_ENSURE(&entry->skipped_invariants, invariant->name)->skipped = true;
    LIST_EACH (pass, &result->passes)
        *LIST_APPEND(&entry->passes) = (PassCapture){g_strdup(pass->name), pass->digest,
                                                     .thumbnail = g_strdup(pass->thumbnail)};
    return entry;
}

static void remove_variants(const Staging *staging, const char *name, const GoldenEntry *entry) {
    for (guint i = 0; entry && i < entry->variants.count; i++) {
        g_autofree char *path = golden_format_path(name, entry->variants.items[i].key);
        transaction_remove(staging->transaction, path);
    }
}

static bool stage_case(const Staging *staging, const CaseResult *result, GError **error) {
    const Approval *approval = staging->approval;
    g_autoptr(GoldenEntry) old = golden_entry_copy(golden_find_entry(staging->store, result->name));
    g_autofree char *variant_id =
        approval->variant ? fingerprint_format_id(get_fingerprint(approval, result)) : NULL;
    g_autoptr(GoldenEntry) entry = stage_image(staging, result, variant_id, error);
    if (!entry)
        return false;
    if (variant_id) {
        entry->reference_digest = old->digest;
        golden_entry_assign(MAP_ENSURE(&old->variants, variant_id), entry);
        golden_set_entry(staging->store, result->name, g_steal_pointer(&old));
        return true;
    }
    if (old && digest_equals(old->digest, entry->digest) &&
        !case_result_has_cause(result, CAUSE_IMAGE) && !case_result_has_cause(result, CAUSE_GOLDEN))
        record_assign(MAP_TYPE(GoldenEntry), &entry->variants, &old->variants);
    else
        remove_variants(staging, result->name, old);
    golden_set_entry(staging->store, result->name, g_steal_pointer(&entry));
    return true;
}

// The name comes from a file that may have been downloaded, and becomes a path.
static bool load_index(const Staging *staging, const char *name, GError **error) {
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);
    if (g_strv_length(parts) != 2)
        return FAIL(error, "%s: '%s' is not a case's name", staging->approval->run_directory, name);
    return suite_check_name(parts[0], error) && suite_check_name(parts[1], error) &&
           golden_load_index(staging->store, parts[0], error);
}

static bool check_inputs(const CaseResult *result, const Suite *suite, GHashTable *verified,
                         GError **error) {
    if (result->inputs.count == 0)
        return FAIL(error, "the run does not say which files '%s' was drawn from", result->name);
    if (suite_check_inputs(&result->inputs, suite->root, verified, error))
        return true;
    g_prefix_error(error, "nothing approved; run check again: ");
    return false;
}

static bool commit_changes(const Staging *staging, GError **error) {
    return golden_stage_indexes(staging->store, staging->transaction, error) &&
           transaction_commit(staging->transaction, error);
}

static bool stage_cases(const Staging *staging, const GPtrArray *selected, const Suite *suite,
                        ApprovalLog *log, GError **error) {
    const Approval *approval = staging->approval;
    g_autoptr(GHashTable) verified = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < selected->len; i++) {
        const CaseResult *result = selected->pdata[i];
        if (!needs_approval(approval, result))
            continue;
        if (!load_index(staging, result->name, error) ||
            !golden_check_pulled(staging->store, result->name, error))
            return false;
        const char *refusal_reason =
            find_refusal_reason(approval, result, golden_find_entry(staging->store, result->name));
        ApprovalAction action = approval->variant              ? ACTION_VARIANT
                                : approval->rebase             ? ACTION_REBASED
                                : result->status == STATUS_NEW ? ACTION_ADDED
                                                               : ACTION_REPLACED;
        approval_log_append(log, result->name, action, refusal_reason);
        if (!refusal_reason &&
            !(check_inputs(result, suite, verified, error) && stage_case(staging, result, error)))
            return false;
    }
    return true;
}

bool approve_run(const Approval *approval, const Suite *suite, ApprovalLog *log, GError **error) {
    const RunResults *results = approval->results;
    if (!approve_check_run(approval, error))
        return false;
    if (!run_results_can_be_goldens(results))
        return FAIL(error, "%s holds a run of '%s'; only check and compare give goldens",
                    approval->run_directory, text_or_empty(results->command));
    g_autoptr(GPtrArray) selected = approve_select_cases(approval, error);
    g_autoptr(GoldenStore) store = selected ? golden_open(suite, true, error) : NULL;
    g_autoptr(Transaction) transaction =
        store ? transaction_begin(golden_get_directory(store), error) : NULL;
    const Staging staging = {approval, store, transaction};
    return transaction && stage_cases(&staging, selected, suite, log, error) &&
           commit_changes(&staging, error);
}

bool approve_prune(const Suite *suite, ApprovalLog *log, GError **error) {
    g_autoptr(GoldenStore) store = golden_open(suite, true, error);
    g_autoptr(Transaction) transaction =
        store ? transaction_begin(golden_get_directory(store), error) : NULL;
    g_autoptr(GPtrArray) orphans = transaction ? golden_list_orphans(store, suite, error) : NULL;
    const Staging staging = {.store = store, .transaction = transaction};
    for (guint i = 0; orphans && i < orphans->len; i++) {
        const char *name = orphans->pdata[i];
        g_autofree char *path = golden_format_path(name, NULL);
        remove_variants(&staging, name, golden_find_entry(store, name));
        transaction_remove(transaction, path);
        golden_set_entry(store, name, NULL);
        approval_log_append(log, name, ACTION_REMOVED, NULL);
    }
    return orphans && commit_changes(&staging, error);
}
