// The rules for the settings of an application's or a trace's case.
#pragma once

#include "records/case_spec.h"

// Fails on keys that exclude each other, or that need a `command` or a `trace` which is absent.
bool application_settings_check(const CaseSettings *settings, GError **error);

// Checks the settings, and fills the empty `expanded` with the placeholders replaced. Fails on a
// parameter that no placeholder uses.
bool application_settings_expand(const CaseSettings *settings, ApplicationSpec *expanded,
                                 GError **error);

// Removes the parameters that no placeholder uses.
void application_settings_remove_unused_parameters(CaseSettings *settings);
