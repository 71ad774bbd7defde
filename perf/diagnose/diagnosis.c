#include "perf/diagnose/diagnosis.h"

#include <math.h>

#include "base/clock.h"
#include "perf/diagnose/diagnosis_steps.h"
#include "perf/diagnose/summary.h"

enum {
    MIN_INCONCLUSIVE_ROUNDS = 16, // while there is no verdict, even if they exceed a short budget
    // On a noisy machine, a sample has as many frames as these two limits allow.
    MAX_NOISY_FRAMES_PER_SAMPLE = 4,
    MAX_NOISY_SAMPLE_MS = 45,
    CONVERGENCE_TIMEOUT_MS = 2000, // after it, a significant verdict needs no precise shares
};

static const double max_quiet_noise = 0.08;
static const double frame_budget_fraction = 0.6; // of the remaining time, if passes follow
static const double minor_pass_fraction = 0.1;   // of the frame; few rounds are added for less

static bool has_work(const Diagnosis *diagnosis, int scope) {
    for (int kind = 0; kind < WORK_KIND_COUNT; kind++)
        if (get_baseline_counters(diagnosis, scope)->call_counts[kind] > 0)
            return true;
    return false;
}

static bool has_pass_converged(const Diagnosis *diagnosis, int scope, double elapsed_ms) {
    const Samples *samples = &diagnosis->samples[scope];
    Analysis analysis = analyze_samples(samples);
    bool has_verdict = analysis.bottleneck != STAGE_INCONCLUSIVE;
    if (get_median_baseline_ms(samples) <
        minor_pass_fraction * get_median_baseline_ms(&diagnosis->samples[FRAME_SCOPE]))
        return has_verdict || elapsed_ms >= CONVERGENCE_TIMEOUT_MS / 4.0;
    return analysis.is_significant || analysis.is_precise ||
           (has_verdict && elapsed_ms > CONVERGENCE_TIMEOUT_MS);
}

// A share near the threshold between one stage and "mixed" may never be significant, nor a noisy
// one precise.
static bool has_converged(const Diagnosis *diagnosis, const Analysis *frame, bool per_pass,
                          double elapsed_ms) {
    if (!per_pass)
        return frame->is_significant + frame->is_precise + (elapsed_ms > CONVERGENCE_TIMEOUT_MS) >=
               2;
    for (int scope = FIRST_PASS_SCOPE; scope < get_scope_count(&diagnosis->scopes); scope++)
        if (has_work(diagnosis, scope) && !has_pass_converged(diagnosis, scope, elapsed_ms))
            return false;
    return true;
}

// Measures at least one round. `budget_fraction` is the part of the remaining time to use.
static bool measure_rounds(Diagnosis *diagnosis, bool per_pass, double budget_fraction) {
    double start_ms = clock_ms(), used_ms = start_ms - diagnosis->options.start_ms;
    double budget_ms = budget_fraction * (diagnosis->options.budget_seconds * 1000 - used_ms);
    double max_ms = fmax(budget_ms, budget_fraction * (DEFAULT_DIAGNOSIS_SECONDS * 1000 - used_ms));
    const Samples *frame = &diagnosis->samples[FRAME_SCOPE];
    Analysis analysis = {0};
    for (int round_count = 1; round_count <= MAX_ROUNDS; round_count++) {
        if (!diagnosis_measure_round(diagnosis, &analysis, round_count - 1, per_pass))
            return false;
        analysis = analyze_samples(frame);
        if (!per_pass && round_count < MIN_ROUNDS &&
            !diagnosis_enable_follow_ups(diagnosis, &analysis))
            return false;
        double elapsed_ms = clock_ms() - start_ms;
        double next_end_ms = elapsed_ms + elapsed_ms / round_count;
        if (frame->noise > max_quiet_noise)
            diagnosis->frames_per_sample = (int)fmax(
                diagnosis->frames_per_sample,
                fmin(MAX_NOISY_FRAMES_PER_SAMPLE, MAX_NOISY_SAMPLE_MS / diagnosis->measurement_ms));
        bool is_inconclusive = !per_pass && analysis.bottleneck == STAGE_INCONCLUSIVE;
        bool needs_round = round_count < (is_inconclusive ? MIN_INCONCLUSIVE_ROUNDS : MIN_ROUNDS);
        if (needs_round ? next_end_ms > max_ms
                        : next_end_ms > budget_ms ||
                              has_converged(diagnosis, &analysis, per_pass, elapsed_ms))
            break;
    }
    return true;
}

static int count_passes_with_work(const Diagnosis *diagnosis) {
    int count = 0;
    for (int scope = FIRST_PASS_SCOPE; scope < get_scope_count(&diagnosis->scopes); scope++)
        count += has_work(diagnosis, scope);
    return count;
}

// Unless `were_measured`, there is one pass with work, whose samples are the frame's.
static void summarize_passes(const Diagnosis *diagnosis, bool were_measured,
                             DiagnosisResult *result) {
    for (int scope = FIRST_PASS_SCOPE; scope < get_scope_count(&diagnosis->scopes); scope++) {
        if (!has_work(diagnosis, scope))
            continue;
        DiagnosisResult *pass = LIST_APPEND(&result->passes);
        pass->name = g_utf8_make_valid(diagnosis->scopes.pass_names[scope - FIRST_PASS_SCOPE], -1);
        summarize_samples(&diagnosis->samples[were_measured ? scope : FRAME_SCOPE], pass);
    }
}

static bool run_diagnosis(Diagnosis *diagnosis, DiagnosisResult *result) {
    const DiagnosisOptions *options = &diagnosis->options;
    if (!diagnosis_calibrate(diagnosis))
        return false;
    bool per_pass = options->per_pass && count_passes_with_work(diagnosis) > 1;
    double start_ms = clock_ms();
    if (!measure_rounds(diagnosis, false, per_pass ? frame_budget_fraction : 1))
        return false;
    summarize_samples(&diagnosis->samples[FRAME_SCOPE], result);
    LIST_ENSURE(&result->passes);
    double round_ms = (clock_ms() - start_ms) / result->round_count;
    double deadline_ms =
        options->start_ms + fmax(options->budget_seconds, DEFAULT_DIAGNOSIS_SECONDS) * 1000;
    if (per_pass && round_ms > deadline_ms - clock_ms()) {
        result->note = g_strdup("no time was left for the passes");
        return true;
    }
    if (per_pass && !measure_rounds(diagnosis, true, 1))
        return false;
    if (options->per_pass)
        summarize_passes(diagnosis, per_pass, result);
    return true;
}

DiagnosisResult *diagnose_workload(Workload *workload, DiagnosisOptions options) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Diagnosis *diagnosis = g_new0(Diagnosis, 1);
    diagnosis->workload = workload;
    diagnosis->options = options;
    diagnosis->random = random;
    g_autoptr(DiagnosisResult) result = g_new0(DiagnosisResult, 1);
    bool is_complete = run_diagnosis(diagnosis, result);
    for (int scope = 0; scope < MAX_SCOPES; scope++)
        number_list_clear(&diagnosis->baseline_differences[scope]);
    return is_complete ? g_steal_pointer(&result) : NULL;
}
