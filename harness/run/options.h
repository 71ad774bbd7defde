// What the command line says about a run. cli/options.c fills it in.
#pragma once

#include "base/value.h"

typedef struct {
    const char *program; // as it was called, for commands that repeat a case
    char *suite;         // NULL: the nearest
    char *driver;        // NULL: the default
    char **env_given;
    StringMap env; // the same, parsed
    char **set;
    char *fault;
    char *output_directory;
    int jobs;
    double timeout_seconds;
    gboolean json;
    char *shuffle_seed;
    char *shard;
    int shard_index, shard_count; // from 1; both 0 without --shard
    char *durations;
    gboolean resume;
    char *baseline, **skips, **flakes; // files of expectations
    ValueMap command_options;          // the command's own, which shards must agree on

    // The baseline of a comparison.
    char *against, *against_driver;
    char **against_env_given;
    char **allow_broken_baseline; // patterns of cases
    gboolean allow_inconclusive;
} Options;

static inline bool options_have_baseline_driver(const Options *options) {
    return options->against_driver || options->against_env_given;
}

static inline bool options_have_baseline(const Options *options) {
    return options->against || options_have_baseline_driver(options);
}
