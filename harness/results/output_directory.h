// A run's output directory.
#pragma once

#include "records/run_results.h"

typedef struct OutputDirectory OutputDirectory;

// Locks the directory, making it if need be. Fails if another run has it, or if it holds anything
// that glassay did not write.
OutputDirectory *output_open(const char *path, GError **error);
void output_free(OutputDirectory *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OutputDirectory, output_free)

// Absolute.
const char *output_get_path(const OutputDirectory *output);

// Puts `results` in place of the last run's, and removes that run's other files.
bool output_reset(OutputDirectory *output, const RunResults *results, GError **error);

// The same, but removes only the files that state a verdict.
bool output_invalidate(OutputDirectory *output, const RunResults *results, GError **error);

// Removes those files, and leaves results.json as it is.
bool output_remove_verdicts(const OutputDirectory *output, GError **error);

// Removes every file that is made from results.json.
bool output_remove_derived_files(const OutputDirectory *output, GError **error);

// As output_invalidate(), and removes the half-written files of a run that was killed.
bool output_resume(OutputDirectory *output, const RunResults *results, GError **error);

// Whether `path` is this directory.
bool output_is_at(const OutputDirectory *output, const char *path);

// Copies the images of the run in the directory `from`. `subdirectory` is "", or "runs/NAME".
bool output_copy_images(const OutputDirectory *output, const char *subdirectory, const char *from,
                        const RunResults *results, GError **error);

bool output_write_results(const OutputDirectory *output, const RunResults *results, GError **error);

// `name` must be among those in output_directory.c, so that the next run knows the file.
bool output_write_file(const OutputDirectory *output, const char *name, const char *text,
                       GError **error);
