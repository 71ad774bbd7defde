// Shared by the files that implement preprocessor.h.
#pragma once

#include "glsl/lexer.h"
#include "glsl/preprocessor.h"

typedef struct {
    GlslLexer lexer;
    GlslSymbol *identity; // NULL for generated text
    bool is_inactive;     // included by an inactive branch
} GlslOpenFile;

// The effect of #line on a file.
typedef struct {
    int64_t line_offset, source_number;
} GlslNumbering;

typedef struct {
    GlslToken directive;
    bool is_active;
    bool is_resolved; // no later branch can be active
    bool has_else;
} GlslConditional;

typedef struct GlslMacro {
    GlslTokens body;
    const uint32_t *parameter_numbers; // by body token: from 1, or 0 if it is not a parameter
    uint32_t parameter_count;
    bool is_function_like, is_predefined, is_expanding;
} GlslMacro;

typedef struct {
    GlslShader shader; // first, so that glsl_shader_free() finds the rest
    GlslPreprocessorOptions options;
    GlslSymbolTable symbols;
    GlslTokenArray tokens, source_tokens;
    GLSL_ARRAY(GlslFile) files;
    GLSL_ARRAY(GlslNumbering) numberings; // by file index
    GLSL_ARRAY(GlslOpenFile) open_files;
    GLSL_ARRAY(GlslConditional) conditionals;
    GlslString error;
    size_t next_source_index; // the first of source_tokens that macro expansion has not read
    size_t source_size, include_count, expansion_size;
    bool has_version, has_prologue;
} GlslPreprocessor;

static inline bool glsl_is_stopped(const GlslPreprocessor *preprocessor) {
    return preprocessor->shader.status > GLSL_STATUS_SYNTAX_ERROR;
}

// preprocessor.c

// Keeps the first error, unless a later one stops preprocessing.
__attribute__((format(printf, 4, 5))) void glsl_report_error(GlslPreprocessor *preprocessor,
                                                             GlslStatus status,
                                                             const GlslToken *location,
                                                             const char *format, ...);

// Returns false, and reports an error, if one more level would exceed GLSL_MAX_NESTING_DEPTH.
bool glsl_check_depth(GlslPreprocessor *preprocessor, size_t depth, const GlslToken *location,
                      const char *construct);

// Returns the next active token or retained directive, and executes the directives before it.
GlslToken glsl_read_source_token(GlslPreprocessor *preprocessor);

// directives.c

bool glsl_is_branch_active(const GlslPreprocessor *preprocessor);
void glsl_set_version(GlslPreprocessor *preprocessor, GlslVersion version);

// `line` is a whole directive, other than #include and #pragma once. Returns whether the compiler
// needs it too.
bool glsl_execute_directive(GlslPreprocessor *preprocessor, GlslTokens line);

// macros.c

// `definition` starts with the macro's name, an identifier.
void glsl_define_macro(GlslPreprocessor *preprocessor, GlslTokens definition);
void glsl_predefine_macro(GlslPreprocessor *preprocessor, const char *name, int value);
bool glsl_is_macro_defined(GlslPreprocessor *preprocessor, const GlslToken *name);

// expansion.c

// Expands the whole shader into preprocessor->tokens.
void glsl_expand_source(GlslPreprocessor *preprocessor);

// Expands the operands of #if, #elif or #line, and evaluates `defined`.
void glsl_expand_operands(GlslPreprocessor *preprocessor, GlslTokens operands,
                          GlslTokenArray *output);

// expression.c

// Evaluates the integer expression at *cursor, in expanded tokens that end with GLSL_TOKEN_END,
// and advances the cursor. An error is reported at `directive`.
int64_t glsl_evaluate_expression(GlslPreprocessor *preprocessor, const GlslToken *directive,
                                 const GlslToken **cursor);
