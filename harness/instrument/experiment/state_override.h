// Overrides the fixed-function state of draws, whatever the workload has set.
//
// A variable is set again only after the workload changes or queries it. Setting it for every draw
// would add to the cost of the calls, which is one of the costs being measured.
#pragma once

#include "instrument/experiment/program_binding.h"

typedef struct StateOverride StateOverride;

// `flags` is a set of ChangeFlag. `binding` is needed for CHANGE_NO_PIXELS only.
StateOverride *state_override_attach(unsigned flags, const ProgramBinding *binding);
void state_override_detach(StateOverride *override);
