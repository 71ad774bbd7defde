// Drops the calls whose work a change removes.
#pragma once

#include "instrument/experiment/program_binding.h"

typedef struct CallFilter CallFilter;

// NULL if the change drops no call. `binding` is needed for VARIANT_EMPTY only.
CallFilter *call_filter_attach(ExperimentChange change, const ProgramBinding *binding);
void call_filter_detach(CallFilter *filter);
