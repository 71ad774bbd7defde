#include "gl/dispatch_table.h"

#include "instrument/entry_points.h"

static const DispatchSlot slots[] = {
#define SLOT(name) {(GlFunction *)&glad_##name, COMMAND_##name},
#include "glad_slots.inc"
};

bool dispatch_table_load(void) {
    if (!gladLoadGL(instrument_find_driver_function))
        return false;
    instrument_manage_dispatch_table(slots, sizeof slots / sizeof *slots);
    return true;
}
