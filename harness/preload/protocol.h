// What a worker and the library that it preloads into an application exchange. Both come from one
// build, so they copy these structs as bytes. No GL header.
//
// A process connects to a stream socket when it first makes a GL context current, sends
// PreloadHandshake, and blocks. From then on the worker sends a PreloadRequest and reads its
// PreloadReply. The process exits when the worker closes the socket. If a wrapper script runs
// several GL programs in turn, each of them connects.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "instrument/fault/fault.h"

// Relative to the tree that holds bin/glassay.
#define PRELOAD_LIBRARY_PATH "lib/glassay/libglassay-preload.so"

// The path of a file that holds a PreloadLaunch, followed by its input events. It is new for each
// launch, and the library appends the virtual clock to it.
#define PRELOAD_LAUNCH_VARIABLE "GLASSAY_PRELOAD_LAUNCH"

// HOME and the XDG directories lie under /proc/self/fd/PRELOAD_USER_DIRECTORY_FD, so their paths
// are the same in every launch. The variable has another path of that directory, from which a
// process reopens the descriptor if its parent closed it.
#define PRELOAD_USER_DIRECTORY_FD 199
#define PRELOAD_USER_DIRECTORY_VARIABLE "GLASSAY_USER_DIRECTORY"

enum {
    PRELOAD_SOCKET_PATH_SIZE = 108, // of sockaddr_un.sun_path
    PRELOAD_NAME_SIZE = 64,
    PRELOAD_TEXT_SIZE = 256,
    PRELOAD_PATH_SIZE = 4096,
    PRELOAD_MAX_GL_ERRORS = 32,
};

typedef enum {
    PRELOAD_FRAME_END_SWAP,
    PRELOAD_FRAME_END_FINISH,
    PRELOAD_FRAME_END_READBACK,
} PreloadFrameEnd;

typedef enum {
    PRELOAD_INPUT_KEY_DOWN, // `code` is an X keysym
    PRELOAD_INPUT_KEY_UP,
    PRELOAD_INPUT_MOVE,        // to `x` and `y`, in window pixels from the top left
    PRELOAD_INPUT_BUTTON_DOWN, // `code` is an X button number; 4 to 7 scroll
    PRELOAD_INPUT_BUTTON_UP,
} PreloadInputType;

// The application receives it before it draws `frame`.
typedef struct {
    int frame;
    PreloadInputType type;
    uint32_t code;
    int x, y;
} PreloadInputEvent;

typedef struct {
    char socket_path[PRELOAD_SOCKET_PATH_SIZE];
    PreloadFrameEnd frame_end;
    int width, height; // of the window; 0 keeps the application's own
    uint64_t seed;
    char fault[PRELOAD_NAME_SIZE]; // to inject; empty for none
    bool detect_features, survey_faults;
    // As in apitrace's snapshots, a swap's image is opaque, and a bound framebuffer object
    // replaces the window.
    bool is_trace;
    // Work that is not expected to reach a captured frame may be skipped. See `needs_relaunch`.
    bool allows_skipping;
    // The library writes this field to the file, so that it survives a crash.
    int ended_frame_count;
    int input_event_count;
    PreloadInputEvent input_events[]; // in the order of delivery
} PreloadLaunch;

// One context and its driver.
typedef struct {
    char backend[PRELOAD_NAME_SIZE]; // "glx" or "egl"
    char vendor[PRELOAD_TEXT_SIZE], renderer[PRELOAD_TEXT_SIZE], version[PRELOAD_TEXT_SIZE];
    char library[PRELOAD_PATH_SIZE];      // empty if it is unknown
    char program_name[PRELOAD_TEXT_SIZE]; // by which Mesa selects its configuration
    bool is_es;
    int gl_version; // 45 for 4.5
    int max_samples;
} PreloadDriver;

typedef struct {
    int process_id, thread_id; // the kernel's
    PreloadDriver driver;      // of the first context, which may be only a toolkit's probe
} PreloadHandshake;

typedef enum {
    // Runs until `frame` has ended, and blocks there. `frame` exceeds that of the previous request.
    PRELOAD_REQUEST_RUN,
    // The image of the frame at whose end the process is blocked. The reply is followed by
    // `width` * `height` pixels of 8-bit RGBA, the top row first.
    PRELOAD_REQUEST_READ_IMAGE,
    // The results of `detect_features` and `survey_faults` so far.
    PRELOAD_REQUEST_END_SURVEY,
} PreloadRequestType;

typedef struct {
    PreloadRequestType type;
    int frame;
} PreloadRequest;

typedef struct {
    int thread_id;        // that ended the frame
    PreloadDriver driver; // of the context that ended it
    // Skipped work may have reached this frame. The worker discards it, and launches again
    // without `allows_skipping`.
    // It is sent as soon as that is known, so the other fields may be unset.
    bool needs_relaunch;
    char relaunch_reason[PRELOAD_NAME_SIZE]; // the function that needed the skipped work
    int skipped_frame_count;
    // The distinct GL errors since the launch, in the order of their first occurrence, such as
    // "GL_INVALID_ENUM in glEnable". gl_errors.h says when the function is left out.
    int gl_error_count;
    char gl_errors[PRELOAD_MAX_GL_ERRORS][2 * PRELOAD_NAME_SIZE];
} PreloadFrame;

typedef struct {
    char error[PRELOAD_TEXT_SIZE]; // why the request failed; empty if it succeeded
    union {
        PreloadFrame frame;
        struct {
            int width, height;
        } image;
        struct {
            FeatureSet features;
            bool is_fault_applicable[FAULT_COUNT]; // by the index of fault_get_by_index()
        } survey;
    };
} PreloadReply;
