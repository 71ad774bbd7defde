#include "report/html.h"

#include <string.h>

#include "base/file.h"
#include "base/record_json.h"
#include "image/png_file.h"
#include "results/conclude.h"
#include "results/results_file.h"

#define DATA_MARK "@DATA@"

// mk/report.mk joins the HTML, the style and the scripts into this file.
__asm__(".pushsection .rodata\n"
        "html_page: .incbin \"report-page.html\"\n"
        ".byte 0\n"
        ".popsection");
extern const char html_page[] __attribute__((visibility("hidden")));

// The page's decoder reads only what glassay writes; another renderer's file may be of any kind.
static GBytes *read_plain_png(const char *path) {
    enum { COLOR_TYPE_OFFSET = 25, INTERLACE_OFFSET = 28, RGBA = 6 };
    size_t size = 0;
    g_autofree char *data = file_read(path, FILE_LIMIT_BINARY, &size, NULL);
    if (data && size > INTERLACE_OFFSET && data[COLOR_TYPE_OFFSET] == RGBA &&
        !data[INTERLACE_OFFSET])
        return g_bytes_new_take(g_steal_pointer(&data), size);
    g_autoptr(Image) image = data ? png_decode_default_image(data, size, path, NULL) : NULL;
    return image ? png_encode(image, PNG_FAST) : NULL;
}

// A script is the one kind of file whose contents a page opened from a directory may read.
static bool write_pixels(const char *path, GError **error) {
    g_autoptr(GBytes) png = read_plain_png(path);
    if (!png)
        return true; // the page says that the image is missing
    g_autofree char *base64 = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    g_autofree char *script = g_strconcat("glassayPicture(\"", base64, "\");\n", NULL);
    g_autofree char *script_path = g_strconcat(path, ".js", NULL);
    return file_write(script_path, script, strlen(script), error);
}

// Takes `path` over, and keeps the first error of any thread.
static void write_pixels_in_pool(void *path, void *first_error) {
    GError *error = NULL;
    if (!write_pixels(path, &error) &&
        !g_atomic_pointer_compare_and_exchange((GError **)first_error, NULL, error))
        g_error_free(error);
    g_free(path);
}

static bool write_run_pixels(const OutputDirectory *output, const HtmlRun *run, bool all_pixels,
                             GError **error) {
    enum { MAX_THREADS = 4 }; // each may hold a whole image
    GError *first_error = NULL;
    GThreadPool *pool = NULL;
    LIST_EACH (result, &run->results->cases) {
        if (!all_pixels && result->status == STATUS_PASS && !result->images.expected)
            continue;
        if (!pool)
            pool = g_thread_pool_new(write_pixels_in_pool, &first_error,
                                     (int)MIN(g_get_num_processors(), MAX_THREADS), true, NULL);
        g_autoptr(GPtrArray) images = case_result_list_images(result);
        for (guint i = 0; i < images->len; i++)
            if (images->pdata[i] != result->images.diff)
                g_thread_pool_push(pool,
                                   g_build_filename(output_get_path(output), run->subdirectory,
                                                    images->pdata[i], NULL),
                                   NULL);
    }
    if (pool)
        g_thread_pool_free(pool, false, true);
    if (first_error)
        g_propagate_error(error, first_error);
    return !first_error;
}

// With no "<" in it, nothing can end the script element or open a comment.
static void append_json(GString *page, const char *json) {
    for (const char *next; (next = strchr(json, '<')); json = next + 1)
        g_string_append(g_string_append_len(page, json, next - json), "\\u003c");
    g_string_append(page, json);
}

// What the page knows of a run beside its results.
typedef struct {
    char *label, *image_base, *problem;
    bool passed, has_all_pixels;
} PageRun;

static DEFINE_RECORD(PageRun, FIELD(PageRun, label, "label"), FIELD(PageRun, image_base, "base"),
                     FIELD(PageRun, problem, "problem"),
                     FIELD(PageRun, passed, "passed", FIELD_ALWAYS),
                     FIELD(PageRun, has_all_pixels, "all_pixels", FIELD_ALWAYS));

static void append_run(GString *page, const HtmlRun *run, bool all_pixels) {
    PageRun about = {g_strdup(run->label),
                     g_strconcat(run->subdirectory, *run->subdirectory ? "/" : "", NULL),
                     g_strdup(results_get_problem(run->results)),
                     results_get_exit_status(run->results) == EXIT_OK, all_pixels};
    g_autofree char *rest = record_format(&PageRun_type, &about);
    record_clear(&PageRun_type, &about);
    g_autofree char *results = results_format(run->results, RESULTS_FOR_PAGE);
    g_string_append(page, "{\"results\":");
    append_json(page, results);
    g_string_append_c(page, ',');
    append_json(page, rest + strlen("{"));
}

bool html_write(const OutputDirectory *output, const HtmlRun *runs, int count, bool all_pixels,
                GError **error) {
    const char *mark = strstr(html_page, DATA_MARK);
    g_autoptr(GString) page = g_string_new_len(html_page, mark - html_page);
    for (int i = 0; i < count; i++) {
        if (!write_run_pixels(output, &runs[i], all_pixels, error))
            return false;
        g_string_append_c(page, i ? ',' : '[');
        append_run(page, &runs[i], all_pixels);
    }
    g_string_append_c(page, ']');
    g_string_append(page, mark + strlen(DATA_MARK));
    return output_write_file(output, "report.html", page->str, error);
}
