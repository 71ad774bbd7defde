#include "preload/session.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "gl/driver_queries.h"
#include "instrument/capabilities.h"
#include "instrument/driver_library.h"
#include "instrument/fast_forward/fast_forward.h"
#include "instrument/feature_detection.h"
#include "preload/connection.h"
#include "preload/frames.h"
#include "preload/launch.h"
#include "preload/offscreen.h"
#include "preload/partial_swap.h"
#include "preload/presentation.h"

static FeatureDetector *feature_detector;
static FaultSurvey *fault_survey;

#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%s", (const char *)(text))

static void describe_driver(const Context *context, PreloadDriver *driver) {
    instrument_begin_error_scope();
    COPY_TEXT(driver->backend, context->system->name);
    COPY_TEXT(driver->vendor, gl->GetString(GL_VENDOR));
    COPY_TEXT(driver->renderer, gl->GetString(GL_RENDERER));
    COPY_TEXT(driver->version, gl->GetString(GL_VERSION));
    const char *library = driver_library_find_path(driver->vendor);
    COPY_TEXT(driver->library, library ? library : "");
    COPY_TEXT(driver->program_name, program_invocation_short_name);
    driver->is_es = gl_get_capabilities()->is_es;
    driver->gl_version = gl_get_capabilities()->version;
    driver->max_samples = gl_get_max_samples();
    instrument_end_error_scope();
}

static void send_image(CaptureSource source) {
    CapturedImage image;
    const char *error = capture_read_image(contexts_get_current(), source, &image);
    PreloadReply reply = {.image = {image.width, image.height}};
    COPY_TEXT(reply.error, error ? error : "");
    connection_send(&reply, sizeof reply);
    if (!error)
        connection_send(image.pixels, (size_t)image.width * (size_t)image.height * 4);
    free(image.pixels);
}

// The observers stay attached, since another thread may be inside a GL call.
static void send_survey(void) {
    PreloadReply reply = {.survey.features = 0};
    if (feature_detector)
        reply.survey.features = feature_detection_get_features(feature_detector);
    for (int i = 0; fault_survey && i < FAULT_COUNT; i++)
        reply.survey.is_fault_applicable[i] = fault_survey_is_applicable(fault_survey, i);
    connection_send(&reply, sizeof reply);
}

static int serve_requests(CaptureSource source) {
    for (;;) {
        PreloadRequest request;
        connection_receive(&request, sizeof request);
        switch (request.type) {
        case PRELOAD_REQUEST_RUN:
            return request.frame;
        case PRELOAD_REQUEST_READ_IMAGE:
            send_image(source);
            break;
        case PRELOAD_REQUEST_END_SURVEY:
            send_survey();
            break;
        }
    }
}

static uintptr_t get_draw_surface(void) {
    return contexts_get_current()->draw_surface.handle;
}

static uintptr_t get_read_surface(void) {
    return contexts_get_current()->read_surface.handle;
}

static void attach_observers(const PreloadLaunch *launch) {
    static const FastForwardHost host = {get_draw_surface, get_read_surface,
                                         frames_request_relaunch};
    // Faults and surveys need each draw as the application made it.
    if (launch->allows_skipping && !*launch->fault && !launch->survey_faults &&
        !launch->detect_features)
        fast_forward_start(&host);
    if (*launch->fault)
        fault_inject(fault_find_by_name(launch->fault));
    if (launch->survey_faults)
        fault_survey = fault_survey_begin();
    if (launch->detect_features)
        feature_detector = feature_detection_begin();
    if (launch->frame_end == PRELOAD_FRAME_END_SWAP)
        partial_swap_watch_blits();
    else
        offscreen_watch_frame_ends(launch->frame_end);
}

int session_begin(const PreloadLaunch *launch) {
    attach_observers(launch);
    launch_store_frame_count(0);
    connection_open(launch->socket_path);
    PreloadHandshake handshake = {.process_id = (int)syscall(SYS_getpid),
                                  .thread_id = (int)syscall(SYS_gettid)};
    describe_driver(contexts_get_current(), &handshake.driver);
    connection_send(&handshake, sizeof handshake);
    return serve_requests((CaptureSource){.kind = CAPTURE_SHOWN_BUFFER});
}

void session_request_relaunch(const char *reason) {
    PreloadReply reply = {.frame.needs_relaunch = true};
    COPY_TEXT(reply.frame.relaunch_reason, reason);
    for (PreloadRequest request;; connection_receive(&request, sizeof request))
        connection_send(&reply, sizeof reply);
}

static bool is_source_stale(CaptureSource source) {
    return source.kind == CAPTURE_SHOWN_BUFFER && contexts_get_current()
               ? fast_forward_is_read_surface_stale()
               : fast_forward_is_any_image_stale();
}

static CaptureSource select_snapshot_source(void) {
    GLuint name = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    return (CaptureSource){name ? CAPTURE_DRAW_BUFFER : CAPTURE_SHOWN_BUFFER, name,
                           .is_opaque = true};
}

int session_serve_frame(CaptureSource source) {
    if (launch_get_config()->is_trace && source.kind == CAPTURE_SHOWN_BUFFER &&
        contexts_get_current())
        source = select_snapshot_source();
    if (presentation_has_stale_read())
        session_request_relaunch("a read from the X server");
    if (is_source_stale(source))
        session_request_relaunch("the capture");
    PreloadReply reply = {.frame.thread_id = (int)syscall(SYS_gettid)};
    if (contexts_get_current())
        describe_driver(contexts_get_current(), &reply.frame.driver);
    else
        COPY_TEXT(reply.error, "the application swapped a window that no context has drawn to");
    reply.frame.skipped_frame_count = fast_forward_count_skipped_frames();
    gl_errors_report(&reply.frame);
    connection_send(&reply, sizeof reply);
    return serve_requests(source);
}
