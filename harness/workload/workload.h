// The one interface for what can be rendered. Jobs see nothing else, and it includes no GL header.
//
// A workload may live in another process, so everything that these functions exchange is data.
// One that returns false or NULL has set workload_get_error().
#pragma once

#include <sys/types.h>

#include "image/image.h"
#include "records/requests.h"
#include "workload/frame.h"

typedef struct Driver Driver;
typedef struct Workload Workload;

typedef struct {
    const char *fault; // the name of a fault to inject, or NULL
    // These two last from workload_open() until workload_end_survey().
    bool detect_features;
    bool survey_faults; // finds the faults that would alter a call, and injects none of them
    bool measure_setup;
    // It stays usable while others are open. Otherwise the next workload_open() invalidates it.
    bool concurrent;
    bool is_timed; // the caller needs workload_run_frame()
    // For an application:
    bool keep_launch;   // it continues to run after workload_close(), for a case at a later frame
    double deadline_ms; // the time of clock_ms() at which it has timed out; 0 for none
} WorkloadOptions;

typedef struct {
    bool can_redraw_frame; // workload_run_frame() repeats the case's frame instead of advancing
    bool has_invariants;
    bool is_stateful; // a frame depends on the frames before it
} WorkloadCapabilities;

typedef struct {
    // Of the workload's own context once it has one, and until then the worker's.
    const DriverInfo *driver;
    bool is_hardware;

    // Set by workload_open():
    WorkloadCapabilities capabilities;
    pid_t render_thread_id;
    double setup_ms, compile_ms; // with `measure_setup`; the first excludes the second

    // Set by workload_restart():
    int pass_count;       // in the case's frame
    bool has_own_context; // which `driver` describes
    StringList gl_errors; // distinct; only an application continues after one
    // Of an application: the frames that were fast-forwarded, or the call that needed them.
    int skipped_frame_count;
    const char *relaunch_reason;
} WorkloadInfo;

typedef enum {
    WORKLOAD_ERROR_FAILED,      // a shader, a framebuffer, a GL error, a NaN or a crash
    WORKLOAD_ERROR_INPUT,       // a file or a parameter is invalid
    WORKLOAD_ERROR_UNSUPPORTED, // the driver lacks `missing_feature`
    WORKLOAD_ERROR_CRASHED,     // its process was killed by `signal`
    WORKLOAD_ERROR_TIMED_OUT,
} WorkloadErrorKind;

// The strings are valid until the next call that can fail.
typedef struct {
    WorkloadErrorKind kind;
    const char *message, *missing_feature, *signal;
} WorkloadError;

// Copies `spec` and `options`, and cannot fail. `driver` may be NULL if it will not be opened.
Workload *workload_new(Driver *driver, const CaseSpec *spec, WorkloadOptions options);

// Frees the workload, whether or not it was opened.
void workload_close(Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workload, workload_close)

const WorkloadInfo *workload_get_info(const Workload *workload);
WorkloadError workload_get_error(const Workload *workload);

// The files read so far: path from the suite's root -> digest.
const StringMap *workload_get_inputs(const Workload *workload);

// Needs no GL and no workload_open(). The caller frees the result.
TechniqueInfo *workload_describe(Workload *workload);

// Sets the workload up in a new context, and stops before its first frame. Call it at most once.
bool workload_open(Workload *workload);

// Moves the names that the options asked for into the lists, whose pointers may be NULL. It is
// allowed after workload_open() has failed.
void workload_end_survey(Workload *workload, StringList *features, StringList *faults);

// The remaining functions need an open workload.

// Renders from the initial state through the case's frame, and waits for the driver.
bool workload_restart(Workload *workload);

bool workload_run_frame(Workload *workload, const FrameConfig *config, FrameResult *result);

// The last frame, as a golden stores it. Fails on a sample that the image cannot represent.
Image *workload_read_image(Workload *workload);

// Restarts the workload, and reads the image of the case's frame.
Image *workload_render_image(Workload *workload);

// Appends a result for each metric, and for each invariant that could not run.
void workload_check_invariants(Workload *workload, InvariantResultList *results);

// Receives one attachment as a pass left it, and returns whether it accepts more.
typedef bool PassImageCallback(void *data, const char *name, const Image *image);

// Restarts the workload, and reports the images of each pass in the case's frame.
bool workload_capture_passes(Workload *workload, PassImageCallback *callback, void *data);

// Fails if a shader wrote a NaN that the image does not show. The image is undefined afterwards.
bool workload_check_intermediate_nans(Workload *workload);
