#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"
#include "compare/expected.h"
#include "compare/pairs.h"
#include "image/image.h"
#include "run/repeat.h"

typedef struct {
    const Options *options;
    const GPtrArray *pairs;
    const CompareRules *rules;
    const char *flags; // that give those rules, for commands that repeat a pair
} CompareRun;

static void build_request(void *data, guint index, void *request) {
    const CompareRun *compare = data;
    const Pair *pair = compare->pairs->pdata[index];
    CompareRequest *typed = request;
    *typed =
        (CompareRequest){.name = g_strdup(pair->name),
                         .expected = g_strdup(pair->expected),
                         .actual = g_strdup(pair->actual),
                         .empty_directory = g_strdup(pair->empty_directory),
                         .two_threads = compare->pairs->len * 2 <= (guint)compare->options->jobs};
    compare_rules_assign(&typed->rules, compare->rules);
}

static void finish_case(void *data, guint index, CaseResult *result) {
    const CompareRun *compare = data;
    const Pair *pair = compare->pairs->pdata[index];
    if (case_result_is_good(result) || !pair->expected || !pair->actual)
        return;
    g_autofree char *expected = text_shell_word(pair->expected);
    g_autofree char *words =
        g_strconcat(compare->flags, *expected == '-' ? "./" : "", expected, NULL);
    repeat_set_command(result, compare->options, "compare", pair->actual, words);
}

static bool add_region(CompareRules *rules, const char *text, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", 0);
    NumberList *region = LIST_APPEND(&rules->ignored_regions);
    bool ok = g_strv_length(parts) == 4;
    for (int i = 0; ok && i < 4; i++) {
        gint64 value = 0;
        ok = g_ascii_string_to_signed(parts[i], 10, i / 2, IMAGE_MAX_SIDE, &value, NULL);
        *LIST_APPEND(region) = (double)value;
    }
    return ok ||
           FAIL(error, "--ignore '%s' is not X,Y,WIDTH,HEIGHT in pixels from the top left", text);
}

static bool parse_rules(Call *call, CompareRules *rules, GString *flags, GError **error) {
    double levels = 0;
    int outliers = 0;
    gboolean cross_driver = false, no_images = false;
    g_auto(GStrv) regions = NULL;
    const GOptionEntry entries[] = {
        {"levels", 0, 0, G_OPTION_ARG_DOUBLE, &levels,
         "Let any channel differ by this much, of 255", "N"},
        {"outliers", 0, 0, G_OPTION_ARG_INT, &outliers, "Let this many pixels differ by more", "N"},
        {"cross-driver", 0, 0, G_OPTION_ARG_NONE, &cross_driver,
         "Allow what may differ between two GL drivers", NULL},
        {"ignore", 0, 0, G_OPTION_ARG_STRING_ARRAY, &regions,
         "Leave out a region, from the top left", "X,Y,W,H"},
        {"no-images", 0, 0, G_OPTION_ARG_NONE, &no_images,
         "Write no images; the run cannot be approved", NULL},
        {0}};
    if (!command_parse(call, entries, error))
        return false;
    if (!(levels >= 0 && levels < 255) || outliers < 0)
        return FAIL(error, "--levels must be from 0 to below 255, and --outliers 0 or more");
    *rules = (CompareRules){levels, outliers, cross_driver, .no_images = no_images};
    if (levels > 0)
        g_string_append_printf(flags, "--levels %g ", levels);
    if (outliers > 0)
        g_string_append_printf(flags, "--outliers %d ", outliers);
    g_string_append(flags, cross_driver ? "--cross-driver " : "");
    for (char **region = regions; region && *region; region++) {
        if (!add_region(rules, *region, error))
            return false;
        g_string_append_printf(flags, "--ignore %s ", *region);
    }
    return true;
}

// A run clears its output directory, so images from there would be gone before they were read.
static bool check_outside_output(const Call *call, GError **error) {
    g_autofree char *out = realpath(call->options.output_directory, NULL);
    for (int i = 0; out && i < 2; i++) {
        g_autofree char *path = realpath(call->arguments[i], NULL);
        if (path && (g_str_equal(path, out) || file_within(out, path)))
            return FAIL(error, "%s is in the output directory; name another with --out",
                        call->arguments[i]);
    }
    return true;
}

static void compare_pairs(Run *run, CompareRun *compare, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < compare->pairs->len; i++)
        g_ptr_array_add(names, ((Pair *)compare->pairs->pdata[i])->name);
    Plan plan = {.job_type = &job_type_compare,
                 .names = names,
                 .data = compare,
                 .build_request = build_request,
                 .finish_case = finish_case,
                 .without_gl = true,
                 .no_retry = true};
    run_execute(run, &plan, error);
}

static void compare_paths(Run *run, const Call *call, void *data, GError **error) {
    CompareRun *compare = data;
    const char *expected = call->arguments[0], *actual = call->arguments[1];
    const char *output_directory = call->options.output_directory;
    ComparedPaths paths = {g_get_current_dir(), g_strdup(expected), g_strdup(actual),
                           g_file_test(expected, G_FILE_TEST_IS_DIR)};
    run_get_results(run)->compared = g_memdup2(&paths, sizeof paths);
    run_get_results(run)->options.rules = compare_rules_copy(compare->rules);

    int lock = -1;
    g_autoptr(GPtrArray) pairs = expected_acquire_lock(expected, output_directory, &lock, error)
                                     ? pairs_find(expected, actual, output_directory, error)
                                     : NULL;
    compare->pairs = pairs;
    if (pairs)
        compare_pairs(run, compare, error);
    if (lock >= 0)
        close(lock);
}

static int run_compare(Call *call, GError **error) {
    g_auto(CompareRules) rules = {0};
    g_autoptr(GString) flags = g_string_new(NULL);
    if (!parse_rules(call, &rules, flags, error) || !check_outside_output(call, error))
        return EXIT_BAD_INPUT;
    return command_run(call, compare_paths, &(CompareRun){&call->options, NULL, &rules, flags->str},
                       error);
}

const Command command_compare = {
    .name = "compare",
    .arguments = "EXPECTED ACTUAL",
    .summary = "Compare two PNG files, or two directories of them, from any renderer",
    .help = "The comparison is exact unless an option says otherwise. Added, missing and resized\n"
            "images fail. 'glassay approve' then copies the actual files over the expected ones.\n"
            "Images in other formats than PNG are compared byte for byte.\n\n"
            "Examples:\n"
            "  glassay compare expected.png actual.png\n"
            "  glassay compare screenshots/expected screenshots/actual\n"
            "  glassay compare expected actual --levels 2 --ignore 0,0,120,20\n",
    .min_arguments = 2,
    .max_arguments = 2,
    .options = OPTIONS_RUN,
    .writes_results = true,
    .run = run_compare,
};
