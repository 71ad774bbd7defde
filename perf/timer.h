// The parent's side of job_time.c: one case, set up in a worker, whose frames can be timed.
#pragma once

#include "run/options.h"
#include "run/worker.h"

typedef struct {
    Worker *worker; // not owned
    int slot;
    const Options *options;
    OptionalNumber unshared_ms; // the last sample without what other programs took
    TimingReply reply;          // to timer_open(); after any failure, the reply that says why
} Timer;

// These are false when the case fails, is skipped, crashes or hangs; `error` is set only when the
// whole command must stop.
bool timer_open(Timer *timer, TimingRequest *request, GError **error);

// The mean time of `frame_count` frames. With `warm_up`, one more is drawn first, to refill the
// caches.
bool timer_sample(Timer *timer, int frame_count, bool warm_up, double *ms, GError **error);

// How many frames make a sample long enough for the clock and the scheduler not to matter.
int timer_get_batch_size(double frame_ms);

void timer_clear(Timer *timer);

// Copies the status, message and log of a failed timer into a case's result.
void timer_copy_failure(const Timer *timer, CaseResult *result);

// To six significant digits, as timings are stored. An infinite bound is unset.
OptionalNumber timer_round(double number);
