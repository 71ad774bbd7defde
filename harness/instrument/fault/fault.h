// Faults of the kinds that drivers and engines have, injected by an observer. None raises a GL
// error, shows in a state query, or affects the harness's readback. No GL header.
#pragma once

#include <stdbool.h>

#include "instrument/feature.h"

enum { FAULT_COUNT = 63 };

typedef struct Fault Fault;

// The catalog makes no GL call, so the parent process may use it.
const Fault *fault_get_by_index(int index);
const Fault *fault_find_by_name(const char *name); // NULL if there is none
const char *fault_get_name(const Fault *fault);
const char *fault_get_doc(const Fault *fault);
Feature fault_get_feature(const Fault *fault);

// The fault applies in every context of the process until it is removed.
typedef struct FaultInjection FaultInjection;
FaultInjection *fault_inject(const Fault *fault);
void fault_remove(FaultInjection *injection); // accepts NULL

// A survey finds the faults that would alter a call, and lets none of them do so.
typedef struct FaultSurvey FaultSurvey;
FaultSurvey *fault_survey_begin(void);

// The result so far, by the catalog's index. Other threads may be inside GL calls.
bool fault_survey_is_applicable(const FaultSurvey *survey, int index);

typedef struct {
    const Fault *items[FAULT_COUNT]; // in the catalog's order
    int count;
} FaultList;

// Frees the survey.
FaultList fault_survey_end(FaultSurvey *survey);
