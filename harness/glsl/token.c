#include "glsl/token.h"

#include "glsl/lexer.h"

bool glsl_token_matches(const GlslToken *token, const char *alternatives) {
    for (const char *cursor = alternatives; *cursor; cursor += *cursor == '|') {
        // The first character is never the separator, so that "|" can name the operator.
        size_t length = 1 + strcspn(cursor + 1, "|");
        bool is_prefix = length > 1 && cursor[length - 1] == '*';
        if (*cursor == *token->text && strncmp(token->text, cursor, length - is_prefix) == 0 &&
            (is_prefix || !token->text[length]))
            return true;
        cursor += length;
    }
    return false;
}

size_t glsl_find_identifier(GlslTokens tokens, const char *alternatives) {
    size_t index = 0;
    while (index < tokens.count && !glsl_token_matches(&tokens.items[index], alternatives))
        index++;
    return index;
}

typedef struct {
    GlslString text;
    GLSL_ARRAY(GlslLocation) locations;
    GLSL_ARRAY(uint32_t) last_lines; // by file index: the highest line emitted so far
} Emitter;

static bool is_word(const GlslToken *token) {
    return token->kind == GLSL_TOKEN_IDENTIFIER || token->kind == GLSL_TOKEN_NUMBER;
}

// Whether the two tokens would be read differently without a space between them.
static bool needs_separator(const GlslToken *left, const GlslToken *right) {
    if (*right->text == '.' && !left->text[strspn(left->text, "0123456789")])
        return false; // "N.0", see preprocessor.h
    if (is_word(left) && is_word(right) && *right->text != '.')
        return true;
    if (left->kind == GLSL_TOKEN_NUMBER)
        return *right->text == '.' ||
               (strchr("+-", *right->text) && strchr("eE", left->text[strlen(left->text) - 1]));
    if (left->kind != GLSL_TOKEN_PUNCTUATOR)
        return false;
    char joined[8] = "";
    size_t length = strlen(left->text);
    memcpy(joined, left->text, length);
    joined[length] = *right->text;
    GlslTokenKind kind;
    return glsl_scan_token(joined, &kind) > length || !strcmp(joined, "//") ||
           !strcmp(joined, "/*");
}

static void end_line(Emitter *emitter) {
    GlslString *text = &emitter->text;
    // A stray backslash must not become a line continuation.
    if (text->count)
        glsl_append_text(text, text->items[text->count - 1] == '\\' ? " \n" : "\n");
}

static void start_line(Emitter *emitter, uint16_t file_index, uint32_t line) {
    end_line(emitter);
    GLSL_APPEND(&emitter->locations, (GlslLocation){line, file_index});
}

// Starts a new line if the token needs one, and returns whether it did.
static bool advance_line(Emitter *emitter, const GlslToken *previous, const GlslToken *token) {
    while (emitter->last_lines.count <= token->file_index)
        GLSL_APPEND(&emitter->last_lines, 0);
    uint32_t *last_line = &emitter->last_lines.items[token->file_index];
    if (previous && !(token->flags & GLSL_FLAG_DIRECTIVE_START)) {
        if (token->flags & GLSL_FLAG_IN_DIRECTIVE)
            return false;
        // A '#' at the start of a line would become a directive.
        bool is_same_line = token->file_index == previous->file_index && token->line <= *last_line;
        if (!(previous->flags & GLSL_FLAG_IN_DIRECTIVE) && (is_same_line || *token->text == '#'))
            return false;
    }
    // Blank lines are kept for __LINE__, except before #version, where GLSL ES forbids them.
    for (uint32_t line = *last_line + 1; previous && line < token->line; line++)
        start_line(emitter, token->file_index, line);
    start_line(emitter, token->file_index, token->line);
    if (token->line > *last_line)
        *last_line = token->line;
    return true;
}

char *glsl_emit_tokens(GlslTokens tokens, GlslLineMap *line_map) {
    Emitter emitter = {0};
    glsl_append_text(&emitter.text, "");
    const GlslToken *previous = NULL;
    for (size_t i = 0; i < tokens.count; i++) {
        const GlslToken *token = &tokens.items[i];
        if (token->flags & GLSL_FLAG_NOT_EMITTED)
            continue;
        if (!advance_line(&emitter, previous, token) &&
            (token->flags & GLSL_FLAG_SPACE_BEFORE || needs_separator(previous, token)))
            glsl_append_text(&emitter.text, " ");
        glsl_append_text(&emitter.text, token->text);
        previous = token;
    }
    end_line(&emitter);
    if (line_map)
        *line_map = (GlslLineMap){emitter.locations.items, emitter.locations.count};
    else
        free(emitter.locations.items);
    free(emitter.last_lines.items);
    return emitter.text.items;
}
