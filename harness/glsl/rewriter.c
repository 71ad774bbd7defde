#include "glsl/rewriter.h"

#include <assert.h>
#include <stdio.h>

#include "glsl/declarations.h"
#include "glsl/lexer.h"

struct GlslRewriter {
    GlslTokens tokens;    // the shader's, or those of `owned`
    GlslTokenArray owned; // the result of the last edit
    GlslSymbolTable symbols;
    bool has_failed;
};

// One pass that builds new tokens from the rewriter's current ones.
typedef struct {
    GlslRewriter *rewriter;
    GlslTokenArray output;
    size_t copied_size;
    const GlslMatcher *matcher; // with `replacement`, while a rule is applied
    GlslTokens replacement;
    size_t depth;
} Edit;

GlslRewriter *glsl_rewriter_new(const GlslShader *shader) {
    GlslRewriter *rewriter = glsl_allocate_zeroed(1, sizeof *rewriter);
    rewriter->tokens = shader->tokens;
    rewriter->has_failed = shader->status != GLSL_STATUS_OK;
    return rewriter;
}

void glsl_rewriter_free(GlslRewriter *rewriter) {
    free(rewriter->owned.items);
    glsl_symbol_table_clear(&rewriter->symbols);
    free(rewriter);
}

GlslTokens glsl_rewriter_get_tokens(const GlslRewriter *rewriter) {
    return rewriter->tokens;
}

static void commit_edit(Edit *edit) {
    GlslRewriter *rewriter = edit->rewriter;
    free(rewriter->owned.items);
    rewriter->owned = edit->output;
    rewriter->tokens = glsl_terminate_tokens(&rewriter->owned);
}

// Only what an edit adds counts against the limit, not the code that it leaves unchanged.
static void append_token(Edit *edit, GlslToken token) {
    edit->copied_size += edit->depth ? strlen(token.text) + 1 : 0;
    edit->rewriter->has_failed |= edit->copied_size > GLSL_MAX_EXPANSION_SIZE;
    GLSL_APPEND(&edit->output, token);
}

static void copy_range(Edit *edit, GlslRange range) {
    for (size_t i = range.start; i < range.end && !edit->rewriter->has_failed; i++)
        append_token(edit, edit->rewriter->tokens.items[i]);
}

static void append_code_token(Edit *edit, GlslToken token, const GlslToken *location) {
    token.line = location->line;
    token.file_index = location->file_index;
    token.flags &= GLSL_FLAG_SPACE_BEFORE;
    append_token(edit, token);
}

// Tokenizes `code`, in which "$0" to "$9" and "$main" each become one token. The caller frees it.
static GlslTokenArray tokenize_code(GlslRewriter *rewriter, const char *code) {
    GlslTokenArray tokens = {0};
    for (const char *cursor = code; *cursor;) {
        size_t length = strcspn(cursor, "$"), first_index = tokens.count;
        uint8_t flags = cursor == code || cursor[-1] == ' ' ? GLSL_FLAG_SPACE_BEFORE : 0;
        if (length) {
            GlslLexer lexer = glsl_lexer_create(&rewriter->symbols, cursor, length, 0);
            while (glsl_lexer_read_line(&lexer, &tokens))
                continue;
            if (cursor > code && *cursor != ' ' && tokens.count > first_index)
                tokens.items[first_index].flags = 0;
        } else {
            length = cursor[1] >= '0' && cursor[1] <= '9' ? 2 : strlen("$main");
            assert(length == 2 || strncmp(cursor, "$main", length) == 0);
            const char *text = glsl_intern_symbol(&rewriter->symbols, cursor, length)->text;
            GLSL_APPEND(&tokens, (GlslToken){text, .kind = GLSL_TOKEN_INVALID, .flags = flags});
        }
        cursor += length;
    }
    return tokens;
}

static void replace_matches(Edit *edit, GlslRange range);

// Appends `code` with the captures of `match`, which may be NULL if the code names none.
static void instantiate_code(Edit *edit, GlslTokens code, const GlslMatch *match,
                             const GlslToken *location) {
    edit->rewriter->has_failed |= ++edit->depth > GLSL_MAX_NESTING_DEPTH;
    for (size_t i = 0; i < code.count && !edit->rewriter->has_failed; i++) {
        const GlslToken *token = &code.items[i];
        if (*token->text != '$') {
            append_code_token(edit, *token, location);
            continue;
        }
        assert(match && !token->text[2]);
        GlslRange capture = match->captures[token->text[1] - '0'], whole = match->captures[0];
        size_t first_index = edit->output.count;
        if (edit->matcher && capture.end - capture.start < whole.end - whole.start)
            replace_matches(edit, capture);
        else
            copy_range(edit, capture);
        if (edit->output.count > first_index) {
            uint8_t *flags = &edit->output.items[first_index].flags;
            *flags = (*flags & ~GLSL_FLAG_SPACE_BEFORE) | token->flags;
        }
    }
    edit->depth--;
}

static void replace_matches(Edit *edit, GlslRange range) {
    GlslMatch match;
    while (!edit->rewriter->has_failed && glsl_matcher_find(edit->matcher, range, &match)) {
        GlslRange whole = match.captures[0];
        copy_range(edit, (GlslRange){range.start, whole.start});
        instantiate_code(edit, edit->replacement, &match,
                         &edit->rewriter->tokens.items[whole.start]);
        range.start = whole.end;
    }
    copy_range(edit, range);
}

void glsl_rewriter_insert_code(GlslRewriter *rewriter, const GlslInsertion *insertions,
                               size_t count) {
    Edit edit = {.rewriter = rewriter};
    size_t copied_count = 0;
    for (size_t i = 0; i < count && !rewriter->has_failed; i++) {
        size_t index = insertions[i].index;
        assert(index >= copied_count && index <= rewriter->tokens.count);
        copy_range(&edit, (GlslRange){copied_count, index});
        copied_count = index;
        GlslTokenArray code = tokenize_code(rewriter, insertions[i].code);
        instantiate_code(&edit, (GlslTokens){code.items, code.count}, NULL,
                         &rewriter->tokens.items[index]);
        free(code.items);
    }
    copy_range(&edit, (GlslRange){copied_count, rewriter->tokens.count});
    commit_edit(&edit);
}

void glsl_rewriter_insert_declarations(GlslRewriter *rewriter, const char *code) {
    size_t index = 0;
    while (rewriter->tokens.items[index].kind == GLSL_TOKEN_DIRECTIVE)
        index++;
    glsl_rewriter_insert_code(rewriter, &(GlslInsertion){index, code}, 1);
}

// A shader that was rewritten before already has such a name.
static const char *create_main_name(GlslRewriter *rewriter) {
    static const char prefix[] = "ga_main";
    unsigned long number = 0;
    for (size_t i = 0; i < rewriter->tokens.count; i++) {
        const char *text = rewriter->tokens.items[i].text;
        if (strncmp(text, prefix, strlen(prefix)) == 0) {
            unsigned long used_number = strtoul(text + strlen(prefix), NULL, 10);
            number = used_number >= number ? used_number + 1 : number;
        }
    }
    char name[32];
    size_t length = (size_t)snprintf(name, sizeof name, "%s%lu", prefix, number);
    return glsl_intern_symbol(&rewriter->symbols, name, length)->text;
}

// Appends tokens only, so the indices in `match` stay valid.
static bool wrap_main(GlslRewriter *rewriter, const char *body, const GlslMatch *match) {
    GlslTokens tokens = rewriter->tokens;
    if (!glsl_defines_main(tokens))
        return false;
    const char *name = create_main_name(rewriter);
    Edit edit = {.rewriter = rewriter};
    copy_range(&edit, (GlslRange){0, tokens.count});
    for (size_t i = 0; i < edit.output.count; i++)
        if (glsl_token_equals(&tokens.items[i], "main") &&
            glsl_token_equals(&tokens.items[i + 1], "("))
            edit.output.items[i].text = name;

    GlslString text = {0};
    glsl_append_format(&text, "void main() { %s\n}", body);
    GlslTokenArray code = tokenize_code(rewriter, text.items);
    for (size_t i = 0; i < code.count; i++)
        if (glsl_token_equals(&code.items[i], "$main")) {
            code.items[i].text = name;
            code.items[i].kind = GLSL_TOKEN_IDENTIFIER;
        }
    instantiate_code(&edit, (GlslTokens){code.items, code.count}, match,
                     &tokens.items[tokens.count]);
    free(code.items);
    free(text.items);
    commit_edit(&edit);
    return true;
}

bool glsl_rewriter_wrap_main(GlslRewriter *rewriter, const char *body) {
    return wrap_main(rewriter, body, NULL);
}

// Replaces the matches among the first `token_count` tokens.
static void apply_replacement(GlslRewriter *rewriter, const GlslRule *rule, size_t token_count) {
    GlslMatcher *matcher = glsl_matcher_new(rewriter->tokens, rule->pattern);
    GlslTokenArray code = tokenize_code(rewriter, rule->replacement);
    Edit edit = {rewriter, .matcher = matcher, .replacement = {code.items, code.count}};
    replace_matches(&edit, (GlslRange){0, token_count});
    copy_range(&edit, (GlslRange){token_count, rewriter->tokens.count});
    free(code.items);
    glsl_matcher_free(matcher);
    commit_edit(&edit);
}

bool glsl_rewriter_apply_rule(GlslRewriter *rewriter, const GlslRule *rule) {
    GlslMatch first_match;
    size_t token_count = rewriter->tokens.count;
    if (!glsl_find_pattern(rewriter->tokens, rule->pattern, &first_match) ||
        (rule->main_body && !wrap_main(rewriter, rule->main_body, &first_match)))
        return false;
    if (rule->replacement && !rewriter->has_failed)
        apply_replacement(rewriter, rule, token_count);
    if (rule->declarations)
        glsl_rewriter_insert_declarations(rewriter, rule->declarations);
    return true;
}

char *glsl_rewriter_emit(const GlslRewriter *rewriter, GlslLineMap *line_map) {
    return rewriter->has_failed ? NULL : glsl_emit_tokens(rewriter->tokens, line_map);
}

char *glsl_rewrite_shader(const GlslShader *shader, const GlslRule *rule) {
    GlslRewriter *rewriter = glsl_rewriter_new(shader);
    char *text =
        glsl_rewriter_apply_rule(rewriter, rule) ? glsl_rewriter_emit(rewriter, NULL) : NULL;
    glsl_rewriter_free(rewriter);
    return text;
}
