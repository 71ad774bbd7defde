#include "records/run_results.h"

DEFINE_RECORD(RunOptions, FIELD_MAP(RunOptions, command_options, Value, NULL, FIELD_REST),
              FIELD(RunOptions, set, "set"), FIELD(RunOptions, env, "env"),
              FIELD(RunOptions, against_env, "against_env"),
              FIELD(RunOptions, allow_broken_baseline, "allow_broken_baseline"),
              FIELD(RunOptions, allow_inconclusive, "allow-inconclusive"),
              FIELD(RunOptions, fault, "fault"), FIELD(RunOptions, against, "against"),
              FIELD(RunOptions, against_driver, "against_driver"),
              FIELD(RunOptions, timeout_seconds, "timeout"),
              FIELD(RunOptions, expectations, "expectations"),
              FIELD_OF(RunOptions, rules, CompareRules, "rules"));

static DEFINE_RECORD(ShardInfo, FIELD(ShardInfo, index, "index"), FIELD(ShardInfo, count, "count"),
                     FIELD(ShardInfo, names, "names"), FIELD(ShardInfo, division, "division"),
                     FIELD(ShardInfo, files, "files"), FIELD(ShardInfo, case_count, "cases"));

static DEFINE_RECORD(ComparedPaths, FIELD(ComparedPaths, working_directory, "from", FIELD_REQUIRED),
                     FIELD(ComparedPaths, expected, "expected", FIELD_REQUIRED),
                     FIELD(ComparedPaths, actual, "actual", FIELD_REQUIRED),
                     FIELD(ComparedPaths, are_directories, "folders", FIELD_ALWAYS));

DEFINE_ENUM(FeatureStatus, "passed", "failed", "unsupported");

static DEFINE_RECORD(FeatureSummary, FIELD(FeatureSummary, name, "name", FIELD_REQUIRED),
                     FIELD_OF(FeatureSummary, status, FeatureStatus, "status", FIELD_REQUIRED),
                     FIELD(FeatureSummary, passed_count, "passed", FIELD_ALWAYS),
                     FIELD(FeatureSummary, failed_count, "failed", FIELD_ALWAYS),
                     FIELD(FeatureSummary, known_failure_count, "known", FIELD_ALWAYS),
                     FIELD(FeatureSummary, unsupported_count, "unsupported", FIELD_ALWAYS));

static DEFINE_RECORD(SuspectFeature, FIELD(SuspectFeature, name, "name", FIELD_REQUIRED),
                     FIELD(SuspectFeature, failed_count, "failed", FIELD_ALWAYS),
                     FIELD(SuspectFeature, used_count, "used", FIELD_ALWAYS));

DEFINE_RECORD(ValidationSummary,
              FIELD_LIST(ValidationSummary, features, FeatureSummary, "features", FIELD_ALWAYS),
              FIELD(ValidationSummary, shared_features, "shared", FIELD_ALWAYS),
              FIELD_LIST(ValidationSummary, suspects, SuspectFeature, "suspects", FIELD_ALWAYS));

static DEFINE_RECORD(VisibleMiss, FIELD(VisibleMiss, case_name, "case", FIELD_REQUIRED),
                     FIELD(VisibleMiss, moved_pixel_count, "moved", FIELD_ALWAYS));

static DEFINE_RECORD(FaultSummary, FIELD(FaultSummary, name, "name", FIELD_REQUIRED),
                     FIELD(FaultSummary, feature, "feature"), FIELD(FaultSummary, doc, "doc"),
                     FIELD(FaultSummary, caught_count, "caught", FIELD_ALWAYS),
                     FIELD(FaultSummary, missed_count, "missed", FIELD_ALWAYS),
                     FIELD(FaultSummary, detected, "noticed", FIELD_ALWAYS),
                     FIELD(FaultSummary, detected_by_invariant, "by_invariant", FIELD_ALWAYS),
                     FIELD_LIST(FaultSummary, visible_misses, VisibleMiss, "passed", FIELD_ALWAYS));

static DEFINE_RECORD(VisibleFaults, FIELD(VisibleFaults, pair_count, "pairs", FIELD_ALWAYS),
                     FIELD(VisibleFaults, caught_by_image_count, "by_picture", FIELD_ALWAYS),
                     FIELD(VisibleFaults, caught_count, "caught", FIELD_ALWAYS));

DEFINE_RECORD(AuditSummary, FIELD_LIST(AuditSummary, faults, FaultSummary, "faults", FIELD_ALWAYS),
              FIELD(AuditSummary, caught_count, "caught", FIELD_ALWAYS),
              FIELD(AuditSummary, missed_count, "missed", FIELD_ALWAYS),
              FIELD_OF(AuditSummary, visible, VisibleFaults, "visible"),
              FIELD(AuditSummary, undetected_faults, "unnoticed", FIELD_ALWAYS),
              FIELD(AuditSummary, idle_cases, "idle", FIELD_ALWAYS));

static DEFINE_RECORD(SkipCounts, FIELD(SkipCounts, driver_count, "driver", FIELD_ALWAYS),
                     FIELD(SkipCounts, unsupported_count, "unsupported", FIELD_ALWAYS));

#define COUNT(status, key) FIELD(StatusCounts, counts[STATUS_##status], key)
static DEFINE_RECORD(StatusCounts, COUNT(PASS, "pass"), COUNT(FAIL, "fail"), COUNT(NEW, "new"),
                     COUNT(CRASH, "crash"), COUNT(TIMEOUT, "timeout"), COUNT(FLAKY, "flaky"),
                     COUNT(XPASS, "xpass"), COUNT(XFAIL, "xfail"), COUNT(SKIP, "skip"));

DEFINE_RECORD(
    RunResults, FIELD(RunResults, format, "format", FIELD_REQUIRED),
    FIELD(RunResults, tool, "tool"), FIELD(RunResults, version, "version"),
    FIELD(RunResults, command, "command"), FIELD(RunResults, complete, "complete", FIELD_ALWAYS),
    FIELD(RunResults, error, "error"), FIELD(RunResults, problem, "problem"),
    FIELD_OF(RunResults, options, RunOptions, "options"),
    FIELD_OF(RunResults, shard, ShardInfo, "shard"),
    FIELD(RunResults, merged_shard_count, "shards"), FIELD(RunResults, suite_root, "suite"),
    FIELD_OF(RunResults, driver, DriverInfo, "driver"),
    FIELD_OF(RunResults, baseline_driver, DriverInfo, "against_driver"),
    FIELD_OF(RunResults, timed_baseline_driver, DriverInfo, "other_driver"),
    FIELD(RunResults, seconds, "seconds"), FIELD_OF(RunResults, summary, StatusCounts, "summary"),
    FIELD_OF(RunResults, compared, ComparedPaths, "compared"),
    FIELD_OF(RunResults, validation, ValidationSummary, NULL, FIELD_INLINE),
    FIELD_OF(RunResults, audit, AuditSummary, NULL, FIELD_INLINE),
    FIELD_OF(RunResults, skip_counts, SkipCounts, "skipped_for"),
    FIELD(RunResults, slowdown_threshold, "threshold"), FIELD(RunResults, case_name, "case"),
    FIELD_OF(RunResults, sweep, SweepResult, NULL, FIELD_INLINE),
    FIELD_OF(RunResults, diagnosis, DiagnosisResult, NULL, FIELD_INLINE),
    FIELD_LIST(RunResults, cases, CaseResult, "cases", FIELD_REQUIRED));

RunResults *run_results_new(const char *command) {
    RunResults *results = g_new(RunResults, 1);
    *results = (RunResults){.format = RESULTS_FORMAT,
                            .tool = g_strdup("glassay"),
                            .version = g_strdup(GLASSAY_VERSION),
                            .command = g_strdup(command)};
    return results;
}

void run_results_append_case(RunResults *results, CaseResult *result) {
    *LIST_APPEND(&results->cases) = *result;
    g_free(result);
}

// The stored format has no other mark of that than the command's name.
bool run_results_can_be_goldens(const RunResults *results) {
    return results->driver && g_strcmp0(results->command, "check") == 0;
}
