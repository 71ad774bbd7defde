#include "instrument/feature.h"

static const struct {
    const char *name;
    int version;
} features[] = {
#define X(constant, name, gl) {name, gl},
    FEATURES(X)
#undef X
};

const char *feature_get_name(Feature feature) {
    return features[feature].name;
}

int feature_get_version(Feature feature) {
    return features[feature].version;
}
