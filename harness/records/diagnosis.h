// The results of `diagnose` and `sweep`. Bounds are those of confidence intervals.
#pragma once

#include "base/value.h"

// A pipeline stage, or a verdict that names none.
typedef enum {
    STAGE_CPU,
    STAGE_TRANSFER,
    STAGE_VERTEX,
    STAGE_SETUP,
    STAGE_FRAGMENT,
    STAGE_TEXTURE,
    STAGE_FRAMEBUFFER,
    STAGE_COMPUTE,
    STAGE_COUNT,
    STAGE_MIXED = STAGE_COUNT,
    STAGE_INCONCLUSIVE,
} Stage;

typedef struct {
    double draws, dispatches, transfers, primitives, samples;
} WorkSummary;

typedef struct {
    char *name;
    OptionalNumber ratio, low, high; // of its time to the unchanged frame's; unset if it failed
    WorkSummary *counters;
    char *note;
} ExperimentResult;

typedef struct {
    Stage stage;
    double share, low, high, gain_ms;
    LIST(ExperimentResult) experiments;
    StringList remedies;
} StageResult;

typedef struct DiagnosisResult DiagnosisResult;

// Of a frame or of one of its passes.
struct DiagnosisResult {
    Stage bottleneck;
    char *name; // of a pass
    double ms;
    int round_count;
    WorkSummary counters;
    LIST(StageResult) stages; // the largest share first
    LIST(DiagnosisResult) passes;
    char *note;
};

typedef struct {
    Stage stage;
} PointBottleneck;

typedef struct {
    ValueMap params;
    OptionalNumber ms, low, high, setup_ms, compile_ms;
    PointBottleneck *bottleneck; // NULL where the point was not diagnosed
} SweepPoint;

// The slope along one numeric axis.
typedef struct {
    char *param;
    OptionalNumber ms_per_unit, low, high, fit;
    ValueMap other_params;
} SweepCost;

typedef struct {
    char *param;
    ValueList between;
    Stage from, to;
    ValueMap other_params;
} SweepCrossover;

typedef struct {
    StringList varied_keys;
    char *axis; // the first, which changes fastest
    int axis_point_count, round_count;
    LIST(SweepPoint) points;
    LIST(SweepCost) costs;
    LIST(SweepCrossover) crossovers;
} SweepResult;

DECLARE_ENUM(Stage, stage)
DECLARE_RECORD(DiagnosisResult, diagnosis_result)
DECLARE_RECORD(SweepResult, sweep_result)
