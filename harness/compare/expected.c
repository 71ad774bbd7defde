#include "compare/expected.h"

#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "base/file.h"
#include "golden/transaction.h"

bool expected_acquire_lock(const char *expected, const char *output_directory, int *lock,
                           GError **error) {
    g_autofree char *directory = g_file_test(expected, G_FILE_TEST_IS_DIR)
                                     ? g_strdup(expected)
                                     : g_path_get_dirname(expected);
    g_autofree char *real = realpath(directory, NULL);
    g_autofree char *real_output = realpath(output_directory, NULL);
    *lock = -1;
    if (g_strcmp0(real, real_output) == 0) // it would wait for itself
        return FAIL(error, "%s is in the output directory; name another with --out", expected);
    if (!file_await_lock(directory, LOCK_SH, directory, lock, error))
        return false;
    // `approve` refuses a directory that cannot be locked.
    return *lock < 0 || transaction_finish(directory, *lock, error);
}

bool expected_check_whole(const char *path, GError **error) {
    g_autofree char *real = realpath(path, NULL);
    for (const char *rest = real ? real + strlen(real) : NULL; rest && rest > real; rest--) {
        if (*rest && *rest != '/')
            continue;
        g_autofree char *directory = g_strndup(real, (size_t)(rest - real));
        if (transaction_is_pending(directory, rest))
            return FAIL(error,
                        "%s: an approval there is running or was cut short; a compare with that "
                        "directory as EXPECTED finishes it",
                        directory);
    }
    return true;
}
