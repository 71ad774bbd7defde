#include "compare/approve.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "compare/contents.h"
#include "compare/pairs.h"
#include "golden/lfs.h"

typedef struct {
    const Approval *approval;
    char *expected, *actual; // as on the command line, made absolute
    bool are_directories;
    Transaction *transaction;
} Staging;

// An unset `digest` means that the run found no file.
static bool has_digest(const char *path, Digest digest) {
    g_auto(Contents) contents = {0};
    return digest_is_set(digest) ? contents_load(&contents, path, NULL, NULL) &&
                                       digest_equals(contents.digest, digest)
                                 : !g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool check_unchanged(const Staging *staging, const CaseResult *result, GError **error) {
    const char *name = staging->are_directories ? result->name : "";
    g_autofree char *expected = g_build_filename(staging->expected, name, NULL);
    g_autofree char *actual = g_build_filename(staging->actual, name, NULL);
    // The name comes from a file that may have been downloaded.
    g_autofree char *canonical = g_canonicalize_filename(expected, NULL);
    if (staging->are_directories &&
        !(file_within(staging->expected, canonical) && pairs_is_comparable_name(name)))
        return FAIL(error, "'%s' is not the name of an image in %s", name, staging->expected);
    if (!lfs_check_pulled(expected, error))
        return false;
    const char *changed = NULL;
    if (!has_digest(expected, result->golden_digest) && !has_digest(expected, result->digest))
        changed = expected;
    else if (g_file_test(actual, G_FILE_TEST_EXISTS) && !has_digest(actual, result->digest))
        changed = actual;
    return !changed ||
           FAIL(error, "nothing approved; run compare again: %s has changed since the run",
                changed);
}

static bool stage_case(const Staging *staging, const CaseResult *result, GError **error) {
    g_autofree char *target =
        staging->are_directories ? g_strdup(result->name) : g_path_get_basename(staging->expected);
    if (!check_unchanged(staging, result, error))
        return false;
    if (result->orphan) {
        transaction_remove(staging->transaction, target);
        return true;
    }
    g_autofree char *path =
        g_build_filename(staging->approval->run_directory, result->images.actual, NULL);
    g_autofree char *original_name =
        staging->are_directories ? g_strdup(target) : g_path_get_basename(staging->actual);
    g_auto(Contents) contents = {0};
    if (!contents_load_copy(&contents, path, original_name, error))
        return false;
    if (!digest_equals(result->digest, contents.digest))
        return FAIL(error, "%s: not the image that the run compared", path);
    size_t size = 0;
    g_autofree char *bytes = file_read(path, FILE_LIMIT_BINARY, &size, error);
    return bytes && transaction_write(staging->transaction, target, bytes, size, error);
}

static bool stage_cases(const Staging *staging, bool prune, ApprovalLog *log, GError **error) {
    g_autoptr(GPtrArray) selected = approve_select_cases(staging->approval, error);
    for (guint i = 0; selected && i < selected->len; i++) {
        const CaseResult *result = selected->pdata[i];
        if (case_result_is_good(result) || result->status == STATUS_XPASS ||
            result->orphan != prune)
            continue;
        if (result->empty_directory)
            return FAIL(error,
                        "nothing pruned: %s contains no image, so the renderer may have failed or "
                        "a submodule may be uninitialised; if the images were removed on purpose, "
                        "delete the expected ones yourself",
                        result->empty_directory);
        const char *refusal_reason = case_result_has_cause(result, CAUSE_INPUT)
                                         ? case_result_get_message(result)
                                     : !prune && !result->images.actual ? "the run kept no image"
                                                                        : NULL;
        ApprovalAction action = prune                          ? ACTION_REMOVED
                                : result->status == STATUS_NEW ? ACTION_ADDED
                                                               : ACTION_REPLACED;
        approval_log_append(log, result->name, action, refusal_reason);
        if (!refusal_reason && !stage_case(staging, result, error))
            return false;
    }
    return selected != NULL;
}

bool approve_comparison(const Approval *approval, bool may_have_moved, bool prune, ApprovalLog *log,
                        GError **error) {
    const ComparedPaths *paths = approval->results->compared;
    if (!approve_check_run(approval, error))
        return false;
    const char *base = may_have_moved && g_file_test(paths->expected, G_FILE_TEST_EXISTS)
                           ? NULL
                           : paths->working_directory;
    if (!*paths->expected || (base && !g_path_is_absolute(base)))
        return FAIL(error, "%s: the run does not say what it compared", approval->run_directory);
    g_autofree char *expected = g_canonicalize_filename(paths->expected, base);
    g_autofree char *actual = g_canonicalize_filename(paths->actual, base);
    g_autofree char *directory =
        paths->are_directories ? g_strdup(expected) : g_path_get_dirname(expected);
    int lock = file_lock_directory(directory, LOCK_EX);
    if (lock < 0)
        return FAIL_ERRNO(error, directory);
    Staging staging = {approval, expected, actual, paths->are_directories,
                       transaction_begin(directory, error)};
    bool ok = staging.transaction && stage_cases(&staging, prune, log, error) &&
              transaction_commit(staging.transaction, error);
    g_clear_pointer(&staging.transaction, transaction_free);
    close(lock);
    return ok;
}
