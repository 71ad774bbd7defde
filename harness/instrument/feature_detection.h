// Finds the GL features that a workload uses, from the state at each of its calls. No GL header.
#pragma once

#include "instrument/feature.h"

typedef struct FeatureDetector FeatureDetector;

// Observes every context of the process.
FeatureDetector *feature_detection_begin(void);

// The features so far. Other threads may be inside GL calls.
FeatureSet feature_detection_get_features(const FeatureDetector *detector);

// Frees the detector.
FeatureSet feature_detection_end(FeatureDetector *detector);
