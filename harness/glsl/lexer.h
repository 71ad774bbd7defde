// Splits text into preprocessing tokens, one logical line at a time. Removes a byte order mark,
// line continuations and comments.
#pragma once

#include "glsl/symbols.h"

// A copy saves the position. The symbol table owns all memory.
typedef struct {
    GlslSymbolTable *symbols;
    const char *cursor;
    const char **continuations; // where each remaining one was removed; NULL-terminated
    uint32_t line;
    uint16_t file_index;
} GlslLexer;

GlslLexer glsl_lexer_create(GlslSymbolTable *symbols, const char *text, size_t length,
                            uint16_t file_index);

// Appends the tokens of the next logical line that has any. Returns false at the end of the text.
// An unterminated comment yields the GLSL_TOKEN_INVALID "/*".
bool glsl_lexer_read_line(GlslLexer *lexer, GlslTokenArray *tokens);

// Returns the length of the token at the start of the non-empty `text`.
size_t glsl_scan_token(const char *text, GlslTokenKind *kind);
