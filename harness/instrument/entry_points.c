#include "instrument/entry_points.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "instrument/commands.h"

static union {
    GlFunctions by_name;
    GlFunction by_index[GL_CORE_COMMAND_COUNT];
} core_functions;

const GlFunctions *const gl = &core_functions.by_name;
GlFunction command_targets[GL_COMMAND_COUNT];

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static GlFunctionLoader driver_loader;
static int observer_counts[OPERATION_COUNT];
static const DispatchSlot *managed_slots;
static size_t managed_slot_count;

void instrument_load_driver(GlFunctionLoader loader) {
    driver_loader = loader;
    for (int i = 0; i < GL_CORE_COMMAND_COUNT; i++)
        core_functions.by_index[i] = command_targets[core_commands[i]] =
            loader(command_names[core_commands[i]]);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(left, right);
}

// Returns the command with its target resolved, or -1 if the library has no such command.
static ptrdiff_t resolve_command(const char *name) {
    const char *found =
        bsearch(name, command_names, GL_COMMAND_COUNT, GL_COMMAND_NAME_SIZE, compare_names);
    if (!found)
        return -1;
    ptrdiff_t command = (found - (const char *)command_names) / GL_COMMAND_NAME_SIZE;
    pthread_mutex_lock(&mutex);
    if (!command_targets[command])
        command_targets[command] = driver_loader(name);
    pthread_mutex_unlock(&mutex);
    return command;
}

GlFunction instrument_find_driver_function(const char *name) {
    ptrdiff_t command = resolve_command(name);
    return command < 0 ? driver_loader(name) : command_targets[command];
}

GlFunction instrument_find_wrapper(const char *name) {
    ptrdiff_t command = resolve_command(name);
    return command >= 0 && command_targets[command] ? command_wrappers[command] : NULL;
}

static bool needs_wrapper(const CommandInfo *info, OperationSet observed) {
    if (!info->is_tracked)
        return observed >> info->operation & 1;
    bool delimits_primitive =
        info->operation == OPERATION_DRAW || info->operation == OPERATION_END_PRIMITIVE;
    return !delimits_primitive || (observed & PRIMITIVE_OPERATIONS);
}

// A slot that holds neither pointer is NULL, because the driver lacks the function.
static void update_slots(void) {
    OperationSet observed = 0;
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        observed |= (OperationSet)(observer_counts[operation] > 0) << operation;
    for (size_t i = 0; i < managed_slot_count; i++) {
        GlCommand command = managed_slots[i].command;
        GlFunction *pointer = managed_slots[i].pointer;
        bool needed = needs_wrapper(&command_infos[command], observed);
        GlFunction wrapper = command_wrappers[command], target = command_targets[command];
        if (target && *pointer == (needed ? target : wrapper))
            *pointer = needed ? wrapper : target;
    }
}

void instrument_manage_dispatch_table(const DispatchSlot *slots, size_t slot_count) {
    pthread_mutex_lock(&mutex);
    managed_slots = slots;
    managed_slot_count = slot_count;
    update_slots();
    pthread_mutex_unlock(&mutex);
}

void entry_points_count_observers(OperationSet operations, int delta) {
    if (operations & OPERATION_BIT(DRAW))
        operations |= OPERATION_BIT(VERTEX); // dropped along with their glBegin()
    pthread_mutex_lock(&mutex);
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        if (operations >> operation & 1)
            observer_counts[operation] += delta;
    update_slots();
    pthread_mutex_unlock(&mutex);
}
