#include "golden/transaction.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "golden/lfs.h"

#define STAGED ".glassay-staged"
#define COMMITTED ".glassay-committed"

struct Transaction {
    char *directory, *staged, *committed;
    GPtrArray *removals;
};

static bool move_into_place(const char *directory, GError **error) {
    if (!transaction_is_pending(directory, ""))
        return true;
    g_autofree char *committed = g_build_filename(directory, COMMITTED, NULL);
    g_autoptr(GPtrArray) files = file_list_tree(committed, error);
    for (guint i = 0; files && i < files->len; i++) {
        g_autofree char *from = g_build_filename(committed, files->pdata[i], NULL);
        g_autofree char *to = g_build_filename(directory, files->pdata[i], NULL);
        g_autofree char *parent = g_path_get_dirname(to); // if empty, it may have been cleaned away
        if (!file_make_directory(parent, error))
            return false;
        if (rename(from, to) != 0)
            return FAIL_ERRNO(error, to);
    }
    return files && file_remove_tree(committed, error);
}

Transaction *transaction_begin(const char *directory, GError **error) {
    g_autoptr(Transaction) transaction = g_new(Transaction, 1);
    *transaction = (Transaction){g_strdup(directory), g_build_filename(directory, STAGED, NULL),
                                 g_build_filename(directory, COMMITTED, NULL),
                                 g_ptr_array_new_with_free_func(g_free)};
    bool ok = move_into_place(directory, error) && file_remove_tree(transaction->staged, error) &&
              file_make_directory(transaction->staged, error);
    return ok ? g_steal_pointer(&transaction) : NULL;
}

void transaction_free(Transaction *transaction) {
    file_remove_tree(transaction->staged, NULL);
    g_ptr_array_unref(transaction->removals);
    g_free(transaction->directory);
    g_free(transaction->staged);
    g_free(transaction->committed);
    g_free(transaction);
}

bool transaction_write(Transaction *transaction, const char *relative, const void *data,
                       size_t size, GError **error) {
    // Whatever could stop the final move must show now, while nothing has changed.
    g_autofree char *final = g_build_filename(transaction->directory, relative, NULL);
    g_autofree char *parent = g_path_get_dirname(final);
    if (!lfs_check_pulled(final, error) || !file_make_directory(parent, error))
        return false;
    if (access(parent, W_OK) != 0)
        return FAIL_ERRNO(error, parent);
    // Linux tells that two directories are on different mounts before it looks for the file.
    g_autofree char *absent = g_build_filename(transaction->staged, STAGED, NULL);
    if (rename(absent, final) != 0 && errno == EXDEV)
        return FAIL(error, "%s is on another file system than %s, so they cannot change together",
                    parent, transaction->directory);
    if (g_file_test(final, G_FILE_TEST_IS_DIR))
        return FAIL(error, "%s: a directory is in the way", final);
    g_autofree char *path = g_build_filename(transaction->staged, relative, NULL);
    return file_write_durably(path, data, size, error);
}

void transaction_remove(Transaction *transaction, const char *relative) {
    g_ptr_array_add(transaction->removals,
                    g_build_filename(transaction->directory, relative, NULL));
}

bool transaction_commit(Transaction *transaction, GError **error) {
    if (rename(transaction->staged, transaction->committed) != 0)
        return FAIL_ERRNO(error, transaction->committed);
    if (!move_into_place(transaction->directory, error)) {
        g_prefix_error(error, "approved, but not all in place until the next approve: ");
        return false;
    }
    for (guint i = 0; i < transaction->removals->len; i++) {
        g_autofree char *path = g_strdup(transaction->removals->pdata[i]);
        if (unlink(path) != 0 && errno != ENOENT)
            return FAIL_ERRNO(error, path);
        do {
            char *parent = g_path_get_dirname(path);
            g_free(path);
            path = parent;
        } while (file_within(transaction->directory, path) && rmdir(path) == 0);
    }
    return true;
}

char *transaction_resolve(const char *directory, const char *relative) {
    return transaction_is_pending(directory, relative)
               ? g_build_filename(directory, COMMITTED, relative, NULL)
               : g_build_filename(directory, relative, NULL);
}

bool transaction_is_pending(const char *directory, const char *relative) {
    g_autofree char *committed = g_build_filename(directory, COMMITTED, relative, NULL);
    return g_file_test(committed, G_FILE_TEST_EXISTS);
}

bool transaction_finish(const char *directory, int lock, GError **error) {
    // flock() lets go while it changes a lock, so another writer may come and be killed meanwhile.
    while (transaction_is_pending(directory, "")) {
        notice("finishing an approval that was cut short in %s", directory);
        if (flock(lock, LOCK_EX) != 0)
            return FAIL_ERRNO(error, directory);
        if (!move_into_place(directory, error)) {
            g_prefix_error(error, "an approval was cut short, and cannot be finished: ");
            return false;
        }
        if (flock(lock, LOCK_SH) != 0)
            return FAIL_ERRNO(error, directory);
    }
    return true;
}
