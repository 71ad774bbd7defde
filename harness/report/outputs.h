// results.json, and every file that is derived from it.
#pragma once

#include "results/output_directory.h"

bool outputs_write(const OutputDirectory *output, const RunResults *results, GError **error);
