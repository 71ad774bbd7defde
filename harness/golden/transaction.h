// Changes many files in a directory, all or none, even if the process is killed.
//
// New files are written under DIRECTORY/.glassay-staged. Renaming that to .glassay-committed is the
// commit; the files are then moved into place. If that is cut short, readers still find the new
// files through transaction_resolve(), and the next transaction finishes the move.
#pragma once

#include "base/error.h"

typedef struct Transaction Transaction;

// The caller holds a lock that keeps readers and other writers out.
Transaction *transaction_begin(const char *directory, GError **error);

// Drops whatever has not been committed.
void transaction_free(Transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, transaction_free)

// Fails rather than replace a Git LFS pointer.
bool transaction_write(Transaction *transaction, const char *relative, const void *data,
                       size_t size, GError **error);

// The file goes after the commit, with the directories that this leaves empty. A kill in between
// leaves it there.
void transaction_remove(Transaction *transaction, const char *relative);

bool transaction_commit(Transaction *transaction, GError **error);

// The path at which to read DIRECTORY/RELATIVE. The caller frees it.
char *transaction_resolve(const char *directory, const char *relative);

// A committed transaction in DIRECTORY has yet to move RELATIVE: a file, a directory, or "" for
// anything.
bool transaction_is_pending(const char *directory, const char *relative);

// For readers that list the directory, and so cannot resolve: finishes a move that was cut short.
// `lock` is their shared lock on the directory.
bool transaction_finish(const char *directory, int lock, GError **error);
