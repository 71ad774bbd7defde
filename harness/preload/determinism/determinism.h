// The virtual clock and the other sources of variation, as the library's core drives them.
#pragma once

// Advances the virtual clock by one frame. Called on the thread that ended the frame.
void determinism_end_frame(void);

// Between these two the calling thread has the real clock, entropy and process id. They bracket
// GLX and EGL calls and the library's own work, but not GL calls, which jump straight to the
// driver. They nest.
void determinism_enter_driver(void);
void determinism_leave_driver(void);

// Returns once the launch's other threads and the X server are blocked. The clock does not advance.
void determinism_wait_for_idle(void);
