// What follows a usage error, which stops a command before its run begins: the last run's verdicts
// must not stand for it, and `--json` must still print JSON.
#pragma once

#include "cli/command.h"

// These read the call's words, so they serve a call that cannot be parsed too.
bool call_has_flag(const Call *call, const char *flag);
bool call_has_out_option(const Call *call);
// Whether another word than that of --out names the output directory.
bool call_names_output(const Call *call);

// `call->command` is NULL for an unknown command.
void usage_error_record(const Call *call, const GError *error);
