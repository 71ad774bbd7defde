#include "glsl/zero_initialization.h"

#include <stdio.h>

#include "glsl/buffer.h"

enum { MAX_INITIALIZER_SIZE = sizeof "= mat4x4(0)" };

typedef struct {
    const GlslToken *tokens;
    GLSL_ARRAY(GlslInsertion) insertions;
    GlslArena arena; // holds their code
} Initializers;

static bool is_numeric_type(const GlslToken *token) {
    return glsl_token_matches(token, "float|int|uint|bool|vec2|vec3|vec4|ivec2|ivec3|ivec4|uvec2|"
                                     "uvec3|uvec4|bvec2|bvec3|bvec4|mat2|mat3|mat4|mat2x2|mat2x3|"
                                     "mat2x4|mat3x2|mat3x3|mat3x4|mat4x2|mat4x3|mat4x4");
}

// Handles the declarators "a, b = f(1, 2), c" after `type`, and returns the last token consumed.
static const GlslToken *initialize_declarators(Initializers *initializers, const GlslToken *type) {
    char *code = glsl_arena_allocate(&initializers->arena, MAX_INITIALIZER_SIZE);
    snprintf(code, MAX_INITIALIZER_SIZE, "= %s(0)", type->text);
    const GlslToken *last = type;
    while (last[1].kind == GLSL_TOKEN_IDENTIFIER && !glsl_token_equals(last + 2, "(")) {
        const GlslToken *next = last + 2;
        if (glsl_token_matches(next, ",|;"))
            GLSL_APPEND(&initializers->insertions,
                        (GlslInsertion){(size_t)(next - initializers->tokens), code});
        for (int depth = 0;
             next->kind != GLSL_TOKEN_END && !glsl_token_matches(next, depth ? ";" : ",|;"); next++)
            depth += glsl_token_matches(next, "(|[|{") - glsl_token_matches(next, ")|]|}");
        if (!glsl_token_equals(next, ","))
            return next - 1;
        last = next;
    }
    return last;
}

void glsl_zero_initialize_variables(GlslRewriter *rewriter) {
    Initializers initializers = {.tokens = glsl_rewriter_get_tokens(rewriter).items};
    bool is_statement_start = true, is_in_member_list = false;
    const GlslToken *previous = &(GlslToken){.text = ""};
    for (const GlslToken *token = initializers.tokens; token->kind != GLSL_TOKEN_END; token++) {
        if (token->kind == GLSL_TOKEN_DIRECTIVE)
            continue;
        if (is_statement_start && !is_in_member_list && is_numeric_type(token))
            token = initialize_declarators(&initializers, token);
        // The members of a struct or a block take no initializer.
        if (glsl_token_matches(token, "{|}"))
            is_in_member_list = glsl_token_equals(token, "{") &&
                                previous->kind == GLSL_TOKEN_IDENTIFIER &&
                                !glsl_token_matches(previous, "else|do");
        is_statement_start =
            glsl_token_matches(token, ";|{|}") ||
            (glsl_token_equals(token, "(") && glsl_token_equals(previous, "for")) ||
            (is_statement_start && glsl_token_matches(token, "highp|mediump|lowp"));
        previous = token;
    }
    glsl_rewriter_insert_code(rewriter, initializers.insertions.items,
                              initializers.insertions.count);
    free(initializers.insertions.items);
    glsl_arena_clear(&initializers.arena);
}
