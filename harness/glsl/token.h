// GLSL tokens, and their conversion back to source text.
//
// This directory depends on libc alone and has no global state, because it is also loaded into
// applications. Sizes are bounded by the limits below; a failed allocation aborts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    GLSL_MAX_SOURCE_SIZE = 8 << 20,     // bytes of a shader with its includes
    GLSL_MAX_INCLUDE_COUNT = 4096,      // #include directives
    GLSL_MAX_EXPANSION_SIZE = 16 << 20, // bytes that macro expansion, or one rewrite, may copy
    GLSL_MAX_NESTING_DEPTH = 256,       // of #if, #include, macro arguments, expressions, matches
};

typedef enum {
    GLSL_TOKEN_END,        // terminates every sequence; its text is ""
    GLSL_TOKEN_IDENTIFIER, // keywords included
    GLSL_TOKEN_NUMBER,
    GLSL_TOKEN_PUNCTUATOR,
    GLSL_TOKEN_FILE_NAME, // the operand of #include, with its quotes
    GLSL_TOKEN_DIRECTIVE, // a whole #version, #extension, #pragma or #error line
    GLSL_TOKEN_INVALID,   // a character outside GLSL's character set
} GlslTokenKind;

enum {
    GLSL_FLAG_SPACE_BEFORE = 1 << 0,
    GLSL_FLAG_DIRECTIVE_START = 1 << 1, // the first token of a directive
    GLSL_FLAG_IN_DIRECTIVE = 1 << 2,    // any token of a directive
    GLSL_FLAG_NOT_EMITTED = 1 << 3,     // from a file that only an inactive branch includes
    GLSL_FLAG_NOT_EXPANDED = 1 << 4,    // a macro's name within its own expansion
};

typedef struct {
    const char *text;
    uint32_t line;       // physical, from 1; #line does not change it
    uint16_t file_index; // into GlslShader.files
    uint8_t kind;        // GlslTokenKind
    uint8_t flags;
} GlslToken;

// A borrowed sequence. In a whole shader, items[count] is a GLSL_TOKEN_END.
typedef struct {
    const GlslToken *items;
    size_t count;
} GlslTokens;

typedef struct {
    uint32_t line;
    uint16_t file_index;
} GlslLocation;

// The origin of each line of emitted text. The caller frees `locations`.
typedef struct {
    GlslLocation *locations;
    size_t line_count;
} GlslLineMap;

static inline bool glsl_token_equals(const GlslToken *token, const char *text) {
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

// Whether the token is one of `alternatives`, such as "discard|imageAtomic*". A '*' at the end of
// an identifier matches any suffix.
bool glsl_token_matches(const GlslToken *token, const char *alternatives);

// The index of the first token that matches `alternatives`, or tokens.count.
size_t glsl_find_identifier(GlslTokens tokens, const char *alternatives);

// Returns source text, which the caller frees. `line_map` may be NULL.
char *glsl_emit_tokens(GlslTokens tokens, GlslLineMap *line_map);
