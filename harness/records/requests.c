#include "records/requests.h"

// The first entries of a request's and a reply's table.
#define FIELD_JOB_REQUEST(Record) FIELD_OF(Record, base, JobRequest, NULL, FIELD_INLINE)
#define FIELD_JOB_RESULT(Record) FIELD_OF(Record, result, CaseResult, NULL, FIELD_INLINE)

DEFINE_RECORD(JobRequest, FIELD(JobRequest, job, "job"),
              FIELD(JobRequest, timeout_seconds, "timeout"),
              FIELD_OF(JobRequest, spec, CaseSpec, "subject"), FIELD(JobRequest, fault, "fault"),
              FIELD(JobRequest, output_directory, "out"),
              FIELD(JobRequest, digest_only, "digest_only"),
              FIELD(JobRequest, keep_launch, "keep_launch"));

DEFINE_RECORD(CheckRequest, FIELD_JOB_REQUEST(CheckRequest),
              FIELD_OF(CheckRequest, golden, GoldenEntry, "golden"),
              FIELD(CheckRequest, exact, "exact"), FIELD(CheckRequest, validate, "validate"));

DEFINE_RECORD(ReferenceReply, FIELD_JOB_RESULT(ReferenceReply),
              FIELD_OF(ReferenceReply, golden, GoldenEntry, "reference"));

DEFINE_RECORD(RenderRequest, FIELD_JOB_REQUEST(RenderRequest),
              FIELD(RenderRequest, path, "file", FIELD_REQUIRED));

DEFINE_RECORD(AuditRequest, FIELD_JOB_REQUEST(AuditRequest),
              FIELD(AuditRequest, only_fault, "only_fault"),
              FIELD(AuditRequest, thorough, "thorough"),
              FIELD(AuditRequest, keep_images, "keep_images"),
              FIELD(AuditRequest, survey_only, "survey_only"));

DEFINE_RECORD(NamedItem, FIELD(NamedItem, name, "name"), FIELD(NamedItem, doc, "doc"));

static DEFINE_RECORD(ParamInfo, FIELD(ParamInfo, name, "name"), FIELD(ParamInfo, doc, "doc"),
                     FIELD(ParamInfo, type, "type"),
                     FIELD_OF(ParamInfo, default_value, Value, "default"),
                     FIELD(ParamInfo, choices, "choices"), FIELD(ParamInfo, min, "min"),
                     FIELD(ParamInfo, max, "max"));

DEFINE_RECORD(TechniqueInfo, FIELD(TechniqueInfo, name, "name"),
              FIELD(TechniqueInfo, summary, "summary"), FIELD(TechniqueInfo, gl_version, "gl"),
              FIELD_LIST(TechniqueInfo, params, ParamInfo, "params", FIELD_ALWAYS),
              FIELD_LIST(TechniqueInfo, mutants, NamedItem, "mutants", FIELD_ALWAYS),
              FIELD_LIST(TechniqueInfo, invariants, NamedItem, "invariants", FIELD_ALWAYS),
              FIELD(TechniqueInfo, cases, "cases"));

DEFINE_RECORD(DescribeReply, FIELD_JOB_RESULT(DescribeReply),
              FIELD_OF(DescribeReply, technique, TechniqueInfo, "technique"));

DEFINE_RECORD(CompareRules, FIELD(CompareRules, levels, "levels", FIELD_ALWAYS),
              FIELD(CompareRules, outliers, "outliers", FIELD_ALWAYS),
              FIELD(CompareRules, cross_driver, "cross_driver", FIELD_ALWAYS),
              FIELD(CompareRules, no_images, "no_images", FIELD_ALWAYS),
              FIELD_LIST(CompareRules, ignored_regions, NumberList, "ignore"));

DEFINE_RECORD(CompareRequest, FIELD_JOB_REQUEST(CompareRequest),
              FIELD(CompareRequest, name, "name", FIELD_REQUIRED),
              FIELD(CompareRequest, expected, "expected"), FIELD(CompareRequest, actual, "actual"),
              FIELD(CompareRequest, empty_directory, "empty_directory"),
              FIELD_OF(CompareRequest, rules, CompareRules, "rules"),
              FIELD(CompareRequest, two_threads, "two_threads"));

DEFINE_RECORD(ShaderTestRequest, FIELD_JOB_REQUEST(ShaderTestRequest),
              FIELD(ShaderTestRequest, name, "name", FIELD_REQUIRED),
              FIELD(ShaderTestRequest, path, "path", FIELD_REQUIRED),
              FIELD(ShaderTestRequest, stamp, "stamp"));

DEFINE_RECORD(TimingRequest, FIELD_JOB_REQUEST(TimingRequest), FIELD(TimingRequest, slot, "slot"),
              FIELD(TimingRequest, counters, "counters"), FIELD(TimingRequest, image_role, "role"),
              FIELD(TimingRequest, cpu, "cpu"), FIELD(TimingRequest, frame_count, "frames"),
              FIELD(TimingRequest, warm_up, "warm"));

DEFINE_RECORD(TimingReply, FIELD_JOB_RESULT(TimingReply), FIELD(TimingReply, frame_ms, "frame_ms"),
              FIELD(TimingReply, unshared_ms, "unshared_ms"), FIELD(TimingReply, cpu, "cpu"),
              FIELD(TimingReply, image, "image"));

DEFINE_RECORD(DiagnoseRequest, FIELD_JOB_REQUEST(DiagnoseRequest),
              FIELD(DiagnoseRequest, seconds, "seconds", FIELD_ALWAYS),
              FIELD(DiagnoseRequest, per_pass, "passes", FIELD_ALWAYS));

DEFINE_RECORD(DiagnoseReply, FIELD_JOB_RESULT(DiagnoseReply),
              FIELD_OF(DiagnoseReply, diagnosis, DiagnosisResult, "diagnosis"));

DEFINE_RECORD(Handshake, FIELD(Handshake, protocol, "protocol"),
              FIELD(Handshake, parent_pid, "parent"), FIELD(Handshake, needs_gl, "gl"),
              FIELD(Handshake, driver, "driver"), FIELD(Handshake, env, "env", FIELD_ALWAYS));

DEFINE_RECORD(HandshakeReply, FIELD_JOB_RESULT(HandshakeReply),
              FIELD_OF(HandshakeReply, driver, DriverInfo, "driver"));

const JobType job_type_check = {"check", &CheckRequest_type, &CaseResult_type};
const JobType job_type_reference = {"reference", &JobRequest_type, &ReferenceReply_type};
const JobType job_type_render = {"render", &RenderRequest_type, &CaseResult_type};
const JobType job_type_audit = {"audit", &AuditRequest_type, &CaseResult_type};
const JobType job_type_describe = {"describe", &JobRequest_type, &DescribeReply_type};
const JobType job_type_compare = {"compare", &CompareRequest_type, &CaseResult_type};
const JobType job_type_shader_test = {"shader_test", &ShaderTestRequest_type, &CaseResult_type};
const JobType job_type_time = {"time", &TimingRequest_type, &TimingReply_type};
const JobType job_type_diagnose = {"diagnose", &DiagnoseRequest_type, &DiagnoseReply_type};
