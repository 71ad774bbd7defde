#include "shader_test/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_whitespace(char c) {
    return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == '\r';
}

static bool ends_line(char c) {
    return c == '\n' || c == '\0';
}

static bool continues_word(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

const char *skip_whitespace(const char *cursor) {
    return is_whitespace(*cursor) ? cursor + strspn(cursor, " \t\v\f\r") : cursor;
}

bool scan_end(const char *cursor) {
    cursor = skip_whitespace(cursor);
    cursor = *cursor == ';' ? skip_whitespace(cursor + 1) : cursor;
    return ends_line(*cursor) || *cursor == '#' || (cursor[0] == '/' && cursor[1] == '/');
}

bool scan_literal(const char **cursor, const char *literal, size_t length) {
    const char *start = skip_whitespace(*cursor);
    if (*start != *literal || strncmp(start, literal, length) != 0 ||
        (continues_word(literal[length - 1]) && continues_word(start[length])))
        return false;
    *cursor = start + length;
    return true;
}

bool scan_keyword(const char **cursor, const char *keyword) {
    return scan_literal(cursor, keyword, strlen(keyword));
}

bool scan_word(const char **cursor, Span *word) {
    const char *start = skip_whitespace(*cursor), *end = start;
    while (!is_whitespace(*end) && !ends_line(*end) && *end != '#' && *end != ';')
        end++;
    *word = (Span){start, (int)(end - start)};
    *cursor = end > start ? end : *cursor;
    return end > start;
}

Span scan_rest(const char *cursor) {
    cursor = skip_whitespace(cursor);
    const char *end = strchrnul(cursor, '\n');
    while (end > cursor && is_whitespace(end[-1]))
        end--;
    return (Span){cursor, (int)(end - cursor)};
}

static void store_bits(guint64 bits, int size, void *value) {
    if (size == 1)
        memcpy(value, &(guint8){(guint8)bits}, 1);
    else if (size == 2)
        memcpy(value, &(guint16){(guint16)bits}, 2);
    else if (size == 4)
        memcpy(value, &(guint32){(guint32)bits}, 4);
    else
        memcpy(value, &bits, 8);
}

// Half of a typical file is hexadecimal, and strtoull() takes several times as long over it.
static const char *read_hexadecimal(const char *start, int size, void *value) {
    guint64 bits = 0;
    const char *end = start;
    for (; g_ascii_isxdigit(*end); end++) {
        if (bits >> (size < 4 ? 8 * size - 4 : 60)) // files rely on 32-bit values wrapping
            return NULL;
        bits = bits << 4 | (guint64)((*end & 15) + 9 * (*end >> 6));
    }
    store_bits(bits, size, value);
    return end > start ? end : NULL;
}

// As in C, a value may be given by its signed or its unsigned reading.
static const char *read_integer(const char *start, int size, void *value) {
    char *end = NULL;
    errno = 0;
    guint64 bits = strtoull(start, &end, 0), max = G_MAXUINT64 >> (64 - 8 * size);
    store_bits(bits, size, value);
    end += end > start && *end == 'u';
    return !errno && (*start == '-' ? 0 - bits <= max / 2 + 1 : bits <= max) ? end : NULL;
}

static const char *read_float(const char *start, int size, void *value) {
    char *end = NULL;
    double number = g_ascii_strtod(start, &end);
    if (size == sizeof number)
        memcpy(value, &number, sizeof number);
    else
        memcpy(value, &(float){(float)number}, sizeof(float));
    return end;
}

bool scan_scalar(const char **cursor, Scalar scalar, void *value) {
    const char *start = skip_whitespace(*cursor), *end = NULL;
    if (ends_line(*start))
        return false;
    if (start[0] == '0' && (start[1] == 'x' || start[1] == 'X'))
        end = read_hexadecimal(start + 2, scalar.size, value);
    else if (scalar.kind == SCALAR_FLOAT || scalar.kind == SCALAR_DOUBLE)
        end = read_float(start, scalar.size, value);
    else
        end = read_integer(start, scalar.size, value);
    if (!end || end == start || continues_word(*end) || *end == '.')
        return false;
    *cursor = end;
    return true;
}

bool scan_int(const char **cursor, int *value) {
    return scan_scalar(cursor, (Scalar){SCALAR_SIGNED, sizeof *value}, value);
}

// By Comparison.
static const char *const comparisons[] = {"", "<", "==", "<=", ">", "!=", ">="};

bool scan_comparison(const char **cursor, Comparison *comparison) {
    for (int i = G_N_ELEMENTS(comparisons) - 1; i > 0; i--)
        if (scan_keyword(cursor, comparisons[i])) {
            *comparison = (Comparison)i;
            return true;
        }
    return false;
}

bool comparison_holds(Comparison comparison, long double observed, long double expected) {
    return ((comparison & ORDER_LESS) && observed < expected) ||
           ((comparison & ORDER_EQUAL) && observed == expected) ||
           ((comparison & ORDER_GREATER) && observed > expected);
}

const char *comparison_get_name(Comparison comparison) {
    return comparisons[comparison];
}

static int compare_span(Span span, const char *text) {
    int order = strncmp(span.start, text, (size_t)span.length);
    return order ? order : -(text[span.length] != '\0');
}

bool span_equals(Span span, const char *text) {
    return compare_span(span, text) == 0;
}

static bool strip_prefix(Span *span, const char *prefix) {
    int length = (int)strlen(prefix);
    if (span->length < length || memcmp(span->start, prefix, (size_t)length) != 0)
        return false;
    *span = (Span){span->start + length, span->length - length};
    return true;
}

static bool strip_dimension(Span *span, int *dimension) {
    if (span->length == 0 || *span->start < '2' || *span->start > '4')
        return false;
    *dimension = *span->start - '0';
    *span = (Span){span->start + 1, span->length - 1};
    return true;
}

bool span_to_shape(Span span, Shape *shape) {
    static const struct {
        const char *single, *vector, *matrix;
        Scalar scalar;
    } families[] = {{"double", "dvec", "dmat", {SCALAR_DOUBLE, 8}},
                    {"float", "vec", "mat", {SCALAR_FLOAT, 4}},
                    {"int", "ivec", NULL, {SCALAR_SIGNED, 4}},
                    {"uint", "uvec", NULL, {SCALAR_UNSIGNED, 4}},
                    {"int64_t", "i64vec", NULL, {SCALAR_SIGNED, 8}},
                    {"uint64_t", "u64vec", NULL, {SCALAR_UNSIGNED, 8}}};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        *shape = (Shape){families[i].scalar, 1, 1};
        if (span_equals(span, families[i].single))
            return true;
        if (strip_prefix(&span, families[i].vector))
            return strip_dimension(&span, &shape->rows) && span.length == 0;
        if (families[i].matrix && strip_prefix(&span, families[i].matrix)) {
            bool sized = strip_dimension(&span, &shape->columns);
            shape->rows = shape->columns;
            return sized && (!strip_prefix(&span, "x") || strip_dimension(&span, &shape->rows)) &&
                   span.length == 0;
        }
    }
    return false;
}

typedef struct {
    const char *name;
    guint value;
} Enum;

static int compare_enum(const void *span, const void *entry) {
    return compare_span(*(const Span *)span, ((const Enum *)entry)->name);
}

bool span_to_enum(Span span, int *value) {
    static const Enum sorted[] = {
#include "gl_enums.inc"
    };
    const Enum *found = bsearch(&span, sorted, G_N_ELEMENTS(sorted), sizeof *sorted, compare_enum);
    if (found)
        *value = (int)found->value;
    return found != NULL;
}
