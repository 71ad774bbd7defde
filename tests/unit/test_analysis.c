// Verdicts from synthetic samples, whose true shares are known.
#include <math.h>

#include "perf/diagnose/gain.h"
#include "tests/unit/unit.h"

static void set_ratios(Samples *samples, ExperimentId id, double ratio, double noise,
                       GRand *random) {
    ExperimentSamples *measured = &samples->experiments[id];
    *measured = (ExperimentSamples){.is_applicable = true, .ratio_count = samples->round_count};
    for (int i = 0; i < samples->round_count; i++)
        measured->ratios[i] = ratio + (noise > 0 ? g_rand_double_range(random, -noise, noise) : 0);
}

// The times of a driver in which no stage overlaps another.
static Samples *create_additive_samples(const double *share, int round_count, double noise,
                                        GRand *random) {
    static const struct {
        ExperimentId id;
        Stage removed_stage;
    } sequence[] = {{NO_FETCHES, STAGE_TEXTURE},
                    {TRIVIAL_SHADER, STAGE_FRAGMENT},
                    {NO_PIXELS, STAGE_FRAMEBUFFER},
                    {RASTERIZER_DISCARD, STAGE_SETUP},
                    {ONE_PRIMITIVE, STAGE_VERTEX}};
    Samples *samples = g_new0(Samples, 1);
    samples->round_count = round_count;
    samples->noise = noise;
    double ratio = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(sequence); i++)
        set_ratios(samples, sequence[i].id, ratio -= share[sequence[i].removed_stage], noise,
                   random);
    set_ratios(samples, NO_TRANSFERS, 1 - share[STAGE_TRANSFER], noise, random);
    set_ratios(samples, NO_DISPATCHES, 1 - share[STAGE_COMPUTE], noise, random);
    set_ratios(samples, CALLS_ONLY, share[STAGE_CPU], noise, random);
    return samples;
}

static void every_stage_is_named_and_intervals_contain_the_true_share(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int covered_count = 0, iteration_count = 200;
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        Stage planted = (Stage)(iteration % STAGE_COUNT);
        double share[STAGE_COUNT], other_shares = 0;
        for (Stage stage = 0; stage < STAGE_COUNT; stage++)
            other_shares += share[stage] =
                stage == planted ? 0 : g_rand_double_range(random, 0, 0.06);
        share[planted] = 1 - other_shares;
        g_autofree Samples *samples = create_additive_samples(share, 15, 0.05, random);
        Analysis analysis = analyze_samples(samples);
        assert_int_equal(analysis.bottleneck, planted);
        assert_true(analysis.is_significant);
        Estimate found = analysis.shares[planted];
        covered_count += found.low <= share[planted] && share[planted] <= found.high;
    }
    assert_in_range(covered_count, iteration_count * 9 / 10, iteration_count - 1);
}

static void two_large_stages_are_mixed_and_noise_is_inconclusive(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    const double share[STAGE_COUNT] = {
        [STAGE_VERTEX] = 0.5, [STAGE_TEXTURE] = 0.45, [STAGE_CPU] = 0.05};
    g_autofree Samples *quiet = create_additive_samples(share, 9, 0.01, random);
    assert_int_equal(analyze_samples(quiet).bottleneck, STAGE_MIXED);
    for (int round_count = 1; round_count <= 6; round_count++) {
        g_autofree Samples *noisy = create_additive_samples(share, round_count, 0.5, random);
        assert_int_equal(analyze_samples(noisy).bottleneck, STAGE_INCONCLUSIVE);
        assert_false(analyze_samples(noisy).is_significant);
    }
}

static void two_inconsistent_rounds_are_inconclusive(void **state) {
    (void)state;
    g_autofree Samples *samples =
        create_additive_samples((double[STAGE_COUNT]){[STAGE_SETUP] = 1}, 2, 0, NULL);
    assert_int_equal(analyze_samples(samples).bottleneck, STAGE_SETUP);
    set_ratios(samples, NO_DISPATCHES, 0.6, 0, NULL);
    assert_int_equal(analyze_samples(samples).bottleneck, STAGE_INCONCLUSIVE);
}

static void a_cheaper_call_is_not_charged_to_shading(void **state) {
    (void)state;
    g_autofree Samples *samples =
        create_additive_samples((double[STAGE_COUNT]){[STAGE_CPU] = 1}, 5, 0, NULL);
    set_ratios(samples, NO_FETCHES, 0.2, 0, NULL); // without samplers, every draw binds less
    set_ratios(samples, SHORT_NO_FETCHES, 0.2, 0, NULL);
    Analysis analysis = analyze_samples(samples);
    assert_int_equal(analysis.bottleneck, STAGE_CPU);
    assert_true(analysis.shares[STAGE_TEXTURE].high < 1e-9);
    assert_true(analysis.shares[STAGE_FRAGMENT].high < 1e-9);
}

static void a_slow_variant_is_not_charged_to_the_framebuffer(void **state) {
    (void)state;
    const double share[STAGE_COUNT] = {[STAGE_FRAMEBUFFER] = 0.3, [STAGE_VERTEX] = 0.7};
    g_autofree Samples *samples = create_additive_samples(share, 5, 0, NULL);
    set_ratios(samples, TRIVIAL_SHADER, 1.5, 0, NULL);
    assert_true(fabs(analyze_samples(samples).shares[STAGE_FRAMEBUFFER].value - 0.3) < 1e-9);
}

static void a_counter_deviation_or_failure_is_inconclusive(void **state) {
    (void)state;
    const double share[STAGE_COUNT] = {[STAGE_TEXTURE] = 0.9, [STAGE_FRAGMENT] = 0.1};
    g_autofree Samples *samples = create_additive_samples(share, 5, 0, NULL);
    assert_int_equal(analyze_samples(samples).bottleneck, STAGE_TEXTURE);
    samples->experiments[NO_FETCHES].deviation = (CounterDeviation){"samples", 0.1};
    assert_int_equal(analyze_samples(samples).bottleneck, STAGE_INCONCLUSIVE);
    samples->experiments[NO_FETCHES] =
        (ExperimentSamples){.is_applicable = true, .has_failed = true};
    assert_int_equal(analyze_samples(samples).bottleneck, STAGE_INCONCLUSIVE);
}

static void an_unchanged_program_is_not_charged_to_the_framebuffer(void **state) {
    (void)state;
    g_autofree Samples *samples =
        create_additive_samples((double[STAGE_COUNT]){[STAGE_FRAMEBUFFER] = 1}, 5, 0, NULL);
    samples->experiments[TRIVIAL_SHADER].unchanged_program_count = 1;
    assert_int_equal(analyze_samples(samples).bottleneck, STAGE_INCONCLUSIVE);
}

static void draws_that_need_a_dispatch_are_not_counted_as_compute(void **state) {
    (void)state;
    const double share[STAGE_COUNT] = {[STAGE_FRAGMENT] = 0.9, [STAGE_COMPUTE] = 0.1};
    g_autofree Samples *samples = create_additive_samples(share, 5, 0, NULL);
    set_ratios(samples, NO_DISPATCHES, 0, 0, NULL);
    set_ratios(samples, SHORT_NO_DISPATCHES, 0, 0, NULL);
    Analysis analysis = analyze_samples(samples);
    assert_int_equal(analysis.bottleneck, STAGE_FRAGMENT);
    assert_true(fabs(analysis.shares[STAGE_COMPUTE].value - 0.1) < 1e-9);
}

static double compute_gain(const Samples *samples, Stage stage) {
    Analysis analysis = analyze_samples(samples);
    return estimate_gain(samples, &analysis, stage);
}

static void concurrent_work_limits_the_cpu_gain(void **state) {
    (void)state;
    g_autofree Samples *samples =
        create_additive_samples((double[STAGE_COUNT]){[STAGE_CPU] = 1}, 5, 0, NULL);
    assert_float_equal(compute_gain(samples, STAGE_CPU), 1, 1e-6);
    set_ratios(samples, LARGE_CALLS, 0.45, 0, NULL);
    set_ratios(samples, SHORT_LARGE_CALLS, 0.05, 0, NULL);
    assert_float_equal(compute_gain(samples, STAGE_CPU), 0.6, 1e-6);
}

static void a_gain_adds_at_most_the_share_of_the_related_stage(void **state) {
    (void)state;
    const double share[STAGE_COUNT] = {
        [STAGE_TEXTURE] = 0.6, [STAGE_FRAGMENT] = 0.1, [STAGE_VERTEX] = 0.3};
    g_autofree Samples *samples = create_additive_samples(share, 5, 0, NULL);
    set_ratios(samples, NO_COORDINATES, 0.35, 0, NULL);
    assert_float_equal(compute_gain(samples, STAGE_TEXTURE), 0.65, 1e-6);
    set_ratios(samples, NO_COORDINATES, 0, 0, NULL); // the linker has stripped the vertex work too
    assert_float_equal(compute_gain(samples, STAGE_TEXTURE), 0.7, 1e-6);
    samples->experiments[NO_COORDINATES].deviation = (CounterDeviation){"samples", 0.1};
    assert_float_equal(compute_gain(samples, STAGE_TEXTURE), 0.6, 1e-6);
    assert_float_equal(compute_gain(samples, STAGE_VERTEX), 0.3, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stage_is_named_and_intervals_contain_the_true_share),
        cmocka_unit_test(two_large_stages_are_mixed_and_noise_is_inconclusive),
        cmocka_unit_test(two_inconsistent_rounds_are_inconclusive),
        cmocka_unit_test(a_cheaper_call_is_not_charged_to_shading),
        cmocka_unit_test(a_slow_variant_is_not_charged_to_the_framebuffer),
        cmocka_unit_test(a_counter_deviation_or_failure_is_inconclusive),
        cmocka_unit_test(an_unchanged_program_is_not_charged_to_the_framebuffer),
        cmocka_unit_test(draws_that_need_a_dispatch_are_not_counted_as_compute),
        cmocka_unit_test(concurrent_work_limits_the_cpu_gain),
        cmocka_unit_test(a_gain_adds_at_most_the_share_of_the_related_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
