// GTK 3 presents a part of its window by blitting from the back buffer to the front buffer and
// flushing. That counts as a swap.
#pragma once

// Observes every context of the process from then on.
void partial_swap_watch_blits(void);
