// What goes into the journal for --resume, and the checks that it still holds.
#pragma once

#include "run/internal.h"

// Stores what the run is of, or compares it with what the journal has. `names` and `files` are
// digests of the cases' names and of the suite.
bool resume_check_plan(Run *run, const Plan *plan, Digest names, Digest files, GError **error);

void resume_store_driver(Run *run, const DriverInfo *driver);

// A case's result before Plan.finish_case has seen it.
typedef struct {
    Digest request;
    bool unconfirmed; // it awaits its second render
    CaseResult *result;
} JournalCase;

void resume_store_case(Run *run, const JournalCase *entry);

// Fills the empty `entry` with what resume_store_case() left; entry->result stays NULL if the case
// must run. Fails if it was made from other inputs. `verified` is as for suite_check_inputs().
bool resume_load_case(const Run *run, const Plan *plan, guint job, GHashTable *verified,
                      JournalCase *entry, GError **error);
