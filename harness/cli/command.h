// A command of the program. A file cmd_NAME.c defines `const Command command_NAME`.
#pragma once

#include "run/run.h"

#define DEFAULT_OUT "glassay-out"

// The shared options that a command takes. Each keeps one meaning everywhere.
typedef enum {
    OPTION_SUITE = 1 << 0,
    OPTION_DRIVER = 1 << 1, // --driver, --env
    OPTION_SET = 1 << 2,    // --set, --fault
    OPTION_OUT = 1 << 3,
    OPTION_TIMEOUT = 1 << 4,
    OPTION_RUNNER = 1 << 5, // what the parallel runner offers: --shuffle, --resume, ...
    OPTION_JSON = 1 << 6,
    OPTION_AGAINST = 1 << 7,        // --against, --allow-broken-baseline
    OPTION_AGAINST_DRIVER = 1 << 8, // --against-driver, --against-env
    OPTION_JOBS = 1 << 9,
    OPTION_SHARD = 1 << 10,
    OPTION_SKIPS = 1 << 11,
    OPTION_INCONCLUSIVE = 1 << 12,

    OPTIONS_DRAW =
        OPTION_SUITE | OPTION_DRIVER | OPTION_SET | OPTION_TIMEOUT | OPTION_JOBS | OPTION_JSON,
    OPTIONS_RUN = OPTION_OUT | OPTION_TIMEOUT | OPTION_JOBS | OPTION_SHARD | OPTION_SKIPS |
                  OPTION_RUNNER | OPTION_JSON,
} OptionGroup;

// What the words after "--" are.
typedef enum {
    PROGRAM_NONE,    // more arguments
    PROGRAM_AS_CASE, // a program and its arguments, which count as the argument that names a case
    PROGRAM_EXTRA,   // the same, besides the arguments
} ProgramRole;

typedef struct Command Command;

typedef struct {
    const Command *command;
    int argc;
    char **argv;
    // Set by command_parse():
    Options options;
    char **arguments; // never NULL
    int argument_count;
    char **program_words; // after "--", for a command with a `program_role`; else NULL
    // Set by a command with `writes_results`, when a usage error must leave the output directory as
    // it is.
    bool preserves_output;
} Call;

struct Command {
    const char *name;
    const char *arguments; // for the usage line: "[PATTERN...]"
    const char *summary;
    const char *help; // what --help prints below the options: details, then examples
    int min_arguments, max_arguments; // -1 for no limit
    unsigned options;                 // OptionGroup flags
    ProgramRole program_role;
    bool writes_results; // in --out, where a usage error therefore invalidates the last run
    // Calls command_parse() first. Returns the exit status; with `error` set, that is ignored, the
    // call is a usage error and the status is 2.
    int (*run)(Call *call, GError **error);
};

// Parses the shared options and the command's own (may be NULL). --help prints and exits.
bool command_parse(Call *call, const GOptionEntry *command_entries, GError **error);

// The work of a command that makes a run. What it puts in `error` is recorded as what stopped it.
typedef void RunBody(Run *run, const Call *call, void *data, GError **error);

// Begins the run, calls `body`, ends the run and returns its exit status. Sets `error` only if the
// run could not begin.
int command_run(const Call *call, RunBody *body, void *data, GError **error);

void command_clear(Call *call);
