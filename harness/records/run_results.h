// results.json as a whole.
#pragma once

#include "records/case_result.h"
#include "records/requests.h"

enum { RESULTS_FORMAT = 1 };

// What shards, and a run and its resumption, must agree on.
typedef struct {
    StringList set, env, against_env, allow_broken_baseline;
    bool allow_inconclusive;
    char *fault, *against, *against_driver;
    OptionalNumber timeout_seconds;
    Digest expectations;
    CompareRules *rules;
    ValueMap command_options; // the command's own, by their long names
} RunOptions;

// The digests are those of the whole run, so that `merge` knows that its shards belong together.
typedef struct {
    int index, count; // the index is from 1
    Digest names, division, files;
    OptionalNumber case_count;
} ShardInfo;

// The arguments of `compare`.
typedef struct {
    char *working_directory, *expected, *actual;
    bool are_directories;
} ComparedPaths;

typedef enum { FEATURE_PASSED, FEATURE_FAILED, FEATURE_UNSUPPORTED } FeatureStatus;

// The numbers count cases.
typedef struct {
    char *name;
    FeatureStatus status;
    int passed_count, failed_count, known_failure_count, unsupported_count;
} FeatureSummary;

typedef struct {
    char *name;
    int failed_count, used_count;
} SuspectFeature;

typedef struct {
    LIST(FeatureSummary) features;
    StringList shared_features;    // those that every failing case uses, the most suspicious first
    LIST(SuspectFeature) suspects; // a short list that covers the failing cases
} ValidationSummary;

// A case that passed although a fault changed its image visibly.
typedef struct {
    char *case_name;
    double moved_pixel_count;
} VisibleMiss;

typedef struct {
    char *name, *feature, *doc;
    int caught_count, missed_count; // of the cases whose image changed
    bool detected, detected_by_invariant;
    LIST(VisibleMiss) visible_misses;
} FaultSummary;

// The numbers count pairs of a case and a fault.
typedef struct {
    int pair_count, caught_by_image_count, caught_count;
} VisibleFaults;

typedef struct {
    LIST(FaultSummary) faults;
    int caught_count, missed_count;
    VisibleFaults *visible; // NULL until the run is complete
    StringList undetected_faults, idle_cases;
} AuditSummary;

typedef struct {
    int driver_count, unsupported_count;
} SkipCounts;

typedef struct {
    int counts[STATUS_COUNT];
} StatusCounts;

typedef struct {
    int format;
    char *tool, *version;
    char *command; // for display; what a run holds shows in the fields below
    bool complete;
    char *error;   // what stopped the run
    char *problem; // why a complete run fails although no case need have
    RunOptions options;
    ShardInfo *shard;
    int merged_shard_count;
    char *suite_root;
    DriverInfo *driver;
    DriverInfo *baseline_driver;       // of check and validate
    DriverInfo *timed_baseline_driver; // of bench
    OptionalNumber seconds;
    StatusCounts *summary;

    // A command sets its own part before its cases run, which tells results_conclude() what to add.
    ComparedPaths *compared;
    ValidationSummary *validation;
    AuditSummary *audit;
    SkipCounts *skip_counts;
    OptionalNumber slowdown_threshold; // of bench --against: 0.02 for 2%
    char *case_name;                   // of a sweep or a diagnosis
    SweepResult *sweep;
    DiagnosisResult *diagnosis;

    LIST(CaseResult) cases;
} RunResults;

DECLARE_ENUM(FeatureStatus, feature_status)
DECLARE_RECORD(RunOptions, run_options)
DECLARE_RECORD(AuditSummary, audit_summary)
DECLARE_RECORD(ValidationSummary, validation_summary)
DECLARE_RECORD(RunResults, run_results)

// An incomplete run without cases.
RunResults *run_results_new(const char *command);

// Whether the run compared a suite's images with its goldens, and did nothing else.
bool run_results_can_be_goldens(const RunResults *results);

// Moves `result` to the end of the cases, and frees its shell.
void run_results_append_case(RunResults *results, CaseResult *result);
