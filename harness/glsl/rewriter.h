// Edits a copy of a shader's preprocessed tokens, and emits source that a driver can compile.
// Inserted code is tokenized but not preprocessed, and takes the location of the code beside it.
#pragma once

#include "glsl/pattern.h"
#include "glsl/preprocessor.h"

// A rewrite as table data. If `pattern` does not match, nothing changes.
typedef struct {
    const char *pattern; // see pattern.h
    // Replaces each match; NULL keeps it. $0 is the match verbatim, and $1 to $9 are its captures,
    // with the matches nested in them replaced too.
    const char *replacement;
    const char *declarations; // for glsl_rewriter_insert_declarations(), or NULL
    const char *main_body;    // for glsl_rewriter_wrap_main(), or NULL. $N is from the first match
} GlslRule;

// Applies one rule and returns the source, which the caller frees. Returns NULL if the pattern
// does not match, or as glsl_rewriter_emit() does.
char *glsl_rewrite_shader(const GlslShader *shader, const GlslRule *rule);

typedef struct GlslRewriter GlslRewriter;

typedef struct {
    size_t index; // the code is inserted before this token
    const char *code;
} GlslInsertion;

// `shader` must outlive the rewriter.
GlslRewriter *glsl_rewriter_new(const GlslShader *shader);
void glsl_rewriter_free(GlslRewriter *rewriter);

// The current tokens, valid until the next edit.
GlslTokens glsl_rewriter_get_tokens(const GlslRewriter *rewriter);

// Returns whether the pattern matched.
bool glsl_rewriter_apply_rule(GlslRewriter *rewriter, const GlslRule *rule);

// `insertions` are sorted by index.
void glsl_rewriter_insert_code(GlslRewriter *rewriter, const GlslInsertion *insertions,
                               size_t count);

// Inserts `code` after the leading directives, before all other code. In GLSL ES no default
// precision is in effect there.
void glsl_rewriter_insert_declarations(GlslRewriter *rewriter, const char *code);

// Renames main(), and appends a new one with the statements `body`, in which "$main();" calls the
// original. Returns false and changes nothing if the shader does not define main().
bool glsl_rewriter_wrap_main(GlslRewriter *rewriter, const char *body);

// Returns the source, which the caller frees, or NULL if the shader's status is an error or an
// edit exceeded a limit. `line_map` may be NULL.
char *glsl_rewriter_emit(const GlslRewriter *rewriter, GlslLineMap *line_map);
