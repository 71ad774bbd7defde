// The shell command that runs a failed case again, with the same driver and settings.
#pragma once

#include "records/case_result.h"
#include "run/options.h"

// Does nothing for a result that is good. `argument` names the case on the command line, and
// `extra_words` are already quoted, or "".
void repeat_set_command(CaseResult *result, const Options *options, const char *command,
                        const char *argument, const char *extra_words);
