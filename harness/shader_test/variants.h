// The flags by which commands.def distinguishes commands that share a handler.
#pragma once

enum { DRAW_INSTANCED = 1, DRAW_ORTHO = 2, DRAW_PATCH = 4, DRAW_TEXTURED = 8 };
enum { PROBE_RGB = 1, PROBE_RELATIVE = 2, PROBE_INTEGER = 4, PROBE_WARN = 8 };
enum { COUNTER_BINDING = 1 };
