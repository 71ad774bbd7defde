// Like harness/instrument/, this file may run inside an application, and does not use GLib.
#include "workload/frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "instrument/experiment/run.h"
#include "instrument/memory.h"
#include "instrument/observer.h"

struct FrameRunner {
    FrameConfig config;
    CounterObserver *counter_observer; // NULL without counter groups
    Observer pass_observer;
    ExperimentCache *experiment_cache;
    ExperimentRun *experiment; // NULL without a change or a survey
    int finished_frame_count;
    long start_switch_count;
    double start_ms, start_cpu_ms;
    double pass_start_ms;
    Counters pass_start_counters;
    FrameResult result;
};

static long count_voluntary_switches(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static double read_clock_ms(const FrameRunner *runner) {
    return runner->experiment ? experiment_run_read_clock_ms(runner->experiment) : clock_ms();
}

static PassResult *ensure_pass_result(FrameResult *result, const char *name) {
    for (int i = 0; i < result->pass_count; i++)
        if (strncmp(result->passes[i].name, name, PASS_NAME_SIZE - 1) == 0)
            return &result->passes[i];
    if (result->pass_count < MAX_FRAME_PASSES) {
        PassResult *pass = &result->passes[result->pass_count++];
        snprintf(pass->name, sizeof pass->name, "%s",
                 result->pass_count == MAX_FRAME_PASSES ? "(the rest)" : name);
    }
    return &result->passes[result->pass_count - 1];
}

static void add_counter_difference(Counters *sum, const Counters *start, const Counters *end) {
    for (int i = 0; i < WORK_KIND_COUNT; i++) {
        sum->call_counts[i] += end->call_counts[i] - start->call_counts[i];
        sum->byte_counts[i] += end->byte_counts[i] - start->byte_counts[i];
    }
    for (int i = 0; i < PIPELINE_COUNTER_COUNT; i++) {
        sum->pipeline.counts[i] += end->pipeline.counts[i] - start->pipeline.counts[i];
        sum->pipeline.available[i] = end->pipeline.available[i];
    }
    sum->mapped_ms += end->mapped_ms - start->mapped_ms;
    sum->state_change_count += end->state_change_count - start->state_change_count;
    sum->uniform_update_count += end->uniform_update_count - start->uniform_update_count;
}

static void measure_pass(void *data, const PassEvent *event) {
    FrameRunner *runner = data;
    if (event->boundary != PASS_END)
        return;
    PassResult *pass = ensure_pass_result(&runner->result, event->name);
    if (runner->counter_observer) {
        Counters counters = counters_read(runner->counter_observer);
        add_counter_difference(&pass->counters, &runner->pass_start_counters, &counters);
        runner->pass_start_counters = counters;
    }
    gl->Finish();
    double now_ms = read_clock_ms(runner);
    pass->ms += now_ms - runner->pass_start_ms;
    runner->pass_start_ms = now_ms;
}

FrameRunner *frame_runner_new(void) {
    FrameRunner *runner = memory_allocate(1, sizeof *runner);
    runner->pass_observer = (Observer){.on_pass = measure_pass, .data = runner};
    runner->experiment_cache = experiment_cache_create(NULL);
    return runner;
}

void frame_runner_free(FrameRunner *runner) {
    experiment_cache_destroy(runner->experiment_cache);
    free(runner);
}

static ExperimentRun *begin_experiment(const FrameRunner *runner) {
    ExperimentChange change = runner->config.change;
    if (runner->config.survey_programs)
        return experiment_run_begin_survey(runner->experiment_cache, runner->counter_observer);
    return change.flags || change.variant ? experiment_run_begin(runner->experiment_cache, change)
                                          : NULL;
}

static void end_experiment(FrameRunner *runner) {
    experiment_run_end(runner->experiment);
    runner->experiment = NULL;
    runner->result.variant_coverage =
        experiment_cache_get_coverage(runner->experiment_cache, runner->config.change.variant);
    if (runner->config.survey_programs)
        runner->result.needed_variant_kinds =
            experiment_cache_find_needed_variants(runner->experiment_cache);
}

void frame_runner_begin(FrameRunner *runner, const FrameConfig *config) {
    runner->config = *config;
    runner->finished_frame_count = 0;
    runner->pass_start_counters = (Counters){0};
    runner->result = (FrameResult){0};
    runner->counter_observer =
        config->counter_groups ? counters_attach(config->counter_groups) : NULL;
    runner->experiment = begin_experiment(runner);
    if (config->per_pass)
        instrument_attach_observer(&runner->pass_observer);
    gl->Finish();
    runner->start_switch_count = count_voluntary_switches();
    runner->start_cpu_ms = clock_cpu_ms();
    runner->start_ms = runner->pass_start_ms = read_clock_ms(runner);
}

bool frame_runner_finish_frame(FrameRunner *runner) {
    gl->Finish();
    return ++runner->finished_frame_count < runner->config.frame_count;
}

void frame_runner_end(FrameRunner *runner, FrameResult *result) {
    FrameResult *measured = &runner->result;
    int frame_count = runner->finished_frame_count > 0 ? runner->finished_frame_count : 1;
    measured->ms = (read_clock_ms(runner) - runner->start_ms) / frame_count;
    measured->cpu_ms = (clock_cpu_ms() - runner->start_cpu_ms) / frame_count;
    measured->blocked = count_voluntary_switches() != runner->start_switch_count;
    for (int i = 0; i < measured->pass_count; i++)
        measured->passes[i].ms /= frame_count;
    if (runner->config.per_pass)
        instrument_detach_observer(&runner->pass_observer);
    if (runner->experiment)
        end_experiment(runner);
    if (runner->counter_observer)
        measured->counters = counters_detach(runner->counter_observer);
    *result = *measured;
}
