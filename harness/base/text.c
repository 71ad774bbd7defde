#include "base/text.h"

#include <stdbool.h>
#include <string.h>

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_sized_new(strlen(valid));
    for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        if (c == 0xfffe || c == 0xffff)
            g_string_append_unichar(out, 0xfffd);
        else if (g_unichar_iscntrl(c) && c != '\n' && c != '\t')
            g_string_append_printf(out, "\\x%02x", c);
        else
            g_string_append_unichar(out, c);
    }
    return g_string_free(out, false);
}

void text_print_line(FILE *stream, const char *prefix, const char *format, va_list args) {
    g_autofree char *text = g_strdup_vprintf(format, args);
    g_autofree char *printable = text_printable(text);
    fprintf(stream, "%s%s\n", prefix, printable);
}

char *text_shell_word(const char *text) {
    bool plain = *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%")];
    return plain ? g_strdup(text) : g_shell_quote(text);
}

int text_edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    g_autofree char *x = g_ascii_strdown(a, (gssize)strnlen(a, LONGEST));
    g_autofree char *y = g_ascii_strdown(b, (gssize)strnlen(b, LONGEST));
    int rows = (int)strlen(x), columns = (int)strlen(y), edits[LONGEST + 1][LONGEST + 1];
    edits[rows][columns] = 0;
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            int least = i + j;
            if (i > 0 && j > 0)
                least = MIN(edits[i - 1][j - 1] + (x[i - 1] != y[j - 1]),
                            MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1])
                least = MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = least;
        }
    return edits[rows][columns];
}

char *text_suggestion(const char *name, const GPtrArray *valid) {
    const char *nearest = NULL;
    int least = G_MAXINT;
    for (guint i = 0; i < valid->len; i++) {
        int distance = text_edit_distance(name, valid->pdata[i]);
        if (distance < least) {
            least = distance;
            nearest = valid->pdata[i];
        }
    }
    return nearest ? g_strdup_printf("; did you mean '%s'?", nearest) : g_strdup("");
}

int text_compare(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}
