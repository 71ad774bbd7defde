// Scripted input, as the library's core drives it.
#pragma once

// Delivers the launch's events for `frame`. Called on the thread that ended the previous frame,
// after its swap; for frame 0, when a context first becomes current on a window. `window` is the X
// window that the thread draws to, or 0 if it has none.
void input_begin_frame(int frame, unsigned long window);

// Delivers the events that had to wait because the window was not mapped, if it is now.
void input_retry_delivery(void);
