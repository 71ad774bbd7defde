// The keys of cases.json that make a case an application or a trace.
#pragma once

#include "base/value.h"

enum { APPLICATION_DEFAULT_FRAME = 10 };

typedef enum { FRAME_END_UNSET, FRAME_END_SWAP, FRAME_END_FINISH, FRAME_END_READBACK } FrameEnd;

// The values are X11's button numbers.
typedef enum { BUTTON_UNSET, BUTTON_LEFT, BUTTON_MIDDLE, BUTTON_RIGHT } PointerButton;

typedef struct {
    int frame;
    int frame_count; // for which `key` or `button` is held; 0 means 1
    char *key, *text;
    NumberList move, click;
    PointerButton button;
    Value scroll; // steps up, or [steps right, steps up]
} InputSpec;

typedef struct {
    StringList command;
    char *trace, *directory;
    StringMap env;
    FrameEnd frame_end;
    LIST(InputSpec) input;
} ApplicationSpec;

DECLARE_RECORD(ApplicationSpec, application_spec)

static inline bool application_spec_is_set(const ApplicationSpec *spec) {
    return spec->command.items || spec->trace;
}

// Whether `command` or `env` has the placeholder {name}.
bool application_spec_uses_parameter(const ApplicationSpec *spec, const char *name);

// Replaces the placeholders in `command` and `env` with `values`. {{name}} becomes the text {name},
// and a shell's ${name} is no placeholder. Fails on a placeholder that has no value.
bool application_spec_expand(ApplicationSpec *spec, const ValueMap *values, GError **error);
