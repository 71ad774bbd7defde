#include "preload/gl_errors.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "gl/driver_queries.h"

// Applications set up in these, and toolkits swap once or twice before the application starts.
enum { CHECKED_FRAME_COUNT = 4 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static PreloadFrame recorded;
static _Thread_local Observer observer;

// `call` is NULL if it is unknown.
static void check_for_error(ErrorTracker *tracker, const GlCall *call) {
    GLenum error = instrument_poll_error();
    if (!error)
        return;
    tracker->has_error = true;
    char text[sizeof *recorded.gl_errors];
    snprintf(text, sizeof text, "%s%s%s", gl_get_error_name(error), call ? " in " : "",
             call ? call_get_name(call) : "");
    pthread_mutex_lock(&mutex);
    int index = 0;
    while (index < recorded.gl_error_count && strcmp(recorded.gl_errors[index], text) != 0)
        index++;
    if (index == recorded.gl_error_count && index < PRELOAD_MAX_GL_ERRORS)
        strcpy(recorded.gl_errors[recorded.gl_error_count++], text);
    pthread_mutex_unlock(&mutex);
}

static void check_call(void *tracker, GlCall *call) {
    check_for_error(tracker, call);
}

static bool needs_call_checks(const ErrorTracker *tracker) {
    return tracker->has_error || tracker->frame_count < CHECKED_FRAME_COUNT;
}

void gl_errors_attach(ErrorTracker *tracker) {
    if (tracker->is_attached || !needs_call_checks(tracker))
        return;
    observer = (Observer){~(OperationSet)0, .after = check_call, .data = tracker};
    instrument_attach_observer(&observer);
    tracker->is_attached = true;
}

void gl_errors_detach(ErrorTracker *tracker) {
    if (tracker->is_attached)
        instrument_detach_observer(&observer);
    tracker->is_attached = false;
}

void gl_errors_end_frame(ErrorTracker *tracker) {
    check_for_error(tracker, NULL);
    tracker->frame_count += tracker->frame_count < CHECKED_FRAME_COUNT;
    if (needs_call_checks(tracker))
        gl_errors_attach(tracker);
    else
        gl_errors_detach(tracker);
}

void gl_errors_report(PreloadFrame *frame) {
    pthread_mutex_lock(&mutex);
    frame->gl_error_count = recorded.gl_error_count;
    memcpy(frame->gl_errors, recorded.gl_errors, sizeof frame->gl_errors);
    pthread_mutex_unlock(&mutex);
}
