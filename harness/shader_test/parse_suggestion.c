// The command pattern nearest to a malformed line, as an error message shows it.
#include <string.h>

#include "base/text.h"
#include "shader_test/parser.h"

static const char *get_placeholder(char code) {
    static const struct {
        const char *codes, *placeholder;
    } placeholders[] = {{"insb", "INT"},   {"AB", "INT..."}, {"fFd", "FLOAT"}, {"c", "COMPARISON"},
                        {"ex", "GL_NAME"}, {"k", "KEYWORD"}, {"t", "TARGET"},  {"T", "TYPE"},
                        {"v", "VALUE"},    {"w", "NAME"}};
    for (size_t i = 0; i < G_N_ELEMENTS(placeholders); i++)
        if (strchr(placeholders[i].codes, code))
            return placeholders[i].placeholder;
    return "VALUE...";
}

char *format_pattern(const char *pattern) {
    g_auto(GStrv) tokens = g_strsplit(pattern, " ", 0);
    GString *form = g_string_new(NULL);
    for (char **token = tokens; *token; token++) {
        size_t length = strlen(*token);
        char code = (*token)[length - 1];
        bool is_argument = **token == '%';
        for (int i = 0; i < (is_argument && length == 3 ? (*token)[1] - '0' : 1); i++) {
            if (i > 0 && code == 'F')
                g_string_append_c(form, ',');
            if (form->len && form->str[form->len - 1] != '(' && !strchr("),", **token))
                g_string_append_c(form, ' ');
            g_string_append(form, is_argument ? get_placeholder(code) : *token);
        }
    }
    return g_string_free(form, false);
}

static char *read_word(const char **cursor) {
    *cursor += strspn(*cursor, " \t(),");
    size_t length = strcspn(*cursor, " \t(),");
    *cursor += length;
    return g_strndup(*cursor - length, length);
}

// A misspelt keyword costs more than a missing or surplus argument.
int measure_form_distance(const char *line, const char *form) {
    enum { KEYWORD_EDIT_COST = 2, WRONG_ARGUMENT_COST = 4 };
    int distance = 0;
    for (const char *first = form; *line || *form;) {
        bool is_first = form == first;
        g_autofree char *actual = read_word(&line), *expected = read_word(&form);
        bool is_number = g_str_has_prefix(expected, "INT") || g_str_equal(expected, "FLOAT");
        if (*expected && !g_ascii_isupper(*expected))
            distance += KEYWORD_EDIT_COST * (1 + is_first) * text_edit_distance(actual, expected);
        else if (!*actual != !*expected)
            distance += !strstr(first, "...");
        else if (is_number && g_ascii_isalpha(*actual))
            distance += WRONG_ARGUMENT_COST;
    }
    return distance;
}
