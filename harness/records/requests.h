// What the parent asks of a worker. Every request begins with a JobRequest, and every reply with a
// CaseResult, which the parent fills in itself if the worker crashes or times out.
#pragma once

#include "records/case_spec.h"
#include "records/diagnosis.h"
#include "records/golden_entry.h"

typedef struct {
    char *job;              // NULL in the parent: worker_send() adds it
    double timeout_seconds; // 0 in the parent, likewise
    CaseSpec *spec;         // NULL for a job that draws no case
    char *fault;            // to inject
    char *output_directory; // absolute; NULL writes no images
    bool digest_only;       // a second attempt, which only confirms the image
    bool keep_launch;       // the next request is a later frame of the same application
} JobRequest;

// Draws a case and compares it with its golden. The reply is a CaseResult.
typedef struct {
    JobRequest base;
    GoldenEntry *golden; // a case that was never approved has only the path
    bool exact;
    bool validate; // adds the GL features that the case uses, and makes the golden optional
} CheckRequest;

// The reply to the job "reference", which draws a case for another driver or build to be compared
// with. The image is saved as the case's expected one.
typedef struct {
    CaseResult result;
    GoldenEntry *golden; // NULL unless the case passed
} ReferenceReply;

// Draws a case into a PNG file. The reply is a CaseResult.
typedef struct {
    JobRequest base;
    char *path;
} RenderRequest;

// Draws a case under each fault that would alter one of its calls. The reply is a CaseResult.
typedef struct {
    JobRequest base;
    char *only_fault; // NULL: all
    bool thorough;    // run the invariants even where the image decides
    bool keep_images;
    bool survey_only; // name the faults, and inject none
} AuditRequest;

typedef struct {
    char *name, *doc;
} NamedItem;

typedef struct {
    char *name, *doc;
    char *type; // float, int, bool, choice or, for an application, string
    Value default_value;
    StringList choices;
    OptionalNumber min, max;
} ParamInfo;

// For `list --details`.
typedef struct {
    char *name, *summary;
    int gl_version;
    LIST(ParamInfo) params;
    LIST(NamedItem) mutants, invariants;
    StringList cases;
} TechniqueInfo;

// The reply to the job "describe", which needs no GL.
typedef struct {
    CaseResult result;
    TechniqueInfo *technique; // NULL unless the result is a pass
} DescribeReply;

typedef struct {
    double levels;
    int outliers;
    bool cross_driver, no_images;
    LIST(NumberList) ignored_regions; // each is x, y, width and height
} CompareRules;

// Compares two image files, and needs no GL. The reply is a CaseResult.
typedef struct {
    JobRequest base;
    char *name;
    char *expected, *actual; // NULL for a file that its directory lacks
    char *empty_directory;   // the actual directory, if it lacks the file and has no image at all
    CompareRules rules;
    bool two_threads;
} CompareRequest;

// Runs one .shader_test file. The reply is a CaseResult.
typedef struct {
    JobRequest base;
    char *name, *path;
    char *stamp; // of the file, so that --resume tells an edited one
} ShaderTestRequest;

// With base.spec, sets a case up in `slot` and keeps it. Without, times frames of that slot.
typedef struct {
    JobRequest base;
    int slot;
    bool counters;      // count the work of a frame
    char *image_role;   // under which to save the image, if there is an output directory
    OptionalNumber cpu; // pin the worker to this core, or with -1 to its present one
    int frame_count;
    bool warm_up; // draw one untimed frame first
} TimingRequest;

// The result has the digest, and in its `timing` the set-up times and the counters.
typedef struct {
    CaseResult result;
    double frame_ms; // the mean
    // The same without the time that other programs took; set if the driver never had to wait.
    OptionalNumber unshared_ms;
    OptionalNumber cpu;
    char *image;
} TimingReply;

typedef struct {
    JobRequest base;
    double seconds;
    bool per_pass;
} DiagnoseRequest;

typedef struct {
    CaseResult result;
    DiagnosisResult *diagnosis; // NULL unless the result is a pass
} DiagnoseReply;

// The first message to a worker.
typedef struct {
    int protocol;
    int parent_pid;
    bool needs_gl;
    char *driver;  // NULL: the default
    StringMap env; // from --env, as it was given; the worker's environment has it already
} Handshake;

typedef struct {
    CaseResult result;  // has a status only if the worker crashed or timed out
    DriverInfo *driver; // NULL without GL
} HandshakeReply;

typedef struct {
    const char *name;
    const Type *request_type, *reply_type;
} JobType;

extern const JobType job_type_check, job_type_reference, job_type_render, job_type_audit,
    job_type_describe, job_type_compare, job_type_shader_test, job_type_time, job_type_diagnose;

DECLARE_RECORD(Handshake, handshake)
DECLARE_RECORD(HandshakeReply, handshake_reply)
DECLARE_RECORD(CompareRules, compare_rules)
DECLARE_RECORD(CompareRequest, compare_request)
DECLARE_RECORD(ShaderTestRequest, shader_test_request)
DECLARE_RECORD(TimingRequest, timing_request)
DECLARE_RECORD(TimingReply, timing_reply)
DECLARE_RECORD(DiagnoseRequest, diagnose_request)
DECLARE_RECORD(DiagnoseReply, diagnose_reply)
DECLARE_RECORD(JobRequest, job_request)
DECLARE_RECORD(CheckRequest, check_request)
DECLARE_RECORD(ReferenceReply, reference_reply)
DECLARE_RECORD(RenderRequest, render_request)
DECLARE_RECORD(AuditRequest, audit_request)
DECLARE_RECORD(NamedItem, named_item)
DECLARE_RECORD(TechniqueInfo, technique_info)
DECLARE_RECORD(DescribeReply, describe_reply)
