#include "results/output_directory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "results/results_file.h"

// Beside results.json, images/ and runs/, all that a run may leave.
static const char *const own_files[] = {"junit.xml",
                                        "report.html",
                                        "summary.md",
                                        "results.csv",
                                        "failures.csv",
                                        "journal.jsonl",
                                        "sweep.csv",
                                        "sweep.svg",
                                        "google-benchmark.json",
                                        "github-action-benchmark.json",
                                        NULL};

struct OutputDirectory {
    char *path;
    int lock;
};

static bool is_temporary(const char *name) {
    const char *slash = strrchr(name, '/');
    return g_str_has_prefix(slash ? slash + 1 : name, ".glassay-");
}

// An empty file is what a full disk leaves; see output_reset().
static bool has_own_results(const OutputDirectory *output) {
    g_autofree char *path = g_build_filename(output->path, "results.json", NULL);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char start[256] = "";
    size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return size == 0 || strstr(start, "\"glassay\"");
}

static bool reject_foreign_file(const OutputDirectory *output, const char *name, GError **error) {
    return FAIL(error,
                "%s holds %s, which glassay did not write; name another directory with --out",
                output->path, name);
}

static bool check_images(const OutputDirectory *output, const char *name, GError **error) {
    g_autofree char *directory = g_build_filename(output->path, name, NULL);
    if (g_file_test(directory, G_FILE_TEST_IS_SYMLINK))
        return reject_foreign_file(output, name, error);
    g_autoptr(GPtrArray) files = file_list_tree(directory, error);
    g_autoptr(GRegex) own_image_pattern =
        g_regex_new("\\.(actual|expected|diff|pass-\\d+)\\.png(\\.js)?$", G_REGEX_RAW, 0, NULL);
    for (guint i = 0; files && i < files->len; i++)
        if (!g_regex_match(own_image_pattern, files->pdata[i], 0, NULL) &&
            !is_temporary(files->pdata[i]))
            return reject_foreign_file(output, files->pdata[i], error);
    return files != NULL;
}

static bool check_contents(const OutputDirectory *output, GError **error) {
    g_autoptr(GPtrArray) names = file_list(output->path, error);
    bool is_own = has_own_results(output);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (is_own && (g_str_equal(name, "images") || g_str_equal(name, "runs"))) {
            if (!check_images(output, name, error))
                return false;
        } else if (!is_temporary(name) && !(is_own && (g_str_equal(name, "results.json") ||
                                                       g_strv_contains(own_files, name)))) {
            return reject_foreign_file(output, name, error);
        }
    }
    return names != NULL;
}

OutputDirectory *output_open(const char *path, GError **error) {
    g_autoptr(OutputDirectory) output = g_new(OutputDirectory, 1);
    *output = (OutputDirectory){g_canonicalize_filename(path, NULL), -1};
    if (!file_make_directory(output->path, error))
        return NULL;
    output->lock = file_lock_directory(output->path, LOCK_EX | LOCK_NB);
    if (output->lock < 0) {
        error_set(error, "%s: %s", output->path,
                  errno == EWOULDBLOCK ? "another glassay is using it" : g_strerror(errno));
        return NULL;
    }
    return check_contents(output, error) ? g_steal_pointer(&output) : NULL;
}

void output_free(OutputDirectory *output) {
    if (output->lock >= 0)
        close(output->lock);
    g_free(output->path);
    g_free(output);
}

const char *output_get_path(const OutputDirectory *output) {
    return output->path;
}

static bool remove_entry(const OutputDirectory *output, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(output->path, name, NULL);
    return file_remove_tree(path, error);
}

static bool replace_results(const OutputDirectory *output, const RunResults *results,
                            GError **error) {
    if (output_write_results(output, results, error))
        return true;
    g_autofree char *path = g_build_filename(output->path, "results.json", NULL);
    if (truncate(path, 0) != 0 && errno != ENOENT) // the old verdicts must not stand
        notice("%s still holds an earlier run", path);
    return false;
}

// Takes the list over.
static bool remove_temporaries(const OutputDirectory *output, GPtrArray *listed, GError **error) {
    g_autoptr(GPtrArray) names = listed;
    for (guint i = 0; names && i < names->len; i++)
        if (is_temporary(names->pdata[i]) && !remove_entry(output, names->pdata[i], error))
            return false;
    return names != NULL;
}

bool output_remove_derived_files(const OutputDirectory *output, GError **error) {
    for (const char *const *name = own_files; *name; name++)
        if (!g_str_equal(*name, "journal.jsonl") && !remove_entry(output, *name, error))
            return false;
    return true;
}

bool output_reset(OutputDirectory *output, const RunResults *results, GError **error) {
    return output_remove_derived_files(output, error) &&
           remove_entry(output, "journal.jsonl", error) &&
           replace_results(output, results, error) &&
           remove_temporaries(output, file_list(output->path, error), error) &&
           remove_entry(output, "images", error) && remove_entry(output, "runs", error);
}

bool output_remove_verdicts(const OutputDirectory *output, GError **error) {
    return remove_entry(output, "junit.xml", error) && remove_entry(output, "report.html", error) &&
           remove_entry(output, "summary.md", error);
}

bool output_invalidate(OutputDirectory *output, const RunResults *results, GError **error) {
    return output_remove_verdicts(output, error) && replace_results(output, results, error);
}

bool output_resume(OutputDirectory *output, const RunResults *results, GError **error) {
    return output_invalidate(output, results, error) &&
           remove_temporaries(output, file_list_tree(output->path, error), error);
}

bool output_is_at(const OutputDirectory *output, const char *path) {
    struct stat own_image_pattern, other;
    return fstat(output->lock, &own_image_pattern) == 0 && stat(path, &other) == 0 &&
           own_image_pattern.st_dev == other.st_dev && own_image_pattern.st_ino == other.st_ino;
}

bool output_copy_images(const OutputDirectory *output, const char *subdirectory, const char *from,
                        const RunResults *results, GError **error) {
    LIST_EACH (result, &results->cases) {
        g_autoptr(GPtrArray) images = case_result_list_images(result);
        for (guint i = 0; i < images->len; i++) {
            g_autofree char *source = g_build_filename(from, images->pdata[i], NULL);
            g_autofree char *copy =
                g_build_filename(output->path, subdirectory, images->pdata[i], NULL);
            if (!g_file_test(source, G_FILE_TEST_EXISTS))
                continue; // an artifact may have been pruned, which changes no verdict
            if (!file_copy(source, copy, error))
                return false;
        }
    }
    return true;
}

bool output_write_results(const OutputDirectory *output, const RunResults *results,
                          GError **error) {
    g_autofree char *path = g_build_filename(output->path, "results.json", NULL);
    g_autofree char *text = results_format(results, RESULTS_WHOLE);
    return file_write(path, text, strlen(text), error);
}

bool output_write_file(const OutputDirectory *output, const char *name, const char *text,
                       GError **error) {
    g_assert(g_strv_contains(own_files, name));
    g_autofree char *path = g_build_filename(output->path, name, NULL);
    return file_write(path, text, strlen(text), error);
}
