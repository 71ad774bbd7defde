// Macro expansion as in C++: a replacement is rescanned from a stack, and its macro is disabled
// until the replacement has been read.
#include <inttypes.h>
#include <stdio.h>

#include "glsl/preprocessor_state.h"

typedef struct {
    GlslMacro *macro;
    GlslTokenArray tokens;
    size_t next_index;
} Replacement;

typedef struct {
    GlslPreprocessor *preprocessor;
    const GlslTokens *input; // NULL for the shader's source
    size_t next_index;
    bool is_in_directive;
    size_t depth; // of macro arguments
    GLSL_ARRAY(Replacement) replacements;
    GlslToken lookahead; // its text is NULL if there is none
} Expander;

typedef struct {
    GlslTokenArray tokens, expanded_tokens;
    bool is_expanded;
} Argument;

typedef GLSL_ARRAY(Argument) ArgumentArray;

static void expand_tokens(Expander *expander, GlslTokenArray *output);

// Counts `size` bytes against GLSL_MAX_EXPANSION_SIZE, which bounds both time and memory.
static bool charge_expansion(GlslPreprocessor *preprocessor, const GlslToken *location,
                             size_t size) {
    preprocessor->expansion_size += size;
    if (preprocessor->expansion_size > GLSL_MAX_EXPANSION_SIZE)
        glsl_report_error(preprocessor, GLSL_STATUS_LIMIT_EXCEEDED, location,
                          "macro expansion exceeds the limit of %d MiB",
                          GLSL_MAX_EXPANSION_SIZE >> 20);
    return !glsl_is_stopped(preprocessor);
}

static bool copy_token(GlslPreprocessor *preprocessor, GlslToken token, GlslTokenArray *output) {
    GLSL_APPEND(output, token);
    return charge_expansion(preprocessor, &token, strlen(token.text) + 1);
}

static void pop_replacement(Expander *expander) {
    Replacement *replacement = &expander->replacements.items[--expander->replacements.count];
    replacement->macro->is_expanding = false;
    free(replacement->tokens.items);
}

static GlslToken read_token(Expander *expander) {
    GlslToken token = expander->lookahead;
    expander->lookahead.text = NULL;
    if (glsl_is_stopped(expander->preprocessor))
        return (GlslToken){.text = ""};
    while (!token.text && expander->replacements.count) {
        Replacement *top = &expander->replacements.items[expander->replacements.count - 1];
        if (top->next_index < top->tokens.count)
            token = top->tokens.items[top->next_index++];
        else
            pop_replacement(expander);
    }
    if (!token.text && !expander->input)
        token = glsl_read_source_token(expander->preprocessor);
    else if (!token.text)
        token = expander->next_index < expander->input->count
                    ? expander->input->items[expander->next_index++]
                    : (GlslToken){.text = ""};
    if (token.kind == GLSL_TOKEN_IDENTIFIER) {
        const GlslMacro *macro = glsl_get_symbol(&token)->macro;
        token.flags |= macro && macro->is_expanding ? GLSL_FLAG_NOT_EXPANDED : 0;
    }
    return token;
}

// Reads from after the opening parenthesis through the closing one. Returns false after an error.
static bool read_arguments(Expander *expander, const GlslToken *name, const GlslMacro *macro,
                           ArgumentArray *arguments) {
    GlslPreprocessor *preprocessor = expander->preprocessor;
    GLSL_APPEND(arguments, (Argument){0});
    size_t count = 1;
    for (size_t depth = 0;;) {
        GlslToken token = read_token(expander);
        if (token.kind == GLSL_TOKEN_END) {
            glsl_report_error(preprocessor, GLSL_STATUS_SYNTAX_ERROR, name,
                              "the arguments of macro '%s' have no closing ')'", name->text);
            return false;
        }
        if (depth == 0 && glsl_token_equals(&token, ")"))
            break;
        if (depth == 0 && glsl_token_equals(&token, ",")) {
            if (++count <= macro->parameter_count)
                GLSL_APPEND(arguments, (Argument){0});
            continue;
        }
        depth += glsl_token_equals(&token, "(");
        depth -= glsl_token_equals(&token, ")");
        copy_token(preprocessor, token, &arguments->items[arguments->count - 1].tokens);
    }
    if (macro->parameter_count == 0 && count == 1 && arguments->items->tokens.count == 0)
        count = 0;
    if (count != macro->parameter_count)
        glsl_report_error(preprocessor, GLSL_STATUS_SYNTAX_ERROR, name,
                          "macro '%s' takes %u arguments, but is given %zu", name->text,
                          macro->parameter_count, count);
    return count == macro->parameter_count;
}

static GlslTokens expand_argument(const Expander *parent, const GlslToken *name,
                                  Argument *argument) {
    if (!argument->is_expanded &&
        glsl_check_depth(parent->preprocessor, parent->depth, name, "macro arguments")) {
        GlslTokens input = {argument->tokens.items, argument->tokens.count};
        Expander expander = {parent->preprocessor, &input,
                             .is_in_directive = parent->is_in_directive,
                             .depth = parent->depth + 1};
        expand_tokens(&expander, &argument->expanded_tokens);
        argument->is_expanded = true;
    }
    return (GlslTokens){argument->expanded_tokens.items, argument->expanded_tokens.count};
}

static void paste_token(GlslPreprocessor *preprocessor, GlslToken *left, const GlslToken *right) {
    GlslString text = {0};
    glsl_append_format(&text, "%s%s", left->text, right->text);
    charge_expansion(preprocessor, left, text.count);
    GlslTokenKind kind;
    if (glsl_scan_token(text.items, &kind) == text.count) {
        left->text = glsl_intern_symbol(&preprocessor->symbols, text.items, text.count)->text;
        left->kind = (uint8_t)kind;
        left->flags &= GLSL_FLAG_SPACE_BEFORE;
    } else {
        glsl_report_error(preprocessor, GLSL_STATUS_SYNTAX_ERROR, left,
                          "pasting '%s' and '%s' does not give one token", left->text, right->text);
    }
    free(text.items);
}

static void substitute_body(const Expander *expander, const GlslToken *name, const GlslMacro *macro,
                            Argument *arguments, GlslTokenArray *output) {
    GlslPreprocessor *preprocessor = expander->preprocessor;
    const GlslToken *body = macro->body.items;
    size_t operand_start = 0; // in `output`, of the left operand of a following ##
    for (size_t i = 0; i < macro->body.count && charge_expansion(preprocessor, name, 1); i++) {
        if (glsl_token_equals(&body[i], "##"))
            continue;
        bool is_right_operand = i > 0 && glsl_token_equals(&body[i - 1], "##");
        GlslToken literal = {body[i].text, name->line, name->file_index, body[i].kind, 0};
        GlslTokens tokens = {&literal, 1};
        if (macro->parameter_numbers[i])
            tokens = expand_argument(expander, name, &arguments[macro->parameter_numbers[i] - 1]);
        if (!is_right_operand)
            operand_start = output->count;
        for (size_t j = 0; j < tokens.count && !glsl_is_stopped(preprocessor); j++) {
            GlslToken token = tokens.items[j];
            if (j == 0)
                token.flags = (token.flags & ~GLSL_FLAG_SPACE_BEFORE) |
                              ((i ? body[i].flags : name->flags) & GLSL_FLAG_SPACE_BEFORE);
            if (j == 0 && output->count > operand_start)
                paste_token(preprocessor, &output->items[output->count - 1], &token);
            else
                copy_token(preprocessor, token, output);
        }
    }
}

// Returns false if `name` is a function-like macro that is not invoked.
static bool invoke_macro(Expander *expander, const GlslToken *name, GlslMacro *macro) {
    if (macro->is_function_like) {
        GlslToken next = read_token(expander);
        if (!glsl_token_equals(&next, "(")) {
            expander->lookahead = next;
            return false;
        }
    }
    ArgumentArray arguments = {0};
    if (!macro->is_function_like || read_arguments(expander, name, macro, &arguments)) {
        Replacement replacement = {.macro = macro};
        substitute_body(expander, name, macro, arguments.items, &replacement.tokens);
        macro->is_expanding = true;
        GLSL_APPEND(&expander->replacements, replacement);
    }
    for (size_t i = 0; i < arguments.count; i++) {
        free(arguments.items[i].tokens.items);
        free(arguments.items[i].expanded_tokens.items);
    }
    free(arguments.items);
    return true;
}

static void replace_with_number(GlslPreprocessor *preprocessor, GlslToken *token, int64_t value) {
    char digits[24];
    size_t length = (size_t)snprintf(digits, sizeof digits, "%" PRIu32, (uint32_t)value);
    token->text = glsl_intern_symbol(&preprocessor->symbols, digits, length)->text;
    token->kind = GLSL_TOKEN_NUMBER;
}

static bool evaluate_defined(Expander *expander, const GlslToken *keyword) {
    GlslToken name = read_token(expander), closing = {.text = ")"};
    if (glsl_token_equals(&name, "(")) {
        name = read_token(expander);
        closing = read_token(expander);
    }
    if (name.kind == GLSL_TOKEN_IDENTIFIER && glsl_token_equals(&closing, ")"))
        return glsl_is_macro_defined(expander->preprocessor, &name);
    glsl_report_error(expander->preprocessor, GLSL_STATUS_SYNTAX_ERROR, keyword,
                      "'defined' needs one macro name");
    return false;
}

// Returns true if the identifier was consumed. Otherwise it is output, possibly as a number.
static bool expand_identifier(Expander *expander, GlslToken *token) {
    GlslPreprocessor *preprocessor = expander->preprocessor;
    if (expander->is_in_directive && glsl_token_equals(token, "defined")) {
        replace_with_number(preprocessor, token, evaluate_defined(expander, token));
        return false;
    }
    if (token->flags & GLSL_FLAG_NOT_EXPANDED ||
        (expander->is_in_directive && !glsl_is_macro_defined(preprocessor, token)))
        return false;
    GlslMacro *macro = glsl_get_symbol(token)->macro;
    if (macro && macro->is_predefined && glsl_token_matches(token, "__LINE__|__FILE__")) {
        GlslNumbering numbering = preprocessor->numberings.items[token->file_index];
        replace_with_number(preprocessor, token,
                            glsl_token_equals(token, "__LINE__")
                                ? token->line + numbering.line_offset
                                : numbering.source_number);
        return false;
    }
    return macro && invoke_macro(expander, token, macro);
}

static void expand_tokens(Expander *expander, GlslTokenArray *output) {
    for (GlslToken token; (token = read_token(expander)).kind != GLSL_TOKEN_END;)
        if (token.kind != GLSL_TOKEN_IDENTIFIER || !expand_identifier(expander, &token))
            GLSL_APPEND(output, token);
    while (expander->replacements.count)
        pop_replacement(expander);
    free(expander->replacements.items);
}

void glsl_expand_source(GlslPreprocessor *preprocessor) {
    expand_tokens(&(Expander){.preprocessor = preprocessor}, &preprocessor->tokens);
}

void glsl_expand_operands(GlslPreprocessor *preprocessor, GlslTokens operands,
                          GlslTokenArray *output) {
    expand_tokens(&(Expander){preprocessor, &operands, .is_in_directive = true}, output);
}
