#include "base/text.h"
#include "cli/usage_error.h"
#include "instrument/fault/fault.h"
#include "report/console.h"
#include "results/audit.h"
#include "run/cases.h"
#include "run/repeat.h"

typedef struct {
    const Options *options;
    gboolean thorough, keep_images;
    Run *run;
    const Suite *suite;
    Worker *worker; // for single faults, beside the runner's
    GError *error;  // what stopped that worker
} Audit;

// For every fault that the command line asks for.
static AuditRequest create_request(const Audit *audit, const Case *test) {
    AuditRequest request = {cases_build_request(audit->suite, test, audit->options),
                            .thorough = audit->thorough, .keep_images = audit->keep_images};
    request.only_fault = g_steal_pointer(&request.base.fault); // the job injects it itself
    return request;
}

static void build_request(void *data, guint index, void *request) {
    const Audit *audit = data;
    *(AuditRequest *)request = create_request(audit, suite_get_case(audit->suite, index));
}

// Leaves `reply` empty once the run has to stop.
static void call_worker(Audit *audit, const AuditRequest *request, CaseResult *reply) {
    if (audit->error || run_is_interrupted(audit->run))
        return;
    if (audit->worker && !worker_is_alive(audit->worker))
        g_clear_pointer(&audit->worker, worker_free);
    if (!audit->worker)
        audit->worker = cases_open_worker(audit->suite, audit->options, &audit->error);
    if (audit->worker)
        worker_call(audit->worker, &job_type_audit, request, reply, audit->options->timeout_seconds,
                    &audit->error);
}

static bool has_worker_died(const CaseResult *result) {
    return result->status == STATUS_CRASH || result->status == STATUS_TIMEOUT;
}

// Injects one fault and runs the invariants. A crash or a hang fails a case too, so it counts as
// caught.
static void inject_single_fault(Audit *audit, const Case *test, FaultResult *fault) {
    g_auto(AuditRequest) request = create_request(audit, test);
    string_assign(&request.only_fault, fault->name);
    request.thorough = true;
    g_auto(CaseResult) reply = {0};
    call_worker(audit, &request, &reply);
    if (reply.faults.count > 0)
        record_overlay(&FaultResult_type, fault, &reply.faults.items[0]);
    if (has_worker_died(&reply) && !audit_is_caught(fault))
        string_assign(&fault->error, reply.message);
}

// One fault that kills the worker must not cost the verdicts on the others.
static void inject_faults_separately(Audit *audit, const Case *test, CaseResult *result) {
    g_auto(AuditRequest) request = create_request(audit, test);
    request.survey_only = true;
    g_auto(CaseResult) survey = {0};
    call_worker(audit, &request, &survey);
    if (survey.status != STATUS_PASS)
        return;
    string_assign(&survey.name, result->name);
    case_result_assign(result, &survey);
    LIST_EACH (fault, &result->faults)
        inject_single_fault(audit, test, fault);
}

static void finish_case(void *data, guint index, CaseResult *result) {
    Audit *audit = data;
    if (has_worker_died(result))
        inject_faults_separately(audit, suite_get_case(audit->suite, index), result);
    cases_fail_if_untested(audit->suite, result);
    int caught_count = 0, missed_count = 0;
    LIST_EACH (fault, &result->faults)
        if (fault->changed)
            ++*(audit_is_caught(fault) ? &caught_count : &missed_count);
    if (result->status == STATUS_PASS)
        string_format(&result->message, "%d caught, %d missed", caught_count, missed_count);
    repeat_set_command(result, audit->options, "audit", result->name, "");
}

typedef struct {
    const Case *test;
    FaultResult *fault;
} Candidate;

static int compare_moved_pixels(const void *a, const void *b) {
    double first = ((const Candidate *)a)->fault->moved_pixel_count.value,
           second = ((const Candidate *)b)->fault->moved_pixel_count.value;
    return (first < second) - (first > second);
}

// The first round omits the invariants wherever the image decides. This runs them for one fault,
// the most changed image first, until one is violated, so that the fault's summary is exact.
static void find_violated_invariant(Audit *audit, const char *fault_name, const RunResults *results,
                                    GHashTable *cases) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    LIST_EACH (result, &results->cases) {
        FaultResult *fault = MAP_FIND(&result->faults, fault_name);
        if (!fault || fault->error)
            continue;
        if (audit_violates_invariant(fault))
            return;
        Candidate candidate = {g_hash_table_lookup(cases, result->name), fault};
        if (!fault->invariant)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_moved_pixels);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        inject_single_fault(audit, candidate->test, candidate->fault);
        if (audit_violates_invariant(candidate->fault))
            return;
    }
}

// `only_name` is NULL for all.
static AuditSummary *list_faults(const char *only_name) {
    AuditSummary *summary = g_new0(AuditSummary, 1);
    for (int i = 0; i < FAULT_COUNT; i++) {
        const Fault *fault = fault_get_by_index(i);
        if (!only_name || g_str_equal(only_name, fault_get_name(fault)))
            *LIST_APPEND(&summary->faults) =
                (FaultSummary){.name = g_strdup(fault_get_name(fault)),
                               .feature = g_strdup(feature_get_name(fault_get_feature(fault))),
                               .doc = g_strdup(fault_get_doc(fault))};
    }
    return summary;
}

static bool audit_suite(Run *run, const Call *call, Audit *audit, GError **error) {
    g_autoptr(Suite) suite =
        cases_open(call->options.suite, call->arguments, &call->options, error);
    if (!suite)
        return false;
    audit->run = run;
    audit->suite = suite;
    RunResults *results = run_get_results(run);
    string_assign(&results->suite_root, suite->root);
    results->audit = list_faults(call->options.fault);
    g_autoptr(GPtrArray) names = suite_case_names(suite);
    Plan plan = {.job_type = &job_type_audit,
                 .names = names,
                 .data = audit,
                 .build_request = build_request,
                 .finish_case = finish_case,
                 .directory = suite->root,
                 .no_retry = true};
    if (!run_execute(run, &plan, error))
        return false;
    g_autoptr(GHashTable) cases = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(cases, names->pdata[i], suite->cases->pdata[i]);
    LIST_EACH (fault, &results->audit->faults)
        find_violated_invariant(audit, fault->name, results, cases);
    return true;
}

static void audit_with_worker(Run *run, const Call *call, void *data, GError **error) {
    Audit *audit = data;
    if (audit_suite(run, call, audit, error) && audit->error)
        g_propagate_error(error, g_steal_pointer(&audit->error));
    g_clear_pointer(&audit->worker, worker_free);
    g_clear_error(&audit->error);
}

// A summary without its counts.
static const Type ListedFault_type =
    RECORD_TYPE(FaultSummary, FIELD(FaultSummary, name, "name"),
                FIELD(FaultSummary, feature, "feature"), FIELD(FaultSummary, doc, "doc"));
static const Type FaultListing_type = RECORD_TYPE(
    AuditSummary, {offsetof(AuditSummary, faults), LIST_TYPE(ListedFault), "faults", FIELD_ALWAYS});

static int print_faults(const Options *options) {
    g_autoptr(AuditSummary) summary = list_faults(options->fault);
    if (options->json)
        console_print_json(&FaultListing_type, summary);
    else
        LIST_EACH (fault, &summary->faults)
            console_print_line(stdout, "%-26s %s", fault->name, text_or_empty(fault->doc));
    return EXIT_OK;
}

static int run_audit(Call *call, GError **error) {
    gboolean list = false;
    Audit audit = {.options = &call->options};
    const GOptionEntry entries[] = {
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Name the faults, and run nothing", NULL},
        {"thorough", 0, 0, G_OPTION_ARG_NONE, &audit.thorough,
         "Run the invariants for every case and fault", NULL},
        {"keep-images", 0, 0, G_OPTION_ARG_NONE, &audit.keep_images,
         "Save visibly changed images even when they are caught", NULL},
        {0}};
    call->preserves_output = call_has_flag(call, "--list");
    if (!command_parse(call, entries, error))
        return EXIT_BAD_INPUT;
    return list ? print_faults(&call->options)
                : command_run(call, audit_with_worker, &audit, error);
}

const Command command_audit = {
    .name = "audit",
    .arguments = "[PATTERN...]",
    .summary = "Inject faults, and report those that the suite misses",
    .help =
        "Draws each case under each fault, or under the one of --fault, and judges it as another\n"
        "driver would be: by its invariants and the cross-driver comparison. It needs no goldens.\n"
        "It fails if a fault visibly changes an image and no case notices.\n\n"
        "Examples:\n"
        "  glassay audit\n"
        "  glassay audit --list\n"
        "  glassay audit shadow_volumes --fault stencil_wrap_as_saturate\n",
    .max_arguments = -1,
    .options = OPTIONS_DRAW | OPTIONS_RUN,
    .writes_results = true,
    .run = run_audit,
};
