#include "preload/entry_points.h"

#include "instrument/commands.h"

long entry_points_ignore_call(void) {
    return 0;
}

void entry_points_load_driver(GlFunctionLoader loader) {
    static DispatchSlot slots[GL_COMMAND_COUNT];
    instrument_load_driver(loader);
    for (GlCommand command = 0; command < (GlCommand)GL_COMMAND_COUNT; command++) {
        GlFunction function = instrument_find_driver_function(command_names[command]);
        if (function)
            entry_point_slots[command] = function;
        slots[command] = (DispatchSlot){&entry_point_slots[command], command};
    }
    instrument_manage_dispatch_table(slots, GL_COMMAND_COUNT);
}
