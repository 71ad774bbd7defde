// glad's dispatch table, through which plugins and the harness enter the instrumentation library.
#pragma once

#include <stdbool.h>

// Fills in the table for the current context, after instrument_load_driver(). A later call adds
// the functions of that context's extensions. False if the context has no GL version.
bool dispatch_table_load(void);
