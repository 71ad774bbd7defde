// The tokens of a .shader_test line.
//
// Each function skips whitespace, and advances `*cursor` only on a match. None goes
// past the end of the line.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { SCALAR_FLOAT, SCALAR_DOUBLE, SCALAR_SIGNED, SCALAR_UNSIGNED } ScalarKind;

typedef struct {
    ScalarKind kind;
    int size; // in bytes
} Scalar;

// A GLSL type. A vector has one column.
typedef struct {
    Scalar scalar;
    int columns, rows;
} Shape;

// The orders of observed to expected that a comparison accepts, as a set.
typedef enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 } Comparison;

typedef struct {
    const char *start;
    int length;
} Span;

const char *skip_whitespace(const char *cursor);

// Whether nothing is left but a semicolon or a comment.
bool scan_end(const char *cursor);

// One punctuation mark, or one whole word.
bool scan_literal(const char **cursor, const char *literal, size_t length);
bool scan_keyword(const char **cursor, const char *keyword);

// Everything up to the next whitespace.
bool scan_word(const char **cursor, Span *word);

// The rest of the line, without whitespace at either end.
Span scan_rest(const char *cursor);

// Stores `scalar.size` bytes. Hexadecimal gives the bits of the value, whatever its type.
bool scan_scalar(const char **cursor, Scalar scalar, void *value);
bool scan_int(const char **cursor, int *value);

bool scan_comparison(const char **cursor, Comparison *comparison);

// A long double holds any 64-bit integer exactly.
bool comparison_holds(Comparison comparison, long double observed, long double expected);
const char *comparison_get_name(Comparison comparison);

bool span_equals(Span span, const char *text);

// float, ivec2, dmat3x4, u64vec3 and so on.
bool span_to_shape(Span span, Shape *shape);

// The value of a name such as GL_RGBA8.
bool span_to_enum(Span span, int *value);
