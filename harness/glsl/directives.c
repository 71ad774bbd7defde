// Conditionals, #define, #undef, #line, #error and #version.
#include "glsl/preprocessor_state.h"

typedef struct {
    GlslPreprocessor *preprocessor;
    const GlslToken *name;
    GlslTokens operands;
} Directive;

static void report_syntax_error(const Directive *directive, const char *cause) {
    glsl_report_error(directive->preprocessor, GLSL_STATUS_SYNTAX_ERROR, directive->name, "#%s %s",
                      directive->name->text, cause);
}

static bool check_macro_name(const Directive *directive) {
    bool is_valid =
        directive->operands.count && directive->operands.items->kind == GLSL_TOKEN_IDENTIFIER;
    if (!is_valid)
        report_syntax_error(directive, "needs a macro name");
    return is_valid;
}

// Evaluates at least one and at most `max_count` expressions into `values`.
static void evaluate_operands(const Directive *directive, int64_t *values, size_t max_count) {
    GlslTokenArray expanded = {0};
    glsl_expand_operands(directive->preprocessor, directive->operands, &expanded);
    const GlslToken *cursor = glsl_terminate_tokens(&expanded).items;
    for (size_t i = 0; i < max_count && (i == 0 || cursor->kind != GLSL_TOKEN_END); i++)
        values[i] = glsl_evaluate_expression(directive->preprocessor, directive->name, &cursor);
    if (cursor->kind != GLSL_TOKEN_END)
        report_syntax_error(directive, "has extra tokens after its expression");
    free(expanded.items);
}

static bool evaluate_condition(const Directive *directive) {
    if (glsl_token_matches(directive->name, "ifdef|ifndef"))
        return check_macro_name(directive) &&
               glsl_is_macro_defined(directive->preprocessor, directive->operands.items) ==
                   glsl_token_equals(directive->name, "ifdef");
    int64_t value = 0;
    evaluate_operands(directive, &value, 1);
    return value != 0;
}

bool glsl_is_branch_active(const GlslPreprocessor *preprocessor) {
    size_t depth = preprocessor->conditionals.count;
    return depth == 0 || preprocessor->conditionals.items[depth - 1].is_active;
}

static void begin_conditional(const Directive *directive) {
    GlslPreprocessor *preprocessor = directive->preprocessor;
    if (!glsl_check_depth(preprocessor, preprocessor->conditionals.count, directive->name, "#if"))
        return;
    bool is_parent_active = glsl_is_branch_active(preprocessor);
    bool is_active = is_parent_active && evaluate_condition(directive);
    GLSL_APPEND(&preprocessor->conditionals,
                (GlslConditional){*directive->name, is_active, is_active || !is_parent_active,
                                  .has_else = false});
}

// #elif, #else and #endif.
static void continue_conditional(const Directive *directive) {
    GlslPreprocessor *preprocessor = directive->preprocessor;
    if (!preprocessor->conditionals.count) {
        report_syntax_error(directive, "without #if");
        return;
    }
    if (glsl_token_equals(directive->name, "endif")) {
        preprocessor->conditionals.count--;
        return;
    }
    GlslConditional *conditional =
        &preprocessor->conditionals.items[preprocessor->conditionals.count - 1];
    if (conditional->has_else)
        report_syntax_error(directive, "after #else");
    conditional->has_else = glsl_token_equals(directive->name, "else");
    conditional->is_active =
        !conditional->is_resolved && (conditional->has_else || evaluate_condition(directive));
    conditional->is_resolved |= conditional->is_active;
}

static void execute_line(const Directive *directive) {
    GlslPreprocessor *preprocessor = directive->preprocessor;
    GlslNumbering *numbering = &preprocessor->numberings.items[directive->name->file_index];
    int64_t values[2] = {0, numbering->source_number};
    // GL_ARB_shading_language_include allows a quoted path instead of the source number.
    Directive numbers = *directive;
    numbers.operands.count = glsl_find_identifier(directive->operands, "\"");
    evaluate_operands(&numbers, values, 2);
    const GlslToken *last = directive->name + directive->operands.count;
    numbering->line_offset = (int64_t)(uint32_t)values[0] - last->line - 1;
    numbering->source_number = values[1];
}

void glsl_set_version(GlslPreprocessor *preprocessor, GlslVersion version) {
    preprocessor->shader.version = version;
    preprocessor->has_version = true;
    bool is_es = version.profile == GLSL_PROFILE_ES;
    glsl_predefine_macro(preprocessor, "__VERSION__", version.number);
    glsl_predefine_macro(preprocessor, "__LINE__", 0);
    glsl_predefine_macro(preprocessor, "__FILE__", 0);
    if (is_es || version.number >= 130)
        glsl_predefine_macro(preprocessor, "GL_FRAGMENT_PRECISION_HIGH", 1);
    if (is_es)
        glsl_predefine_macro(preprocessor, "GL_ES", 1);
    else if (version.profile == GLSL_PROFILE_COMPATIBILITY)
        glsl_predefine_macro(preprocessor, "GL_compatibility_profile", 1);
    else if (version.number >= 150)
        glsl_predefine_macro(preprocessor, "GL_core_profile", 1);
}

static void execute_version(const Directive *directive) {
    GlslTokens operands = directive->operands;
    if (directive->preprocessor->has_version) {
        report_syntax_error(directive, "must be the first line of the shader");
        return;
    }
    long number = operands.count ? strtol(operands.items->text, NULL, 10) : 0;
    if (number < 100 || number > 999) {
        report_syntax_error(directive, "needs a number of three digits");
        return;
    }
    GlslVersion version = {(int)number, number == 100 ? GLSL_PROFILE_ES : GLSL_PROFILE_CORE};
    if (operands.count > 1 && glsl_token_equals(&operands.items[1], "es"))
        version.profile = GLSL_PROFILE_ES;
    if (operands.count > 1 && glsl_token_equals(&operands.items[1], "compatibility"))
        version.profile = GLSL_PROFILE_COMPATIBILITY;
    glsl_set_version(directive->preprocessor, version);
}

static void execute_error(const Directive *directive) {
    GlslString message = {0};
    glsl_append_text(&message, "#error");
    for (size_t i = 0; i < directive->operands.count; i++) {
        const GlslToken *token = &directive->operands.items[i];
        glsl_append_format(&message, "%s%s", token->flags & GLSL_FLAG_SPACE_BEFORE ? " " : "",
                           token->text);
    }
    glsl_report_error(directive->preprocessor, GLSL_STATUS_SYNTAX_ERROR, directive->name, "%s",
                      message.items);
    free(message.items);
}

static void execute_define(const Directive *directive) {
    if (check_macro_name(directive))
        glsl_define_macro(directive->preprocessor, directive->operands);
}

static void execute_undef(const Directive *directive) {
    if (check_macro_name(directive))
        glsl_get_symbol(directive->operands.items)->macro = NULL;
}

bool glsl_execute_directive(GlslPreprocessor *preprocessor, GlslTokens line) {
    static const struct {
        const char *names;
        void (*execute)(const Directive *directive);
        bool is_conditional, is_retained;
    } handlers[] = {
        {"if|ifdef|ifndef", begin_conditional, .is_conditional = true},
        {"elif|else|endif", continue_conditional, .is_conditional = true},
        {"define", .execute = execute_define},
        {"undef", .execute = execute_undef},
        {"line", .execute = execute_line},
        {"error", .execute = execute_error},
        {"version", execute_version, .is_retained = true},
        {"extension|pragma", .is_retained = true},
    };
    if (line.count == 1)
        return false;
    Directive directive = {preprocessor, &line.items[1], {line.items + 2, line.count - 2}};
    bool is_active = glsl_is_branch_active(preprocessor);
    for (size_t i = 0; i < GLSL_ARRAY_LENGTH(handlers); i++)
        if (glsl_token_matches(directive.name, handlers[i].names)) {
            if (handlers[i].execute && (is_active || handlers[i].is_conditional))
                handlers[i].execute(&directive);
            return is_active && handlers[i].is_retained;
        }
    if (is_active)
        report_syntax_error(&directive, "is not a GLSL directive");
    return false;
}
