// A diagnosis as text for the console.
#pragma once

#include <stdio.h>

#include "records/diagnosis.h"

// Passes show their experiments if `verbose`.
void diagnosis_print(FILE *stream, const char *case_name, const DiagnosisResult *diagnosis,
                     bool verbose);
