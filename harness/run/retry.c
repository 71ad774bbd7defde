#include "run/retry.h"

Retry retry_choose(const CaseResult *result, bool repeat_all) {
    if (case_result_has_cause(result, CAUSE_INPUT))
        return RETRY_NONE;
    if (!case_result_is_good(result) && result->status != STATUS_NEW)
        return RETRY_WHOLE;
    bool has_image = digest_is_set(result->digest) &&
                     (result->status == STATUS_PASS || result->status == STATUS_NEW);
    return has_image && (repeat_all || !result->repeatable.is_set) ? RETRY_DIGEST : RETRY_NONE;
}

static void mark_flaky(CaseResult *result, const char *reason, const char *detail) {
    result->first_status = result->status;
    result->status = STATUS_FLAKY;
    string_format(&result->message, "%s%s%s", reason, *detail ? ": " : "", detail);
}

void retry_combine(CaseResult *result, Retry retry, const CaseResult *second) {
    bool same_image = digest_equals(result->digest, second->digest);
    if (digest_is_set(result->digest))
        result->repeatable = wrap_bool(same_image);
    if (retry == RETRY_DIGEST && !same_image) {
        mark_flaky(result, "a second render, in another process, did not give the same image",
                   case_result_get_message(second));
        if (second->log)
            string_assign(&result->log, second->log);
    } else if (retry == RETRY_WHOLE && second->status == STATUS_PASS) {
        mark_flaky(result, "it passed in a new process, after failing at first",
                   case_result_get_message(result));
    }
}
