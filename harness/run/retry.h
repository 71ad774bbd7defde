// When a case gets a second attempt, and what two attempts mean together.
#pragma once

#include "run/pool.h"

// `repeat_all`: confirm every image, even one that equals its golden.
Retry retry_choose(const CaseResult *result, bool repeat_all);

// Sets result->repeatable, and makes the result flaky when the attempts disagree.
void retry_combine(CaseResult *result, Retry retry, const CaseResult *second);
