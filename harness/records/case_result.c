#include "records/case_result.h"

#include <string.h>

DEFINE_ENUM(Status, NULL, "pass", "fail", "new", "crash", "timeout", "flaky", "xpass", "xfail",
            "skip");
static DEFINE_ENUM(Cause, "input", "error", "invariant", "golden", "picture", "time", "counters");
DEFINE_ENUM(KnownFailure, NULL, "Fail", "ExpectedFail", "Crash", "Timeout", "Missing");
static DEFINE_ENUM(MatchMode, NULL, "exact", "tolerant");
static DEFINE_ENUM(SkipReason, NULL, "driver", "unsupported");

DEFINE_RECORD(PixelBox, FIELD(PixelBox, x, "x", FIELD_ALWAYS),
              FIELD(PixelBox, y, "y", FIELD_ALWAYS), FIELD(PixelBox, width, "width"),
              FIELD(PixelBox, height, "height"));

DEFINE_RECORD(ImageDifference, FIELD(ImageDifference, pixel_count, "pixels", FIELD_ALWAYS),
              FIELD(ImageDifference, max_levels, "largest", FIELD_ALWAYS),
              FIELD_OF(ImageDifference, box, PixelBox, "box"));

static DEFINE_RECORD(ImagePaths, FIELD(ImagePaths, actual, "actual"),
                     FIELD(ImagePaths, expected, "expected"), FIELD(ImagePaths, diff, "diff"));

DEFINE_RECORD(InvariantResult, FIELD(InvariantResult, name, "name", FIELD_REQUIRED),
              FIELD(InvariantResult, ok, "ok", FIELD_ALWAYS),
              FIELD(InvariantResult, skipped, "skipped"),
              FIELD(InvariantResult, metric_name, "what"), FIELD(InvariantResult, value, "value"),
              FIELD(InvariantResult, min, "least"), FIELD(InvariantResult, max, "most"),
              FIELD(InvariantResult, message, "message"));

DEFINE_RECORD(PassCapture, FIELD(PassCapture, name, "name", FIELD_REQUIRED),
              FIELD(PassCapture, digest, "digest"), FIELD(PassCapture, thumbnail, "sketch"),
              FIELD(PassCapture, changed, "changed"), FIELD(PassCapture, image, "image"));

DEFINE_RECORD(FaultResult, FIELD(FaultResult, name, "name", FIELD_REQUIRED),
              FIELD(FaultResult, changed, "changed"),
              FIELD(FaultResult, moved_pixel_count, "moved"),
              FIELD(FaultResult, image_failure, "picture"), FIELD(FaultResult, error, "error"),
              FIELD(FaultResult, invariant, "invariant", FIELD_FALSE_IF_EMPTY),
              FIELD(FaultResult, image, "image"));

static DEFINE_RECORD(ScriptResult, FIELD(ScriptResult, line, "line"),
                     FIELD(ScriptResult, pixel, "pixel"), FIELD(ScriptResult, expected, "expected"),
                     FIELD(ScriptResult, observed, "observed"),
                     FIELD_OF(ScriptResult, skip_reason, SkipReason, "skipped_for"));

DEFINE_RECORD(CaseResult, FIELD(CaseResult, name, "name"),
              FIELD_OF(CaseResult, status, Status, "status"), FIELD(CaseResult, message, "message"),
              FIELD_SET(CaseResult, causes, Cause, "causes"), FIELD(CaseResult, ms, "ms"),
              FIELD(CaseResult, digest, "digest"), FIELD(CaseResult, golden_digest, "golden"),
              FIELD(CaseResult, width, "width"), FIELD(CaseResult, height, "height"),
              FIELD(CaseResult, range, "range"), FIELD_OF(CaseResult, match, MatchMode, "match"),
              FIELD(CaseResult, fingerprint_changes, "fingerprint_changes"),
              FIELD_OF(CaseResult, difference, ImageDifference, "difference"),
              FIELD_OF(CaseResult, images, ImagePaths, "images"),
              FIELD_LIST(CaseResult, passes, PassCapture, "passes"),
              FIELD(CaseResult, gl_errors, "gl_errors"),
              FIELD(CaseResult, skipped_frame_count, "skipped_frames"),
              FIELD(CaseResult, relaunch_reason, "relaunch_reason"),
              FIELD_LIST(CaseResult, invariants, InvariantResult, "invariants"),
              FIELD(CaseResult, inputs, "inputs"), FIELD(CaseResult, repeatable, "repeatable"),
              FIELD_OF(CaseResult, first_status, Status, "first_status"),
              FIELD_OF(CaseResult, known_failure, KnownFailure, "baseline"),
              FIELD(CaseResult, known_flake, "known_flake"),
              FIELD(CaseResult, unconfirmed, "unconfirmed"), FIELD(CaseResult, orphan, "orphan"),
              FIELD(CaseResult, empty_directory, "empty_directory"),
              FIELD(CaseResult, reapproved, "reapproved"), FIELD(CaseResult, signal, "signal"),
              FIELD(CaseResult, log, "log"), FIELD(CaseResult, repeat_command, "repeat"),
              FIELD_OF(CaseResult, fingerprint, Fingerprint, "fingerprint"),
              FIELD(CaseResult, features, "features"), FIELD(CaseResult, missing_feature, "lacks"),
              FIELD_LIST(CaseResult, faults, FaultResult, "faults"),
              FIELD_OF(CaseResult, script, ScriptResult, NULL, FIELD_INLINE),
              FIELD_OF(CaseResult, timing, CaseTiming, NULL, FIELD_INLINE));

CaseResult *case_result_new(const char *name) {
    CaseResult *result = g_new(CaseResult, 1);
    *result = (CaseResult){.status = STATUS_PASS};
    case_result_set_name(result, name);
    return result;
}

void case_result_set_name(CaseResult *result, const char *name) {
    g_free(result->name);
    result->name = name ? g_utf8_make_valid(name, -1) : NULL;
}

const char *case_result_get_message(const CaseResult *result) {
    return result->message ? result->message : "";
}

G_GNUC_PRINTF(2, 0) static void append_line(CaseResult *result, const char *format, va_list args) {
    g_autofree char *line = g_strdup_vprintf(format, args);
    const char *before = case_result_get_message(result);
    string_format(&result->message, "%s%s%s", before, *before ? "\n" : "", line);
}

void case_result_append_message(CaseResult *result, const char *format, ...) {
    va_list args;
    va_start(args, format);
    append_line(result, format, args);
    va_end(args);
}

void case_result_fail(CaseResult *result, Cause cause, const char *format, ...) {
    va_list args;
    va_start(args, format);
    append_line(result, format, args);
    va_end(args);
    result->status = STATUS_FAIL;
    result->causes |= ENUM_BIT(cause);
}

bool case_result_is_good(const CaseResult *result) {
    return result->status == STATUS_PASS || result->status == STATUS_SKIP ||
           result->status == STATUS_XFAIL ||
           (result->status == STATUS_FLAKY && result->known_flake);
}

static void add_image(GPtrArray *paths, char *path) {
    if (path && g_str_has_prefix(path, "images/") && g_str_has_suffix(path, ".png") &&
        !strstr(path, "/../"))
        g_ptr_array_add(paths, path);
}

GPtrArray *case_result_list_images(const CaseResult *result) {
    GPtrArray *paths = g_ptr_array_new();
    add_image(paths, result->images.actual);
    add_image(paths, result->images.expected);
    add_image(paths, result->images.diff);
    LIST_EACH (pass, &result->passes)
        add_image(paths, pass->image);
    LIST_EACH (fault, &result->faults)
        add_image(paths, fault->image);
    return paths;
}
