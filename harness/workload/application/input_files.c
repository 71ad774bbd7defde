#include "workload/application/input_files.h"

#include <string.h>
#include <sys/stat.h>

#include "base/inputs.h"

typedef struct {
    char *path;
    struct timespec modified;
    StringMap digest; // has one entry, unless the file is unreadable
} ArgumentFile;

struct InputFiles {
    StringMap program;
    LIST(ArgumentFile) arguments;
};

static void add_argument(InputFiles *files, const char *argument, const char *directory,
                         const char *suite_root) {
    g_autofree char *path = g_canonicalize_filename(argument, directory);
    struct stat status;
    // The files of /proc and /sys are regular too, but change by themselves.
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || g_str_has_prefix(path, "/proc/") ||
        g_str_has_prefix(path, "/sys/"))
        return;
    ArgumentFile *file = LIST_APPEND(&files->arguments);
    *file = (ArgumentFile){g_steal_pointer(&path), .modified = status.st_mtim};
    inputs_record_file(&file->digest, suite_root, file->path, NULL);
}

InputFiles *input_files_new(const Invocation *invocation, const char *suite_root) {
    InputFiles *files = g_new0(InputFiles, 1);
    inputs_record_file(&files->program, suite_root,
                       invocation->trace ? invocation->trace : invocation->program, NULL);
    for (guint i = 1; !invocation->trace && i < invocation->arguments.count; i++) {
        const char *argument = invocation->arguments.items[i], *equals = strchr(argument, '=');
        add_argument(files, argument, invocation->directory, suite_root);
        if (equals)
            add_argument(files, equals + 1, invocation->directory, suite_root);
    }
    return files;
}

void input_files_free(InputFiles *files) {
    LIST_EACH (file, &files->arguments) {
        g_free(file->path);
        string_map_clear(&file->digest);
    }
    g_free(files->arguments.items);
    string_map_clear(&files->program);
    g_free(files);
}

static bool is_unmodified(const ArgumentFile *file) {
    struct stat status;
    return stat(file->path, &status) == 0 && status.st_mtim.tv_sec == file->modified.tv_sec &&
           status.st_mtim.tv_nsec == file->modified.tv_nsec;
}

static void add_entries(StringMap *inputs, const StringMap *entries) {
    LIST_EACH (entry, entries)
        string_map_set(inputs, entry->key, entry->value);
}

void input_files_list(const InputFiles *files, StringMap *inputs) {
    add_entries(inputs, &files->program);
    LIST_EACH (file, &files->arguments)
        if (is_unmodified(file))
            add_entries(inputs, &file->digest);
}
