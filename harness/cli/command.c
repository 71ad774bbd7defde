#include "cli/command.h"

int command_run(const Call *call, RunBody *body, void *data, GError **error) {
    Run *run = run_begin(call->command->name, &call->options, error);
    if (!run)
        return EXIT_BAD_INPUT;
    g_autoptr(GError) stopped = NULL;
    body(run, call, data, &stopped);
    return run_end(run, stopped);
}
