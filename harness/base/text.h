// Strings for people and for shells. The caller frees every result.
#pragma once

#include <glib.h>
#include <stdio.h>

static inline const char *text_or_empty(const char *text) {
    return text ? text : "";
}

// Valid UTF-8 with no control character but tab and newline: safe for terminals and XML 1.0.
char *text_printable(const char *text);

// Prints `prefix` and the formatted text as one printable line.
void text_print_line(FILE *stream, const char *prefix, const char *format, va_list args)
    G_GNUC_PRINTF(3, 0);

// One word for a POSIX shell, quoted only when it needs to be.
char *text_shell_word(const char *text);

// The edits between the first 64 bytes of each, ignoring case. Two swapped neighbours, the
// commonest typo, count as one.
int text_edit_distance(const char *a, const char *b);

// The end of an error about `name`: "; did you mean 'NEAREST'?", or "" when `valid` is empty.
char *text_suggestion(const char *name, const GPtrArray *valid);

// A g_ptr_array_sort() order for strings, the same in every locale.
int text_compare(const void *a, const void *b);
