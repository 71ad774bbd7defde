// Classifies the environment variables that GL drivers read. Nothing here loads GL.
#pragma once

#include "records/fingerprint.h"

// Only the first two are part of a fingerprint. A different fingerprint loosens the comparison, so
// a variable that is not known to change rendering is VARIABLE_NEUTRAL.
typedef enum {
    VARIABLE_PIXELS,  // changes what the driver renders
    VARIABLE_CPU,     // makes a software driver act as on another CPU
    VARIABLE_NEUTRAL, // threads, caches, logging, driver selection, or not read by this driver
} VariableKind;

// The effect of NAME=VALUE, or of that driconf option, on a software or a hardware driver.
VariableKind variables_classify(const char *name, const char *value, bool software);

// For a stored fingerprint: version 0.2.0 included neutral variables, which would make it differ
// from every current one.
void variables_remove_neutral(Fingerprint *fingerprint);

// False for a variable that reaches a driver only through `--env`.
bool variables_is_inheritable(const char *name);

// Whether the variable sets only thread counts, caches, log output or library paths.
bool variables_is_runtime_setting(const char *name);
