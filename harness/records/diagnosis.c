#include "records/diagnosis.h"

DEFINE_ENUM(Stage, "cpu", "transfer", "vertex", "setup", "fragment", "texture", "framebuffer",
            "compute", "mixed", "inconclusive");

static DEFINE_RECORD(WorkSummary, FIELD(WorkSummary, draws, "draws", FIELD_ALWAYS),
                     FIELD(WorkSummary, dispatches, "dispatches", FIELD_ALWAYS),
                     FIELD(WorkSummary, transfers, "transfers", FIELD_ALWAYS),
                     FIELD(WorkSummary, primitives, "primitives", FIELD_ALWAYS),
                     FIELD(WorkSummary, samples, "samples", FIELD_ALWAYS));

static DEFINE_RECORD(ExperimentResult, FIELD(ExperimentResult, name, "name", FIELD_REQUIRED),
                     FIELD(ExperimentResult, ratio, "ratio"), FIELD(ExperimentResult, low, "low"),
                     FIELD(ExperimentResult, high, "high"),
                     FIELD_OF(ExperimentResult, counters, WorkSummary, "counters"),
                     FIELD(ExperimentResult, note, "note"));

static DEFINE_RECORD(StageResult, FIELD_OF(StageResult, stage, Stage, "stage", FIELD_REQUIRED),
                     FIELD(StageResult, share, "share", FIELD_ALWAYS),
                     FIELD(StageResult, low, "low", FIELD_ALWAYS),
                     FIELD(StageResult, high, "high", FIELD_ALWAYS),
                     FIELD(StageResult, gain_ms, "gain_ms", FIELD_ALWAYS),
                     FIELD_LIST(StageResult, experiments, ExperimentResult, "experiments",
                                FIELD_ALWAYS),
                     FIELD(StageResult, remedies, "remedies"));

DEFINE_RECORD(DiagnosisResult,
              FIELD_OF(DiagnosisResult, bottleneck, Stage, "bottleneck", FIELD_REQUIRED),
              FIELD(DiagnosisResult, name, "name"), FIELD(DiagnosisResult, ms, "ms", FIELD_ALWAYS),
              FIELD(DiagnosisResult, round_count, "rounds", FIELD_ALWAYS),
              FIELD_OF(DiagnosisResult, counters, WorkSummary, "counters", FIELD_ALWAYS),
              FIELD_LIST(DiagnosisResult, stages, StageResult, "stages"),
              FIELD_LIST(DiagnosisResult, passes, DiagnosisResult, "passes"),
              FIELD(DiagnosisResult, note, "note"));

static DEFINE_RECORD(PointBottleneck,
                     FIELD_OF(PointBottleneck, stage, Stage, NULL, FIELD_SHORTHAND));

static DEFINE_RECORD(SweepPoint, FIELD_MAP(SweepPoint, params, Value, "params", FIELD_REQUIRED),
                     FIELD(SweepPoint, ms, "ms"), FIELD(SweepPoint, low, "low"),
                     FIELD(SweepPoint, high, "high"), FIELD(SweepPoint, setup_ms, "setup_ms"),
                     FIELD(SweepPoint, compile_ms, "compile_ms"),
                     FIELD_OF(SweepPoint, bottleneck, PointBottleneck, "bottleneck"));

static DEFINE_RECORD(SweepCost, FIELD(SweepCost, param, "param", FIELD_REQUIRED),
                     FIELD(SweepCost, ms_per_unit, "ms_per_unit"), FIELD(SweepCost, low, "low"),
                     FIELD(SweepCost, high, "high"), FIELD(SweepCost, fit, "fit"),
                     FIELD_MAP(SweepCost, other_params, Value, "at", FIELD_ALWAYS));

static DEFINE_RECORD(SweepCrossover, FIELD(SweepCrossover, param, "param", FIELD_REQUIRED),
                     FIELD_LIST(SweepCrossover, between, Value, "between"),
                     FIELD_OF(SweepCrossover, from, Stage, "from", FIELD_REQUIRED),
                     FIELD_OF(SweepCrossover, to, Stage, "to", FIELD_REQUIRED),
                     FIELD_MAP(SweepCrossover, other_params, Value, "at", FIELD_ALWAYS));

DEFINE_RECORD(SweepResult, FIELD(SweepResult, varied_keys, "vary", FIELD_ALWAYS),
              FIELD(SweepResult, axis, "axis"), FIELD(SweepResult, axis_point_count, "axis_points"),
              FIELD(SweepResult, round_count, "rounds"),
              FIELD_LIST(SweepResult, points, SweepPoint, "points", FIELD_ALWAYS),
              FIELD_LIST(SweepResult, costs, SweepCost, "costs"),
              FIELD_LIST(SweepResult, crossovers, SweepCrossover, "crossovers"));
