#include "base/error.h"

#include <stdio.h>

#include "base/text.h"

void error_set(GError **error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(g_quark_from_string("glassay"), 0, format, args));
    va_end(args);
}

void notice(const char *format, ...) {
    va_list args;
    va_start(args, format);
    text_print_line(stderr, "glassay: ", format, args);
    va_end(args);
}
