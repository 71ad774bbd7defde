// Where along a sweep the bottleneck moves from one stage to another. A diagnosis costs far more
// than a timing, so each line of the first axis is diagnosed at its ends and then bisected.
#include "perf/sweep.h"
#include "run/cases.h"

static const double seconds_per_point = 1.5;

typedef struct {
    const Sweep *sweep;
    Worker *worker;
    SweepResult *result;
    GError **error;
} Search;

// STAGE_INCONCLUSIVE for a point that was not diagnosed.
static Stage get_stage(const Search *search, guint point) {
    const PointBottleneck *bottleneck = search->result->points.items[point].bottleneck;
    return bottleneck ? bottleneck->stage : STAGE_INCONCLUSIVE;
}

static bool diagnose_point(const Search *search, guint point) {
    g_auto(DiagnoseRequest) request = {.seconds = seconds_per_point};
    g_auto(DiagnoseReply) reply = {0};
    if (!sweep_build_request(search->sweep, point, &request.base, search->error) ||
        !worker_call(search->worker, &job_type_diagnose, &request, &reply,
                     search->sweep->options->timeout_seconds, search->error))
        return false;
    if (!worker_is_alive(search->worker))
        return FAIL(search->error, "diagnosing a point: %s; --no-stages leaves that out",
                    case_result_get_message(&reply.result));
    PointBottleneck found = {reply.diagnosis ? reply.diagnosis->bottleneck : STAGE_INCONCLUSIVE};
    search->result->points.items[point].bottleneck = g_memdup2(&found, sizeof found);
    return true;
}

static bool bisect_points(const Search *search, guint low, guint high) {
    if (high - low < 2 || get_stage(search, low) == get_stage(search, high))
        return true;
    guint middle = (low + high) / 2;
    return diagnose_point(search, middle) && bisect_points(search, low, middle) &&
           bisect_points(search, middle, high);
}

static void append_axis_value(ValueList *values, const Axis *axis, guint point) {
    g_autoptr(Value) value = value_parse(grid_value(axis, point));
    value_assign(LIST_APPEND(values), value);
}

static void add_crossovers(const Search *search, const Axis *axis, guint first) {
    guint previous = first;
    for (guint point = first; point < first + axis->values->len; point++) {
        Stage from = get_stage(search, previous), to = get_stage(search, point);
        if (to >= STAGE_COUNT)
            continue;
        if (from < STAGE_COUNT && from != to) {
            SweepCrossover *crossover = LIST_APPEND(&search->result->crossovers);
            *crossover = (SweepCrossover){g_strdup(axis->name), .from = from, .to = to,
                                          .other_params =
                                              sweep_list_params(search->sweep->grid, point, axis)};
            append_axis_value(&crossover->between, axis, previous);
            append_axis_value(&crossover->between, axis, point);
        }
        previous = point;
    }
}

bool sweep_find_crossovers(const Sweep *sweep, SweepResult *result, GError **error) {
    const Axis *axis = sweep->grid->axes->pdata[0];
    if (!axis->numeric || axis->values->len < 2)
        return true;
    g_autoptr(Worker) worker = cases_open_worker(sweep->suite, sweep->options, error);
    const Search search = {sweep, worker, result, error};
    for (guint first = 0; worker && first < sweep->grid->points; first += axis->values->len) {
        guint last = first + axis->values->len - 1;
        if (!diagnose_point(&search, first) || !diagnose_point(&search, last) ||
            !bisect_points(&search, first, last))
            return false;
        add_crossovers(&search, axis, first);
    }
    return worker != NULL;
}
