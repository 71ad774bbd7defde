// OUT/journal.jsonl: what a run has done so far, for --resume. A line is [KEY, VALUE], and a later
// line replaces an earlier one with the same key. It is removed when the run completes.
#pragma once

#include "results/output_directory.h"

typedef struct Journal Journal;

// With `resume` it reads what is there, up to a line that was cut short.
Journal *journal_open(const OutputDirectory *output, bool resume, GError **error);
void journal_free(Journal *journal);

// Whether there was anything to read.
bool journal_has_previous_run(const Journal *journal);

// Fills the empty `record` with what the previous run stored. False if there is no such entry.
bool journal_load(const Journal *journal, const char *key, const Type *type, void *record);

// The line is with the kernel on return, so it survives the death of this process. After a write
// has failed the rest are dropped, and those cases run again.
void journal_store(Journal *journal, const char *key, const Type *type, const void *record);

void journal_remove(Journal *journal);
