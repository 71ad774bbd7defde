#include "run/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/record_json.h"

struct Journal {
    char *path;
    int fd; // -1 until the first write
    bool failed;
    char *previous;
    size_t previous_size; // of its whole lines
    GHashTable *lines;    // key -> a line in `previous`
};

static void index_previous_lines(Journal *journal) {
    for (char *line = journal->previous, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        g_autoptr(cJSON) entry = cJSON_Parse(line);
        if (cJSON_GetArraySize(entry) != 2 || !cJSON_IsString(entry->child))
            return;
        g_hash_table_insert(journal->lines, g_strdup(entry->child->valuestring), line);
        journal->previous_size = (size_t)(end + 1 - journal->previous);
    }
}

Journal *journal_open(const OutputDirectory *output, bool resume, GError **error) {
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){g_build_filename(output_get_path(output), "journal.jsonl", NULL), -1,
                         .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!resume || !g_file_test(journal->path, G_FILE_TEST_EXISTS))
        return journal;
    journal->previous = file_read(journal->path, FILE_LIMIT_BINARY, NULL, error);
    if (!journal->previous) {
        journal_free(journal);
        return NULL;
    }
    index_previous_lines(journal);
    return journal;
}

void journal_free(Journal *journal) {
    if (journal->fd >= 0)
        close(journal->fd);
    g_hash_table_unref(journal->lines);
    g_free(journal->previous);
    g_free(journal->path);
    g_free(journal);
}

bool journal_has_previous_run(const Journal *journal) {
    return journal->previous_size > 0;
}

bool journal_load(const Journal *journal, const char *key, const Type *type, void *record) {
    g_autoptr(cJSON) entry = cJSON_Parse(g_hash_table_lookup(journal->lines, key));
    return entry && record_decode(type, record, entry->child->next, journal->path,
                                  UNKNOWN_KEYS_REJECTED, NULL);
}

static bool append_line(Journal *journal, const char *line, size_t size) {
    if (journal->fd < 0) {
        journal->fd =
            open(journal->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (journal->fd < 0 || ftruncate(journal->fd, (off_t)journal->previous_size) != 0)
            return false;
    }
    errno = ENOSPC; // the cause of a short write
    return write(journal->fd, line, size) == (ssize_t)size;
}

void journal_store(Journal *journal, const char *key, const Type *type, const void *record) {
    if (journal->failed)
        return;
    g_autoptr(cJSON) entry = cJSON_CreateArray();
    cJSON_AddItemToArray(entry, cJSON_CreateString(key));
    cJSON_AddItemToArray(entry, record_encode(type, record));
    g_autofree char *line = cJSON_PrintUnformatted(entry);
    size_t size = strlen(line);
    line[size++] = '\n';
    journal->failed = !append_line(journal, line, size);
    if (journal->failed)
        notice("%s: %s; --resume will repeat the cases from here on", journal->path,
               g_strerror(errno));
}

void journal_remove(Journal *journal) {
    unlink(journal->path);
}
