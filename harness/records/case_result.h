// A case's entry in results.json.
#pragma once

#include "records/case_timing.h"
#include "records/fingerprint.h"

// In the order of a summary. A result whose status nothing has set does not pass.
typedef enum {
    STATUS_UNSET,
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_NEW,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_FLAKY,
    STATUS_XPASS,
    STATUS_XFAIL,
    STATUS_SKIP,
    STATUS_COUNT,
} Status;

typedef enum {
    CAUSE_INPUT,     // a file or a parameter is wrong, which makes the exit status 2
    CAUSE_ERROR,     // a shader, a framebuffer, a GL error, a NaN, a blank image, a missing feature
    CAUSE_INVARIANT, // an invariant is violated
    CAUSE_GOLDEN,    // the golden is unreadable, is not the approved one, or has no case
    CAUSE_IMAGE,     // the image differs
    CAUSE_TIME,      // `bench` found a slowdown
    CAUSE_COUNTERS,  // or more work
} Cause;

// A failure that the file of --baseline lists, in deqp-runner's terms.
typedef enum {
    KNOWN_FAILURE_NONE,
    KNOWN_FAILURE_FAIL,
    KNOWN_FAILURE_EXPECTED_FAIL,
    KNOWN_FAILURE_CRASH,
    KNOWN_FAILURE_TIMEOUT,
    KNOWN_FAILURE_MISSING,
} KnownFailure;

typedef enum { MATCH_UNSET, MATCH_EXACT, MATCH_TOLERANT } MatchMode;

// Why `shader-test` skipped a file: what the driver lacks, or what glassay does.
typedef enum { SKIP_UNSET, SKIP_DRIVER, SKIP_UNSUPPORTED } SkipReason;

// From the top left.
typedef struct {
    int x, y, width, height;
} PixelBox;

typedef struct {
    double pixel_count;
    double max_levels; // of 255
    PixelBox box;
} ImageDifference;

// Relative to the output directory.
typedef struct {
    char *actual, *expected, *diff;
} ImagePaths;

// A metric with its bounds, or the message of an invariant that could not run.
typedef struct {
    char *name;
    bool ok, skipped;
    char *metric_name;
    OptionalNumber value, min, max;
    char *message;
} InvariantResult;

// What a pass left in one attachment.
typedef struct {
    char *name;
    Digest digest;
    char *thumbnail;
    OptionalBool changed; // since approval
    char *image;
} PassCapture;

// A case under one fault, in an audit.
typedef struct {
    char *name;
    bool changed;
    OptionalNumber moved_pixel_count; // by more than AUDIT_LEVELS
    char *image_failure;              // why the comparison rejects the image
    char *error;                      // what else failed
    char *invariant; // the first that was violated; "" if all held; NULL if they did not run
    char *image;
} FaultResult;

typedef LIST(InvariantResult) InvariantResultList;
typedef LIST(PassCapture) PassCaptureList;

// Where a .shader_test file failed.
typedef struct {
    int line;
    NumberList pixel, expected, observed;
    SkipReason skip_reason;
} ScriptResult;

typedef struct {
    char *name;
    Status status;
    char *message;
    EnumSet causes;    // of Cause
    OptionalNumber ms; // that the case took; in `bench`, one frame

    // The image, and its verdict
    Digest digest, golden_digest;
    int width, height;
    NumberList range;
    MatchMode match;
    StringList fingerprint_changes;
    ImageDifference *difference;
    ImagePaths images;
    PassCaptureList passes;
    InvariantResultList invariants;
    StringList gl_errors;    // of an application: the distinct ones up to its frame
    int skipped_frame_count; // earlier frames of an application in which rendering was skipped
    char *relaunch_reason;   // what needed skipped rendering, so that the application ran again
    StringMap inputs;        // path from the suite's root -> digest

    // The runner
    OptionalBool repeatable;
    Status first_status; // before it became flaky, xfail or xpass
    KnownFailure known_failure;
    bool known_flake;
    bool unconfirmed;      // the run stopped before the second attempt
    bool orphan;           // something is stored under this name, and there is no such case
    char *empty_directory; // of an orphan in `compare`: the actual directory that has no image
    bool reapproved;       // under --against, it was compared with its golden
    char *signal, *log, *repeat_command;
    Fingerprint *fingerprint; // of an application, or of a merged shard that ran on another CPU

    // Particular commands
    StringList features;   // validate and audit: those that it uses
    char *missing_feature; // validate: why it was skipped
    LIST(FaultResult) faults;
    ScriptResult script;
    CaseTiming timing;
} CaseResult;

DECLARE_ENUM(Status, status)
DECLARE_ENUM(KnownFailure, known_failure)
DECLARE_RECORD(PixelBox, pixel_box)
DECLARE_RECORD(ImageDifference, image_difference)
DECLARE_RECORD(InvariantResult, invariant_result)
DECLARE_RECORD(PassCapture, pass_capture)
DECLARE_RECORD(FaultResult, fault_result)
DECLARE_RECORD(CaseResult, case_result)

// A result that passes so far.
CaseResult *case_result_new(const char *name);

// A name from a file name may be any bytes, and every output must show the same valid UTF-8.
void case_result_set_name(CaseResult *result, const char *name);

// Sets the status to STATUS_FAIL, adds the cause, and appends a line to the message.
void case_result_fail(CaseResult *result, Cause cause, const char *format, ...) G_GNUC_PRINTF(3, 4);

void case_result_append_message(CaseResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);

// The message, or "".
const char *case_result_get_message(const CaseResult *result);

static inline bool case_result_has_cause(const CaseResult *result, Cause cause) {
    return result->causes & ENUM_BIT(cause);
}

// Whether it leaves the exit status 0.
bool case_result_is_good(const CaseResult *result);

// The paths of its images, those of passes and faults included, pointing into it. One that could
// lead out of images/ is omitted, as results may have been downloaded.
GPtrArray *case_result_list_images(const CaseResult *result);
