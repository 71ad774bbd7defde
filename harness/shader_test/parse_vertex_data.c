// The lines of [vertex data]: one of column headings, then one for each vertex.
#include <glad/gl.h>
#include <string.h>

#include "shader_test/parser.h"

enum { MAX_COLUMNS = 256 };

static bool parse_stored_type(Parser *parser, Span name, Column *column) {
    static const struct {
        const char *name;
        GLenum type;
        Scalar scalar;
    } types[] = {{"float", GL_FLOAT, {SCALAR_FLOAT, 4}},
                 {"half", GL_HALF_FLOAT, {SCALAR_FLOAT, 4}}, // only parsed, never uploaded
                 {"double", GL_DOUBLE, {SCALAR_DOUBLE, 8}},
                 {"int", GL_INT, {SCALAR_SIGNED, 4}},
                 {"uint", GL_UNSIGNED_INT, {SCALAR_UNSIGNED, 4}},
                 {"short", GL_SHORT, {SCALAR_SIGNED, 2}},
                 {"ushort", GL_UNSIGNED_SHORT, {SCALAR_UNSIGNED, 2}},
                 {"byte", GL_BYTE, {SCALAR_SIGNED, 1}},
                 {"ubyte", GL_UNSIGNED_BYTE, {SCALAR_UNSIGNED, 1}}};
    const char *names[G_N_ELEMENTS(types) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        names[i] = types[i].name;
        if (span_equals(name, types[i].name)) {
            column->stored = types[i].scalar;
            column->stored_type = types[i].type;
            return types[i].type != GL_HALF_FLOAT ||
                   parser_mark_unsupported(parser, "vertex type", name);
        }
    }
    return parser_fail_unknown(parser, "unknown vertex type", name, names);
}

// Splits `text` at its slashes, and returns the number of parts, of which the first four are kept.
static int split_heading(Span text, Span parts[4]) {
    const char *start = text.start, *end = text.start + text.length;
    for (int count = 0;; count++) {
        const char *slash = memchr(start, '/', (size_t)(end - start));
        if (count < 4)
            parts[count] = (Span){start, (int)((slash ? slash : end) - start)};
        if (!slash)
            return count + 1;
        start = slash + 1;
    }
}

static bool parse_digit(Span text, int min, int max, int *digit) {
    *digit = text.length == 1 ? *text.start - '0' : -1;
    return *digit >= min && *digit <= max;
}

// NAME/STORED_TYPE/GLSL_TYPE[/MATRIX_COLUMN], with a count instead of the GLSL type in old files.
static bool parse_column(Parser *parser, Span heading) {
    VertexData *data = &parser->script->vertices;
    Span parts[4] = {{0}};
    int count = split_heading(heading, parts);
    Column column = {.offset = data->stride};
    if (count < 3 || count > 4 || parts[0].length == 0 ||
        (count == 4 && !parse_digit(parts[3], 0, 3, &column.matrix_column)))
        return parser_fail(parser, "expected NAME/TYPE/GLSL_TYPE[/COLUMN] and found", heading);
    if (!parse_stored_type(parser, parts[1], &column))
        return false;
    Shape shape = {.scalar = column.stored};
    if (!parse_digit(parts[2], 1, 4, &shape.rows) && !span_to_shape(parts[2], &shape))
        return parser_fail_glsl_type(parser, parts[2]);
    if (shape.scalar.size == 8 && shape.scalar.kind != SCALAR_DOUBLE)
        return parser_fail(parser, "a column cannot have the 64-bit integer type", parts[2]);
    if (data->columns->len == MAX_COLUMNS)
        return parser_fail(parser, "more than 256 columns, at", heading);
    column.name = parser_intern(parser, parts[0]);
    column.read_as = shape.scalar.kind;
    column.count = shape.rows;
    data->stride += column.count * column.stored.size;
    g_array_append_val(data->columns, column);
    return true;
}

static bool parse_row(Parser *parser, const char *cursor) {
    VertexData *data = &parser->script->vertices;
    g_byte_array_set_size(data->bytes, data->bytes->len + (guint)data->stride);
    guint8 *destination = data->bytes->data + data->bytes->len - data->stride;
    for (guint i = 0; i < data->columns->len; i++) {
        const Column *column = &g_array_index(data->columns, Column, i);
        for (int k = 0; k < column->count; k++, destination += column->stored.size)
            if (!scan_scalar(&cursor, column->stored, destination))
                return parser_fail(parser, "a missing or wrong value in the column",
                                   scan_rest(column->name));
    }
    data->rows++;
    return scan_end(cursor) || parser_fail(parser, "more values than columns:", scan_rest(cursor));
}

bool parse_vertex_data(Parser *parser, const char *line) {
    if (parser->script->vertices.columns->len > 0)
        return parse_row(parser, line);
    for (Span heading; scan_word(&line, &heading);)
        if (!parse_column(parser, heading))
            return false;
    return true;
}
