// The lines of [test], matched against the patterns of commands.def.
#include <glad/gl.h>
#include <string.h>

#include "shader_test/parser.h"
#include "shader_test/variants.h"

enum { MAX_ATTACHMENTS = 8, MAX_COMPARED_BYTES = 512 };

static const struct {
    const char *pattern;
    int variant;
    bool unsupported;
} commands[] = {
#define COMMAND(pattern, handler, variant, effect) {pattern, variant, false},
#include "shader_test/commands.def"
#undef COMMAND
#define UNSUPPORTED(pattern) {pattern, 0, true},
#include "shader_test/unsupported_commands.def"
#undef UNSUPPORTED
};

typedef struct {
    Parser *parser;
    const char *cursor;
    Step step;
    int value_count, word_count;
    Span unknown;      // the first name that is not in the tables
    char unknown_code; // its code in the pattern
} Match;

static bool append_int(Match *match, int value) {
    match->step.ints[match->step.int_count++] = value;
    return true;
}

static bool match_int(Match *match, int min, int max) {
    int value = 0;
    return scan_int(&match->cursor, &value) && value >= min && value <= max &&
           append_int(match, value);
}

static bool match_values(Match *match, Scalar scalar, int count) {
    for (int i = 0; i < count; i++)
        if (!scan_scalar(&match->cursor, scalar,
                         (char *)&match->step.values + scalar.size * match->value_count++))
            return false;
    return true;
}

// Files in use give too few values or too many, so that is only a warning.
static bool match_uniform_values(Match *match) {
    const Shape *shape = &match->step.shape;
    int expected_count = shape->columns * shape->rows, actual_count = 0;
    for (Values extra; !scan_end(match->cursor); actual_count++) {
        if (actual_count > 0)
            scan_keyword(&match->cursor, ",");
        if (actual_count < expected_count ? !match_values(match, shape->scalar, 1)
                                          : !scan_scalar(&match->cursor, shape->scalar, &extra))
            return false;
    }
    match->step.has_wrong_value_count = actual_count != expected_count;
    return actual_count > 0;
}

static const char *const target_names[] = {"1D",      "2D",      "3D",        "Rect", "Cube",
                                           "1DArray", "2DArray", "CubeArray", NULL};

static bool parse_target(Span word, int *value) {
    static const int targets[] = {
        GL_TEXTURE_1D,       GL_TEXTURE_2D,       GL_TEXTURE_3D,       GL_TEXTURE_RECTANGLE,
        GL_TEXTURE_CUBE_MAP, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP_ARRAY};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (span_equals(word, target_names[i])) {
            *value = targets[i];
            return true;
        }
    return false;
}

// The %k arguments of piglit, for suggestions.
static const char *const keywords[] = {"nearest",
                                       "linear",
                                       "nearest_mipmap_nearest",
                                       "nearest_mipmap_linear",
                                       "linear_mipmap_nearest",
                                       "linear_mipmap_linear",
                                       "repeat",
                                       "clamp_to_edge",
                                       "clamp_to_border",
                                       "never",
                                       "less",
                                       "lequal",
                                       "equal",
                                       "notequal",
                                       "gequal",
                                       "greater",
                                       "always",
                                       "intensity",
                                       "luminance",
                                       "red",
                                       "green",
                                       "blue",
                                       "alpha",
                                       "smooth",
                                       "flat",
                                       NULL};

static bool parse_keyword(Span word, int *value) {
    g_autofree char *upper = g_ascii_strup(word.start, word.length);
    g_autofree char *name = g_strconcat("GL_", upper, NULL);
    return span_to_enum(scan_rest(name), value);
}

// Buffer commands call the 64-bit types int64 and uint64.
static bool parse_shape(Span word, Shape *shape) {
    return span_to_shape(word, shape) ||
           (span_equals(word, "int64") && span_to_shape(scan_rest("int64_t"), shape)) ||
           (span_equals(word, "uint64") && span_to_shape(scan_rest("uint64_t"), shape));
}

static bool match_name(Match *match, char code) {
    Span word;
    int value = 0;
    if (!scan_word(&match->cursor, &word))
        return false;
    if (code == 'w') {
        if (match->word_count < (int)G_N_ELEMENTS(match->step.words))
            match->step.words[match->word_count++] = parser_intern(match->parser, word);
        return true;
    }
    bool known = code == 'T'   ? parse_shape(word, &match->step.shape)
                 : code == 't' ? parse_target(word, &value)
                 : code == 'k' ? parse_keyword(word, &value)
                               : span_to_enum(word, &value);
    if (!known && !match->unknown.length) {
        match->unknown = word;
        match->unknown_code = code;
    }
    // An unknown GL name may be merely unsupported, so the rest of the line is checked too.
    if (!known && code == 'e' && g_ascii_strncasecmp(word.start, "GL", 2) == 0)
        return append_int(match, 0);
    return known && (code == 'T' || append_int(match, value));
}

static bool match_argument(Match *match, char code, bool first) {
    const Shape *shape = &match->step.shape;
    Comparison comparison = 0;
    switch (code) {
    case 'i':
        return match_int(match, G_MININT, G_MAXINT);
    case 'n':
        return match_int(match, 0, G_MAXINT);
    case 's':
        return match_int(match, 1, SCRIPT_MAX_SIDE);
    case 'b':
        return match_int(match, 0, SCRIPT_MAX_UNITS - 1);
    case 'A':
    case 'B':
        while (match->step.int_count < MAX_ATTACHMENTS && !scan_end(match->cursor))
            if (!match_int(match, code == 'A' ? -1 : 0, SCRIPT_MAX_UNITS - 1))
                return false;
        return match->step.int_count > 0;
    case 'x':
        return match_int(match, G_MININT, G_MAXINT) || match_name(match, 'e');
    case 'c':
        return scan_comparison(&match->cursor, &comparison) && append_int(match, (int)comparison);
    case 'F':
    case 'f':
        return (code == 'f' || first || scan_keyword(&match->cursor, ",")) &&
               match_values(match, (Scalar){SCALAR_FLOAT, sizeof(float)}, 1);
    case 'd':
        return match_values(match, (Scalar){SCALAR_DOUBLE, sizeof(double)}, 1);
    case 'v':
        return shape->columns * shape->rows == 1 && match_values(match, shape->scalar, 1);
    case 'V':
        return match_uniform_values(match);
    case 'r':
        if (scan_end(match->cursor))
            return false;
        match->cursor = strchrnul(match->cursor, '\n');
        return true;
    default:
        return match_name(match, code);
    }
}

static bool match_pattern(Match *match, const char *pattern) {
    while (*pattern) {
        size_t length = strcspn(pattern, " ");
        char code = pattern[length - 1];
        if (*pattern != '%' && !scan_literal(&match->cursor, pattern, length))
            return false;
        for (int i = 0; *pattern == '%' && i < (length == 3 ? pattern[1] - '0' : 1); i++)
            if (!match_argument(match, code, i == 0))
                return false;
        pattern += length + (pattern[length] == ' ');
    }
    return scan_end(match->cursor);
}

static bool fail_with_nearest_form(Parser *parser, Span text) {
    const char *line =
        parser_intern(parser, (Span){text.start, MIN(text.length, MAX_COMPARED_BYTES)});
    size_t nearest = 0;
    int min_distance = G_MAXINT;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *form = format_pattern(commands[i].pattern);
        int distance = measure_form_distance(line, form);
        if (distance < min_distance) {
            min_distance = distance;
            nearest = i;
        }
    }
    Match match = {.parser = parser, .cursor = text.start};
    match_pattern(&match, commands[nearest].pattern);
    if (match.unknown_code == 'T')
        return parser_fail_glsl_type(parser, match.unknown);
    if (match.unknown_code == 't')
        return parser_fail_unknown(parser, "unknown texture target", match.unknown, target_names);
    if (match.unknown_code == 'k')
        return parser_fail_unknown(parser, "unknown keyword", match.unknown, keywords);
    g_autofree char *form = format_pattern(commands[nearest].pattern);
    g_autofree char *hint = g_strdup_printf("; the nearest valid form is '%s'", form);
    return parser_fail_with_hint(parser, "malformed command", text, hint);
}

bool parse_command(Parser *parser, const char *line) {
    Span text = scan_rest(line);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (*commands[i].pattern != *line)
            continue;
        Match match = {parser, line,
                       .step = {(int)i, commands[i].variant, parser->line, .text = text}};
        if (!match_pattern(&match, commands[i].pattern))
            continue;
        if (match.unknown.length)
            return parser_report_enum(parser, match.unknown);
        if (commands[i].unsupported)
            return parser_mark_unsupported(parser, "command", text);
        g_array_append_val(parser->script->steps, match.step);
        return true;
    }
    return fail_with_nearest_form(parser, text);
}
