// Ctrl-C and SIGTERM, for a command that has results to write before it ends.
#pragma once

#include <stdbool.h>

// From here on they are held back for good, so that a second one cannot cut the results short.
// Only the main thread may call these.
void interrupt_defer(void);

// Whether one has been held back.
bool interrupt_is_pending(void);

// A descriptor that is readable once that is so. The caller closes it.
int interrupt_watch(void);
