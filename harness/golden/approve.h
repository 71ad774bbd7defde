// Turning a run's images into goldens.
#pragma once

#include "golden/store.h"
#include "records/run_results.h"

typedef struct {
    const char *run_directory;
    const RunResults *results;
    char *const *patterns; // NULL: every case
    bool rebase, variant;
} Approval;

typedef enum {
    ACTION_ADDED,
    ACTION_REPLACED,
    ACTION_REBASED,
    ACTION_VARIANT,
    ACTION_REMOVED,
    ACTION_REFUSED,
} ApprovalAction;

typedef struct {
    char *name;
    ApprovalAction action;
    char *reason; // of a refusal
} GoldenChange;

// What an approval did.
typedef struct {
    LIST(GoldenChange) goldens;
} ApprovalLog;

DECLARE_ENUM(ApprovalAction, approval_action)
DECLARE_RECORD(ApprovalLog, approval_log)

// Writes all the goldens that it accepts, or none.
bool approve_run(const Approval *approval, const Suite *suite, ApprovalLog *log, GError **error);

// Removes the goldens that have no case in the whole `suite`.
bool approve_prune(const Suite *suite, ApprovalLog *log, GError **error);

// The rules that approvals of other kinds of run share.

// Fails unless the run is complete, and had no `--set`, fault or baseline.
bool approve_check_run(const Approval *approval, GError **error);

// The CaseResults that the patterns match. Each pattern must match one.
GPtrArray *approve_select_cases(const Approval *approval, GError **error);

// With a `refusal_reason`, the action is ACTION_REFUSED.
void approval_log_append(ApprovalLog *log, const char *name, ApprovalAction action,
                         const char *refusal_reason);
