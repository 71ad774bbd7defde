// Macro definitions.
#include <stdio.h>

#include "glsl/preprocessor_state.h"

// Numbers the symbols of the parameters in "NAME(a, b)". Returns the index of the body, or 0 for
// an invalid list.
static size_t parse_parameters(GlslTokens definition, GlslMacro *macro) {
    if (definition.count > 2 && glsl_token_equals(&definition.items[2], ")"))
        return 3;
    for (size_t i = 2; i + 1 < definition.count; i += 2) {
        const GlslToken *name = &definition.items[i];
        if (name->kind != GLSL_TOKEN_IDENTIFIER || glsl_get_symbol(name)->parameter_number)
            break;
        glsl_get_symbol(name)->parameter_number = ++macro->parameter_count;
        if (!glsl_token_equals(name + 1, ","))
            return glsl_token_equals(name + 1, ")") ? i + 2 : 0;
    }
    return 0;
}

static void copy_body(GlslArena *arena, GlslTokens source, GlslMacro *macro) {
    GlslToken *body = glsl_arena_allocate(arena, source.count * sizeof *body);
    uint32_t *numbers = glsl_arena_allocate(arena, source.count * sizeof *numbers);
    for (size_t i = 0; i < source.count; i++) {
        body[i] = source.items[i];
        body[i].flags &= GLSL_FLAG_SPACE_BEFORE;
        numbers[i] = glsl_get_symbol(&body[i])->parameter_number;
    }
    macro->body = (GlslTokens){body, source.count};
    macro->parameter_numbers = numbers;
}

static bool are_macros_equal(const GlslMacro *left, const GlslMacro *right) {
    bool is_equal = left->is_function_like == right->is_function_like &&
                    left->parameter_count == right->parameter_count &&
                    left->body.count == right->body.count;
    for (size_t i = 0; is_equal && i < left->body.count; i++)
        is_equal = left->body.items[i].text == right->body.items[i].text &&
                   left->parameter_numbers[i] == right->parameter_numbers[i];
    return is_equal;
}

void glsl_define_macro(GlslPreprocessor *preprocessor, GlslTokens definition) {
    GlslArena *arena = &preprocessor->symbols.arena;
    const GlslToken *name = definition.items;
    GlslMacro *macro = glsl_arena_allocate(arena, sizeof *macro);
    macro->is_function_like = definition.count > 1 && glsl_token_equals(name + 1, "(") &&
                              !(name[1].flags & GLSL_FLAG_SPACE_BEFORE);
    size_t body_index = macro->is_function_like ? parse_parameters(definition, macro) : 1;
    if (body_index)
        copy_body(arena, (GlslTokens){name + body_index, definition.count - body_index}, macro);
    for (size_t i = 0; i < macro->parameter_count; i++)
        glsl_get_symbol(&name[2 + 2 * i])->parameter_number = 0;

    GlslSymbol *symbol = glsl_get_symbol(name);
    GlslTokens body = macro->body;
    const char *cause = NULL;
    if (!body_index)
        cause = "has an invalid parameter list";
    else if (body.count && (glsl_token_equals(body.items, "##") ||
                            glsl_token_equals(&body.items[body.count - 1], "##")))
        cause = "starts or ends with '##'";
    else if (symbol->macro && !are_macros_equal(symbol->macro, macro))
        cause = "is redefined with a different body";
    if (cause)
        glsl_report_error(preprocessor, GLSL_STATUS_SYNTAX_ERROR, name, "macro '%s' %s", name->text,
                          cause);
    else
        symbol->macro = macro;
}

void glsl_predefine_macro(GlslPreprocessor *preprocessor, const char *name, int value) {
    GlslSymbolTable *symbols = &preprocessor->symbols;
    char digits[16];
    size_t length = (size_t)snprintf(digits, sizeof digits, "%d", value);
    GlslToken number = {glsl_intern_symbol(symbols, digits, length)->text,
                        .kind = GLSL_TOKEN_NUMBER};
    GlslMacro *macro = glsl_arena_allocate(&symbols->arena, sizeof *macro);
    copy_body(&symbols->arena, (GlslTokens){&number, 1}, macro);
    macro->is_predefined = true;
    glsl_intern_symbol(symbols, name, strlen(name))->macro = macro;
}

bool glsl_is_macro_defined(GlslPreprocessor *preprocessor, const GlslToken *name) {
    const GlslPreprocessorOptions *options = &preprocessor->options;
    GlslSymbol *symbol = glsl_get_symbol(name);
    // A desktop driver also compiles GLSL ES, but without its ARB extensions.
    bool is_unavailable = preprocessor->shader.version.profile == GLSL_PROFILE_ES &&
                          glsl_token_matches(name, "GL_ARB_*");
    if (!symbol->macro && !symbol->is_driver_queried && options->is_driver_macro &&
        glsl_token_matches(name, "GL_*") && !is_unavailable) {
        symbol->is_driver_queried = true;
        if (options->is_driver_macro(options->user_data, name->text, preprocessor->shader.version))
            glsl_predefine_macro(preprocessor, name->text, 1);
    }
    return symbol->macro != NULL;
}
