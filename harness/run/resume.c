#include "run/resume.h"

#include "base/paths.h"
#include "run/identity.h"
#include "suite/suite.h"

#define START_AGAIN "; run without --resume to start again"

typedef struct {
    char *command;
    RunOptions options;
    int shard_index;
    Digest names, files, program;
} PlanIdentity;

DECLARE_RECORD(PlanIdentity, plan_identity)
DEFINE_RECORD(PlanIdentity, FIELD(PlanIdentity, command, "command"),
              FIELD_OF(PlanIdentity, options, RunOptions, "options"),
              FIELD(PlanIdentity, shard_index, "shard"), FIELD(PlanIdentity, names, "names"),
              FIELD(PlanIdentity, files, "files"), FIELD(PlanIdentity, program, "program"));

static DEFINE_RECORD(JournalCase, FIELD(JournalCase, request, "request"),
                     FIELD(JournalCase, unconfirmed, "unconfirmed"),
                     FIELD_OF(JournalCase, result, CaseResult, "result", FIELD_REQUIRED));

// `subject` ends with its auxiliary verb: "the driver has".
static bool fail_changed(const Run *run, const char *subject, GError **error) {
    return FAIL(error, "%s cannot be resumed: %s changed" START_AGAIN,
                run->options->output_directory, subject);
}

void resume_store_driver(Run *run, const DriverInfo *driver) {
    journal_store(run->journal, "driver", &DriverInfo_type, driver);
}

static bool check_driver(Run *run, const Plan *plan, GError **error) {
    g_auto(DriverInfo) previous = {0};
    if (plan->without_gl || !journal_load(run->journal, "driver", &DriverInfo_type, &previous))
        return true;
    WorkerConfig config = run_get_worker_config(run->options);
    config.directory = plan->directory;
    g_autoptr(Worker) worker = worker_open(&config, error);
    if (!worker)
        return false;
    const DriverInfo *current = worker_get_driver(worker);
    if (!fingerprint_equals(&previous.fingerprint, &current->fingerprint) ||
        g_strcmp0(previous.name, current->name) != 0)
        return fail_changed(run, "the driver has", error);
    return run_record_driver(run, &previous, error);
}

static const char *find_change(const PlanIdentity *a, const PlanIdentity *b) {
    return g_strcmp0(a->command, b->command) != 0          ? "the command has"
           : !run_options_equals(&a->options, &b->options) ? "the options have"
           : a->shard_index != b->shard_index              ? "the shard has"
           : !digest_equals(a->names, b->names)            ? "the list of cases has"
           : !digest_equals(a->files, b->files)            ? "the suite's files or goldens have"
           : !digest_equals(a->program, b->program)        ? "glassay itself has"
                                                           : NULL;
}

bool resume_check_plan(Run *run, const Plan *plan, Digest names, Digest files, GError **error) {
    g_auto(PlanIdentity) current = {g_strdup(run->results->command),
                                    .shard_index = run->options->shard_index, names, files};
    run_options_assign(&current.options, &run->results->options);
    g_autofree char *program = paths_program();
    digest_file(program, &current.program, NULL);
    if (!run->is_resume_pending) {
        journal_store(run->journal, "plan", &PlanIdentity_type, &current);
        return true;
    }
    g_auto(PlanIdentity) previous = {0};
    const char *change = journal_load(run->journal, "plan", &PlanIdentity_type, &previous)
                             ? find_change(&previous, &current)
                             : "glassay itself has";
    return change ? fail_changed(run, change, error) : check_driver(run, plan, error);
}

static char *format_case_key(const char *name) {
    return g_strconcat("case ", name, NULL);
}

void resume_store_case(Run *run, const JournalCase *entry) {
    g_autofree char *key = format_case_key(entry->result->name);
    journal_store(run->journal, key, &JournalCase_type, entry);
}

static bool has_images(const Run *run, const CaseResult *result) {
    g_autoptr(GPtrArray) images = case_result_list_images(result);
    for (guint i = 0; i < images->len; i++) {
        g_autofree char *path =
            g_build_filename(output_get_path(run->output), images->pdata[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return false;
    }
    return true;
}

static Digest hash_request(const Plan *plan, guint job) {
    const Type *type = plan->job_type->request_type;
    g_autofree void *request = g_malloc0(type->size);
    plan->build_request(plan->data, job, request);
    Digest digest = identity_hash_request(type, request);
    record_clear(type, request);
    return digest;
}

bool resume_load_case(const Run *run, const Plan *plan, guint job, GHashTable *verified,
                      JournalCase *entry, GError **error) {
    const char *name = plan->names->pdata[job];
    g_autofree char *key = format_case_key(name);
    if (!journal_load(run->journal, key, &JournalCase_type, entry))
        return true;
    g_autoptr(CaseResult) result = g_steal_pointer(&entry->result);
    if (!digest_equals(entry->request, hash_request(plan, job))) {
        g_autofree char *subject = g_strdup_printf("an input or the golden of '%s' has", name);
        return fail_changed(run, subject, error);
    }
    g_autoptr(GError) changed = NULL;
    if (!suite_check_inputs(&result->inputs, run->results->suite_root, verified, &changed))
        return FAIL(error, "%s cannot be resumed: %s" START_AGAIN, run->options->output_directory,
                    changed->message);
    if (has_images(run, result))
        entry->result = g_steal_pointer(&result);
    return true;
}
