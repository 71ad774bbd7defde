// Skips a swap's copy of the back buffer to the X server, where nobody looks at it.
//
// The driver still does the rest of the swap. The skip is optimistic: it stops when the process
// reads from the X server, as a driver may for the front buffer, and that read may be stale.
#pragma once

#include <stdbool.h>

// Around the driver's swap, on the calling thread.
void presentation_begin_swap(void);
void presentation_end_swap(void);

// Whether the process has read from the X server after a copy was skipped.
bool presentation_has_stale_read(void);
