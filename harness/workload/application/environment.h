// The environment of an application. It inherits only PATH and what selects the driver.
#pragma once

#include "records/fingerprint.h"
#include "workload/application/invocation.h"

typedef struct {
    const Invocation *invocation;
    const DriverInfo *driver; // the worker's
    const char *display;
    const char *launch_directory; // its path has no space or colon
} EnvironmentSources;

// Entries of the launch directory.
#define LAUNCH_LIBRARY_LINK "libglassay-preload.so"
#define LAUNCH_SETTINGS_FILE "launch"
#define LAUNCH_USER_DIRECTORY "user"

// Creates the directories that the environment names.
bool application_environment_create_directories(const char *launch_directory, GError **error);

// The caller frees the result.
char **application_environment_build(const EnvironmentSources *sources);
