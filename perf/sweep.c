#include "perf/sweep.h"

#include <math.h>

#include "base/clock.h"
#include "perf/stats.h"
#include "perf/timer.h"
#include "run/cases.h"

// Six rounds are the fewest that give a median a 95% interval.
enum { MIN_ROUNDS = 7, MAX_ROUNDS = 400, WARM_BELOW_MS = 10 };
static const double alpha = 0.05, max_relative_width = 0.02;

typedef struct {
    Timer timer;
    double samples[MAX_ROUNDS];
} Point;

typedef struct {
    const Sweep *sweep;
    Point *points;
    size_t rounds;
    guint failed; // the point that stopped the sweep
} Measurement;

bool sweep_build_request(const Sweep *sweep, guint point, JobRequest *request, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) varied = grid_assignments(sweep->grid, point, NULL);
    if (sweep->options->set)
        g_strv_builder_addv(builder, (const char **)sweep->options->set);
    g_strv_builder_addv(builder, (const char **)varied);
    g_auto(GStrv) set = g_strv_builder_end(builder);
    request->fault = g_strdup(sweep->options->fault);
    request->spec =
        suite_build_case_spec(sweep->suite, suite_get_case(sweep->suite, 0), set, error);
    return request->spec != NULL;
}

ValueMap sweep_list_params(const Grid *grid, guint point, const Axis *except) {
    ValueMap params = {0};
    for (guint i = 0; i < grid->axes->len; i++) {
        const Axis *axis = grid->axes->pdata[i];
        g_autoptr(Value) value = value_parse(grid_value(axis, point));
        for (char **key = axis->keys; axis != except && *key; key++)
            value_map_set(&params, *key, value);
    }
    return params;
}

static bool open_points(Measurement *measurement, Worker *worker, GError **error) {
    for (measurement->failed = 0; measurement->failed < measurement->sweep->grid->points;
         measurement->failed++) {
        Timer *timer = &measurement->points[measurement->failed].timer;
        *timer = (Timer){worker, (int)measurement->failed, .options = measurement->sweep->options};
        g_auto(TimingRequest) request = {0};
        if (!sweep_build_request(measurement->sweep, measurement->failed, &request.base, error) ||
            !timer_open(timer, &request, error))
            return false;
    }
    return true;
}

static bool is_precise(const Measurement *measurement) {
    for (guint i = 0; i < measurement->sweep->grid->points; i++) {
        Estimate ms = stats_median(measurement->points[i].samples, measurement->rounds, alpha);
        if (ms.high - ms.low > ms.value * max_relative_width)
            return false;
    }
    return true;
}

// Every round visits every point once, in a new order, so that drift falls on all alike.
static bool measure_rounds(Measurement *measurement, GError **error) {
    guint count = measurement->sweep->grid->points, order[GRID_MAX_POINTS] = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double deadline = clock_ms() + measurement->sweep->seconds * 1000;
    for (; measurement->rounds < MIN_ROUNDS ||
           (measurement->rounds < MAX_ROUNDS && clock_ms() < deadline && !is_precise(measurement));
         measurement->rounds++) {
        for (guint i = 0; i < count; i++) {
            guint other = (guint)g_rand_int_range(random, 0, (gint32)i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        for (guint i = 0; i < count; i++) {
            Point *point = &measurement->points[measurement->failed = order[i]];
            double ms = point->timer.reply.frame_ms;
            if (!timer_sample(&point->timer, timer_get_batch_size(ms), ms < WARM_BELOW_MS,
                              &point->samples[measurement->rounds], error))
                return false;
        }
    }
    return true;
}

// A line is fitted to each round, so the interval reflects the noise between rounds.
static void add_cost(const Measurement *measurement, const Axis *axis, guint first,
                     SweepResult *result) {
    double x[GRID_MAX_POINTS], y[GRID_MAX_POINTS], slopes[MAX_ROUNDS], fits[MAX_ROUNDS];
    guint count = axis->values->len;
    for (size_t round = 0; round < measurement->rounds; round++) {
        for (guint i = 0; i < count; i++) {
            x[i] = grid_amount(axis, first + i * axis->stride);
            y[i] = measurement->points[first + i * axis->stride].samples[round];
        }
        slopes[round] = stats_slope(x, y, count, &fits[round]);
        if (!isfinite(slopes[round]))
            return;
    }
    Estimate slope = stats_median(slopes, measurement->rounds, alpha);
    *LIST_APPEND(&result->costs) =
        (SweepCost){g_strdup(axis->name),
                    timer_round(slope.value),
                    timer_round(slope.low),
                    timer_round(slope.high),
                    timer_round(stats_quantile(fits, measurement->rounds, 0.5)),
                    sweep_list_params(measurement->sweep->grid, first, axis)};
}

static void summarize_points(const Measurement *measurement, SweepResult *result) {
    const Grid *grid = measurement->sweep->grid;
    for (guint i = 0; i < grid->points; i++) {
        const Point *point = &measurement->points[i];
        const CaseTiming *timing = &point->timer.reply.result.timing;
        Estimate ms = stats_median(point->samples, measurement->rounds, alpha);
        *LIST_APPEND(&result->points) = (SweepPoint){.params = sweep_list_params(grid, i, NULL),
                                                     .ms = timer_round(ms.value),
                                                     .low = timer_round(ms.low),
                                                     .high = timer_round(ms.high),
                                                     .setup_ms = timing->setup_ms,
                                                     .compile_ms = timing->compile_ms};
    }
    result->round_count = (int)measurement->rounds;
    LIST_ENSURE(&result->costs);
    for (guint i = 0; i < grid->axes->len; i++) {
        const Axis *axis = grid->axes->pdata[i];
        for (guint point = 0; axis->numeric && point < grid->points; point++)
            if (grid_position(axis, point) == 0)
                add_cost(measurement, axis, point, result);
    }
}

static bool time_points(const Sweep *sweep, RunResults *results, CaseResult *result,
                        GError **error) {
    g_autoptr(Worker) worker = cases_open_worker(sweep->suite, sweep->options, error);
    if (!worker)
        return false;
    results->driver = driver_info_copy(worker_get_driver(worker));
    g_autofree Point *points = g_new0(Point, sweep->grid->points);
    Measurement measurement = {.sweep = sweep, .points = points};
    bool ok = open_points(&measurement, worker, error) && measure_rounds(&measurement, error);
    if (ok) {
        summarize_points(&measurement, results->sweep);
    } else if (!*error) {
        g_auto(GStrv) assignments = grid_assignments(sweep->grid, measurement.failed, NULL);
        g_autofree char *location = g_strjoinv(" ", assignments);
        timer_copy_failure(&points[measurement.failed].timer, result);
        string_format(&result->message, "at %s: %s", location, case_result_get_message(result));
    }
    for (guint i = 0; i < sweep->grid->points; i++)
        timer_clear(&points[i].timer);
    return ok;
}

bool sweep_run(const Sweep *sweep, RunResults *results, CaseResult *result, GError **error) {
    const Axis *first = sweep->grid->axes->pdata[0];
    results->sweep = g_new(SweepResult, 1);
    *results->sweep =
        (SweepResult){.axis = g_strdup(first->name), .axis_point_count = (int)first->values->len};
    for (guint i = 0; i < sweep->grid->axes->len; i++)
        for (char **key = ((Axis *)sweep->grid->axes->pdata[i])->keys; *key; key++)
            string_list_append(&results->sweep->varied_keys, *key);
    if (!time_points(sweep, results, result, error))
        return !*error;
    LIST_ENSURE(&results->sweep->crossovers);
    return !sweep->stages || sweep_find_crossovers(sweep, results->sweep, error);
}
