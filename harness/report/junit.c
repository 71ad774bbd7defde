#include "report/junit.h"

#include <string.h>

#include "base/text.h"
#include "results/conclude.h"

typedef struct {
    GString *xml;
    int test_count, failure_count, error_count, skipped_count;
} TestSuite;

static void append_text(GString *xml, const char *text) {
    g_autofree char *printable = text_printable(text); // XML 1.0 has no way to hold control bytes
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(xml, escaped);
}

static void append_attribute(GString *xml, const char *name, const char *text, size_t length) {
    g_autofree char *part = g_strndup(text, length);
    g_string_append_printf(xml, " %s=\"", name);
    append_text(xml, part);
    g_string_append_c(xml, '"');
}

static void append_outcome(GString *xml, const char *element, const CaseResult *result,
                           const char *type) {
    const char *message = result->message ? result->message : type;
    g_string_append_printf(xml, "<%s", element);
    append_attribute(xml, "message", message, strcspn(message, "\n"));
    if (!case_result_is_good(result))
        append_attribute(xml, "type", type, strlen(type));
    g_string_append_c(xml, '>');
    append_text(xml, message);
    if (result->repeat_command) {
        g_string_append(xml, "\nRepeat: ");
        append_text(xml, result->repeat_command);
    }
    g_string_append_printf(xml, "</%s>", element);
}

// A result without a status stands for a problem of the whole run.
static void append_case(TestSuite *suite, const CaseResult *result) {
    GString *xml = suite->xml;
    const char *name = result->name, *slash = strrchr(name, '/');
    const char *type = result->status ? status_get_name(result->status) : "error";
    suite->test_count++;
    g_string_append(xml, "    <testcase");
    append_attribute(xml, "classname", name, slash ? (size_t)(slash - name) : 0);
    append_attribute(xml, "name", name, strlen(name));
    g_string_append_printf(xml, " time=\"%.4f\">", result->ms.value / 1000);
    if (!result->status || result->status == STATUS_CRASH || result->status == STATUS_TIMEOUT) {
        suite->error_count++;
        append_outcome(xml, "error", result, type);
    } else if (!case_result_is_good(result)) {
        suite->failure_count++;
        append_outcome(xml, "failure", result, type);
    } else if (result->status != STATUS_PASS) {
        suite->skipped_count++;
        append_outcome(xml, "skipped", result, type);
    }
    if (result->log) {
        g_string_append(xml, "<system-err>");
        append_text(xml, result->log);
        g_string_append(xml, "</system-err>");
    }
    g_string_append(xml, "</testcase>\n");
}

char *junit_format(const RunResults *results) {
    g_autoptr(GString) cases = g_string_new(NULL);
    TestSuite suite = {.xml = cases};
    LIST_EACH (result, &results->cases)
        append_case(&suite, result);
    if (results_get_problem(results)) {
        g_auto(CaseResult) run = {.name = g_strdup("glassay/run"),
                                  .message = g_strdup(results_get_problem(results))};
        append_case(&suite, &run);
    }
    // CI services merge suites of one name, which hides one driver's result behind another's.
    g_autofree char *name =
        g_strjoin(".", "glassay", results->driver ? results->driver->name : NULL, NULL);
    g_autoptr(GString) attributes = g_string_new(NULL);
    append_attribute(attributes, "name", name, strlen(name));
    g_string_append_printf(
        attributes, " tests=\"%d\" failures=\"%d\" errors=\"%d\" skipped=\"%d\" time=\"%.3f\"",
        suite.test_count, suite.failure_count, suite.error_count, suite.skipped_count,
        results->seconds.value);
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites%s>\n  "
                           "<testsuite%s>\n%s  </testsuite>\n</testsuites>\n",
                           attributes->str, attributes->str, cases->str);
}
