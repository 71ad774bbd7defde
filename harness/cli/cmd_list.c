#include "base/text.h"
#include "cli/command.h"
#include "report/console.h"
#include "run/cases.h"
#include "run/schedule.h"
#include "suite/plugin.h"

typedef struct {
    LIST(TechniqueInfo) techniques;
    LIST(NamedItem) cases;
} CaseListing;

DECLARE_RECORD(CaseListing, case_listing)
DEFINE_RECORD(CaseListing, FIELD_LIST(CaseListing, techniques, TechniqueInfo, "techniques"),
              FIELD_LIST(CaseListing, cases, NamedItem, "cases", FIELD_ALWAYS));

static bool describe_technique(Worker *worker, const Suite *suite, const Case *test,
                               const Options *options, TechniqueInfo *info, GError **error) {
    g_auto(JobRequest) request = cases_build_request(suite, test, options);
    g_auto(DescribeReply) reply = {0};
    if (!worker_call(worker, &job_type_describe, &request, &reply, options->timeout_seconds, error))
        return false;
    if (!reply.technique)
        return FAIL(error, "%s: %s", test->technique->name, case_result_get_message(&reply.result));
    technique_info_assign(info, reply.technique);
    string_assign(&info->name, test->technique->name);
    return true;
}

static bool describe_techniques(Suite *suite, const Options *options, CaseListing *listing,
                                GError **error) {
    g_autoptr(Worker) worker = plugin_prepare(suite, options->jobs, error)
                                   ? worker_open(&(WorkerConfig){.without_gl = true}, error)
                                   : NULL;
    TechniqueInfo *info = NULL;
    LIST_ENSURE(&listing->techniques);
    for (guint i = 0; worker && i < suite->cases->len; i++) {
        const Case *test = suite_get_case(suite, i);
        if (!info || !g_str_equal(info->name, test->technique->name)) {
            info = LIST_APPEND(&listing->techniques);
            if (!describe_technique(worker, suite, test, options, info, error))
                return false;
        }
        string_list_append(&info->cases, test->name);
    }
    return worker != NULL;
}

// Its choices, or else its default.
static char *format_param_values(const ParamInfo *param) {
    if (!param->choices.items)
        return value_format(&param->default_value);
    g_auto(Value) choices = {.kind = VALUE_ARRAY};
    LIST_EACH (choice, &param->choices)
        *LIST_APPEND(&choices.items) = (Value){.kind = VALUE_STRING, .text = g_strdup(*choice)};
    return value_format(&choices);
}

static void print_details(const TechniqueInfo *info) {
    console_print_line(stdout, "%s: %s", info->name, text_or_empty(info->summary));
    LIST_EACH (name, &info->cases)
        console_print_line(stdout, "  %-10s %s", "case", *name);
    LIST_EACH (param, &info->params) {
        g_autofree char *values = format_param_values(param);
        console_print_line(stdout, "  %-10s %s = %s: %s", "parameter", param->name, values,
                           text_or_empty(param->doc));
    }
    LIST_EACH (item, &info->invariants)
        console_print_line(stdout, "  %-10s %s: %s", "invariant", item->name,
                           text_or_empty(item->doc));
    LIST_EACH (item, &info->mutants)
        console_print_line(stdout, "  %-10s %s: %s", "mutant", item->name,
                           text_or_empty(item->doc));
}

static void keep_shard(Suite *suite, const Options *options) {
    g_autoptr(GPtrArray) names = suite_case_names(suite);
    g_autofree int *owners = schedule_shards(names, NULL, options->shard_count);
    GPtrArray *cases = suite->cases;
    guint kept = 0;
    for (guint i = 0; i < cases->len; i++)
        if (owners[i] == options->shard_index) {
            void *other = cases->pdata[kept];
            cases->pdata[kept++] = cases->pdata[i];
            cases->pdata[i] = other;
        }
    g_ptr_array_set_size(cases, (int)kept);
}

static int run_list(Call *call, GError **error) {
    gboolean details = false;
    const GOptionEntry entries[] = {
        {"details", 0, 0, G_OPTION_ARG_NONE, &details,
         "Also give each technique's parameters, invariants and mutants", NULL},
        {0}};
    g_autoptr(Suite) suite =
        command_parse(call, entries, error) ? suite_open(call->options.suite, error) : NULL;
    if (!suite || !suite_select(suite, call->arguments, error))
        return EXIT_BAD_INPUT;
    if (call->options.shard_count)
        keep_shard(suite, &call->options);
    g_auto(CaseListing) listing = {0};
    if (details && !describe_techniques(suite, &call->options, &listing, error))
        return EXIT_BAD_INPUT;
    for (guint i = 0; i < suite->cases->len; i++) {
        const char *name = suite_get_case(suite, i)->name;
        if (call->options.json)
            LIST_APPEND(&listing.cases)->name = g_strdup(name);
        else if (!details)
            puts(name);
    }
    if (call->options.json)
        console_print_json(&CaseListing_type, &listing);
    else
        LIST_EACH (info, &listing.techniques)
            print_details(info);
    return EXIT_OK;
}

const Command command_list = {
    .name = "list",
    .arguments = "[PATTERN...]",
    .summary = "Print case names, one a line",
    .help = "Examples:\n"
            "  glassay list\n"
            "  glassay list 'probe_*'\n"
            "  glassay list --details mirror\n",
    .max_arguments = -1,
    .options = OPTION_SUITE | OPTION_SHARD | OPTION_JOBS | OPTION_JSON,
    .run = run_list,
};
