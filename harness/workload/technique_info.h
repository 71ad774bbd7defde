// A technique's descriptor as a record, for `list --details`.
#pragma once

#include <glassay/technique.h>

#include "records/requests.h"

// `summary` replaces the descriptor's unless it is NULL. The caller frees the result.
TechniqueInfo *technique_info_new(const GaTechnique *technique, const char *summary);
