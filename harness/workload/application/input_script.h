// Translates the `input` of a case into the events that the preloaded library delivers.
#pragma once

#include "records/application_spec.h"

// An array of PreloadInputEvent in the order of delivery. Fails on an unknown key name.
GArray *input_script_build_events(const ApplicationSpec *spec, GError **error);
