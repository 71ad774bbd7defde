// Ties the lifetime of a whole process tree to its parent process, without privileges.
#pragma once

// Forks, and returns only in the child. The original process stays behind as a subreaper, so it
// inherits every orphaned descendant, even one in another session. When the child exits, the
// parent process exits or SIGTERM arrives, it kills and reaps all descendants, and then exits with
// the child's status. It closes its own copy of `child_fd`. Before it exits, it removes
// `directory`, unless that is NULL. Call it before any thread is created.
void supervisor_fork(int child_fd, const char *directory);
