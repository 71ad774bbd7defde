// The cases of an application that differ only in their frame can share one launch.
#pragma once

#include "suite/suite.h"

// For each case of a suite.
typedef struct {
    guint group; // 0 for a case that is no application
    double frame;
} LaunchPosition;

// `assignments` are those of --set. The caller frees the array.
LaunchPosition *launch_groups_find(const Suite *suite, char *const *assignments);

// Reorders `jobs`, an array of guint, so that each group follows its first job, by ascending frame.
void launch_groups_gather(GArray *jobs, const LaunchPosition *positions);
