// Adds each program's draws, primitives and pixels to its entry in the program table.
#pragma once

#include "instrument/counters.h"
#include "instrument/experiment/program_binding.h"

typedef struct ProgramSurvey ProgramSurvey;

ProgramSurvey *program_survey_attach(const ProgramBinding *binding, CounterObserver *counters);
void program_survey_detach(ProgramSurvey *survey);
