// The statistics, against tables and against seeded simulations.
#include <glib.h>
#include <math.h>

#include "perf/paired.h"
#include "tests/unit/unit.h"

static double normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static void student_matches_the_tables(void **state) {
    (void)state;
    assert_float_equal(stats_student(1, 0.05), 12.706, 0.001);
    assert_float_equal(stats_student(2, 0.05), 4.303, 0.001);
    assert_float_equal(stats_student(5, 0.01), 4.032, 0.001);
    assert_float_equal(stats_student(30, 0.001), 3.646, 0.001);
}

static void the_medians_interval_covers_skewed_samples(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int missed = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double samples[60];
        size_t count = 6 + (size_t)trial % 54;
        for (size_t i = 0; i < count; i++)
            samples[i] = exp(normal(random));
        Estimate median = stats_median(samples, count, 0.05);
        missed += median.low > 1 || median.high < 1;
    }
    assert_in_range(missed, 20, 100);
}

// Plays a comparison to its end, as `bench` does, with one round in ten disturbed.
static TimingVerdict simulate_comparison(GRand *random, double ratio, double noise,
                                         unsigned cases) {
    double rounds[16];
    PairedEstimate estimate = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(rounds) && !estimate.is_significant; i++) {
        rounds[i] = log(ratio) + normal(random) * noise * (g_rand_double(random) < 0.1 ? 5 : 1);
        estimate = paired_estimate_ratio(rounds, i + 1, 0.02, cases);
    }
    return estimate.verdict;
}

static void equal_sides_raise_few_alarms_however_noisy(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int alarms = 0;
    for (int trial = 0; trial < 1000; trial++)
        alarms += simulate_comparison(random, 1, 0.01 * (1 + trial % 10), 1) == TIMING_SLOWER;
    assert_in_range(alarms, 0, 10);
}

static void four_percent_is_caught_both_ways(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int right = 0;
    for (int trial = 0; trial < 200; trial++)
        right += simulate_comparison(random, trial % 2 ? 1.04 : 1 / 1.04, 0.01, 20) ==
                 (trial % 2 ? TIMING_SLOWER : TIMING_FASTER);
    assert_in_range(right, 190, 200);
}

static void a_large_but_noisy_gain_is_not_the_same(void **state) {
    (void)state;
    const double rounds[] = {-0.9, -1.2, -1.7, -2.2, -2.6, -1.0};
    assert_int_equal(paired_estimate_ratio(rounds, G_N_ELEMENTS(rounds), 0.02, 200).verdict,
                     TIMING_FASTER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_matches_the_tables),
        cmocka_unit_test(the_medians_interval_covers_skewed_samples),
        cmocka_unit_test(equal_sides_raise_few_alarms_however_noisy),
        cmocka_unit_test(four_percent_is_caught_both_ways),
        cmocka_unit_test(a_large_but_noisy_gain_is_not_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
