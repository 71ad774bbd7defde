#include "preload/frames.h"

#include <pthread.h>
#include <stdatomic.h>

#include "instrument/fast_forward/fast_forward.h"
#include "preload/determinism/determinism.h"
#include "preload/input/input.h"
#include "preload/launch.h"
#include "preload/session.h"

// Held while the process is blocked, so that no other thread ends a frame.
static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static atomic_bool is_connected;
static int current_frame, requested_frame;
static _Thread_local bool is_end_requested;
static _Thread_local CaptureSource requested_source;

static uint32_t get_current_window(void) {
    const Context *context = contexts_get_current();
    return context ? context->draw_surface.window : 0;
}

void frames_start(void) {
    const PreloadLaunch *launch = launch_get_config();
    if (!launch || !contexts_get_current())
        return;
    determinism_enter_driver();
    pthread_mutex_lock(&mutex);
    if (!is_connected)
        requested_frame = session_begin(launch);
    is_connected = true;
    bool is_first_frame = current_frame == 0;
    pthread_mutex_unlock(&mutex);
    determinism_leave_driver();
    if (is_first_frame && get_current_window())
        input_begin_frame(0, get_current_window());
}

bool frames_end_at_swap(void) {
    return is_connected && launch_get_config()->frame_end == PRELOAD_FRAME_END_SWAP;
}

int frames_end(CaptureSource source) {
    is_end_requested = false;
    determinism_enter_driver();
    if (contexts_get_current())
        gl_errors_end_frame(&contexts_get_current()->errors);
    pthread_mutex_lock(&mutex);
    launch_store_frame_count(current_frame + 1);
    if (current_frame == requested_frame)
        requested_frame = session_serve_frame(source);
    int next_frame = ++current_frame;
    fast_forward_begin_frame(next_frame == requested_frame);
    pthread_mutex_unlock(&mutex);
    determinism_leave_driver();
    return next_frame;
}

void frames_begin(int frame) {
    determinism_end_frame();
    input_begin_frame(frame, get_current_window());
}

// The capture has been checked already, so a call that the driver makes for it needs no relaunch.
void frames_request_relaunch(const char *reason) {
    determinism_enter_driver();
    if (pthread_mutex_lock(&mutex) == 0)
        session_request_relaunch(reason);
    determinism_leave_driver();
}

void frames_request_end(CaptureSource source) {
    requested_source = source;
    is_end_requested = true;
}

void frames_end_if_requested(void) {
    if (is_end_requested)
        frames_begin(frames_end(requested_source));
}
