// An application or a trace that the command line names, with no suite.
#pragma once

#include "cli/command.h"

// Whether the extension is .trace, or another that ends so.
bool has_trace_name(const char *path);

// Whether the call has `-- COMMAND...`, or FILE.trace in place of a case.
bool call_names_application(const Call *call);

// The case of such a call, with `--set` applied. It runs in the current directory.
CaseSpec *call_build_application_spec(const Call *call, GError **error);

// Fails on such a call, for a command that times its cases.
bool call_reject_application(const Call *call, GError **error);
