#include "instrument/experiment/program_survey.h"

#include <math.h>
#include <stdlib.h>

#include "instrument/experiment/compatibility.h"
#include "instrument/memory.h"

enum { MAX_COUNTER_READS = 200 }; // in a frame, as each one waits for the driver

// A batch is a sequence of draws with one program.
struct ProgramSurvey {
    Observer observer;
    const ProgramBinding *binding;
    CounterObserver *counters;
    bool has_alpha_test;
    Program *batch_program;
    PipelineCounts batch_start_counts;
    int batch_count;
};

static void switch_batch(ProgramSurvey *survey, Program *next_program) {
    if (survey->batch_count++ >= MAX_COUNTER_READS)
        return;
    PipelineCounts totals = counters_read(survey->counters).pipeline;
    double counts[PIPELINE_COUNTER_COUNT];
    for (int i = 0; i < PIPELINE_COUNTER_COUNT; i++)
        counts[i] = (double)(totals.counts[i] - survey->batch_start_counts.counts[i]);
    Program *program = survey->batch_program;
    if (program) {
        program->primitive_count +=
            fmax(counts[PIPELINE_PRIMITIVES], counts[PIPELINE_VERTICES] / 6);
        // Invocations include discarded fragments, but also whole blocks along every edge.
        program->pixel_count +=
            fmax(counts[PIPELINE_SAMPLES], counts[PIPELINE_FRAGMENT_INVOCATIONS] / 8);
    }
    survey->batch_program = next_program;
    survey->batch_start_counts = totals;
}

static CallAction record_draw(void *data, GlCall *call) {
    (void)call;
    ProgramSurvey *survey = data;
    Program *program = survey->binding->program;
    program->draw_count++;
    program->alpha_affects_coverage |= gl->IsEnabled(GL_SAMPLE_ALPHA_TO_COVERAGE) ||
                                       (survey->has_alpha_test && gl->IsEnabled(GL_ALPHA_TEST));
    if (program != survey->batch_program)
        switch_batch(survey, program);
    return CALL_FORWARD;
}

ProgramSurvey *program_survey_attach(const ProgramBinding *binding, CounterObserver *counters) {
    ProgramSurvey *survey = memory_allocate(1, sizeof *survey);
    *survey = (ProgramSurvey){{OPERATION_BIT(DRAW), record_draw, .data = survey},
                              binding,
                              counters,
                              .has_alpha_test = is_compatibility_context()};
    instrument_attach_observer(&survey->observer);
    return survey;
}

void program_survey_detach(ProgramSurvey *survey) {
    switch_batch(survey, NULL);
    instrument_detach_observer(&survey->observer);
    free(survey);
}
