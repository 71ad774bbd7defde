#include "glsl/declarations.h"

#include <stdlib.h>

#include "glsl/pattern.h"

static int get_array_length(const GlslToken *name) {
    bool has_literal_length = glsl_token_equals(name + 1, "[") &&
                              name[2].kind == GLSL_TOKEN_NUMBER && glsl_token_equals(name + 3, "]");
    return has_literal_length ? (int)strtol(name[2].text, NULL, 0) : 0;
}

// Reads from after "uniform" to the end of the declaration, and returns that end.
static const GlslToken *visit_declaration(const GlslToken *token, GlslUniformCallback *callback,
                                          void *user_data) {
    int brace_depth = 0, bracket_depth = 0;
    bool is_in_initializer = false;
    for (; token->kind != GLSL_TOKEN_END; token++) {
        if (brace_depth <= 0 && glsl_token_equals(token, ";"))
            break;
        brace_depth += glsl_token_equals(token, "{") - glsl_token_equals(token, "}");
        bracket_depth += glsl_token_matches(token, "(|[") - glsl_token_matches(token, ")|]");
        if (bracket_depth != 0)
            continue;
        if (glsl_token_matches(token, "=|,"))
            is_in_initializer = glsl_token_equals(token, "=");
        else if (!is_in_initializer && token->kind == GLSL_TOKEN_IDENTIFIER &&
                 glsl_token_matches(token + 1, ";|,|=|[|{"))
            callback(user_data, token->text, get_array_length(token));
    }
    return token;
}

void glsl_visit_uniforms(GlslTokens tokens, GlslUniformCallback *callback, void *user_data) {
    for (const GlslToken *token = tokens.items; token->kind != GLSL_TOKEN_END;)
        token = glsl_token_equals(token, "uniform")
                    ? visit_declaration(token + 1, callback, user_data)
                    : token + 1;
}

bool glsl_has_explicit_location(GlslTokens tokens, const char *name) {
    bool has_location = false;
    for (size_t i = 0; i < tokens.count; i++) {
        const GlslToken *token = &tokens.items[i];
        if (has_location && glsl_token_equals(token, name))
            return true;
        if (glsl_token_matches(token, "location|;"))
            has_location = glsl_token_equals(token, "location");
    }
    return false;
}

bool glsl_defines_main(GlslTokens tokens) {
    return glsl_find_pattern(tokens, "void main ( $arguments ) {", NULL);
}
