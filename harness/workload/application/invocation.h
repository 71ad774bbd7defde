// What the case of an application or a trace runs: its command, with the placeholders expanded and
// the paths resolved.
#pragma once

#include "records/case_spec.h"

typedef struct {
    char *program; // absolute
    StringList arguments;
    char *directory;
    StringMap env; // the manifest's
    char *trace;   // absolute; NULL for an application
} Invocation;

DECLARE_RECORD(Invocation, invocation)

// Fills the empty `invocation`.
bool invocation_resolve(Invocation *invocation, const CaseSpec *spec, GError **error);
