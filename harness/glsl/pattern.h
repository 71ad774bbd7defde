// Patterns over preprocessed tokens. A pattern is a list of elements, separated by spaces:
//
//   gl_Position  (  =   that token
//   pow|exp|atomic*     one of these tokens, as in glsl_token_matches(); captured
//   $identifier         any identifier; captured
//   $argument           tokens with balanced brackets, up to ',', ';' or a closing bracket;
//   captured $expression         the same, including commas; captured $arguments          the same
//   as $expression, but may be empty; captured $not(1|2|3)         asserts that the next token is
//   none of these $use                asserts that the next token is neither being declared nor a
//   member
//
// Captures are numbered from 1, and capture 0 is the whole match. Matching never backtracks, so
// a search takes linear time. An invalid pattern is a programming error, and fails an assertion.
//
// Example: "$use pow|exp ( $arguments )" matches a call of pow() or exp().
#pragma once

#include "glsl/token.h"

enum { GLSL_MAX_CAPTURE_COUNT = 10 };

typedef struct {
    size_t start, end; // token indices; `end` is exclusive
} GlslRange;

typedef struct {
    GlslRange captures[GLSL_MAX_CAPTURE_COUNT];
} GlslMatch;

// A compiled pattern, bound to a whole shader's tokens.
typedef struct GlslMatcher GlslMatcher;

GlslMatcher *glsl_matcher_new(GlslTokens tokens, const char *pattern);
void glsl_matcher_free(GlslMatcher *matcher);

// Finds the first match within `range`.
bool glsl_matcher_find(const GlslMatcher *matcher, GlslRange range, GlslMatch *match);

// Finds the first match in `tokens`. `match` may be NULL.
bool glsl_find_pattern(GlslTokens tokens, const char *pattern, GlslMatch *match);

// The assertion $use, for the token at `index`.
bool glsl_is_use(GlslTokens tokens, size_t index);
