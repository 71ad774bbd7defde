// JUnit XML, which agrees with the exit status.
#pragma once

#include "records/run_results.h"

// The caller frees the text.
char *junit_format(const RunResults *results);
