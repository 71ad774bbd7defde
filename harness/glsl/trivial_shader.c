// The cheapest fragment shader that has the same inputs and outputs as the original.
#include "glsl/cheap_fragment.h"

#include "glsl/buffer.h"
#include "glsl/rewriter.h"

// No driver has more elements in gl_TexCoord or gl_FragData.
enum { MAX_BUILTIN_ELEMENT_COUNT = 32 };

bool glsl_has_side_effects(const GlslShader *shader) {
    return glsl_find_pattern(shader->tokens,
                             "discard|gl_FragDepth|gl_FragDepthEXT|gl_SampleMask|"
                             "gl_FragStencilRefARB|imageStore|imageAtomic*|atomic_uint",
                             NULL) ||
           glsl_find_pattern(shader->tokens, "buffer $identifier {", NULL);
}

static bool starts_with_identifier(const char *name, const GlslToken *token) {
    size_t length = strcspn(name, ".[");
    return strncmp(token->text, name, length) == 0 && !token->text[length];
}

// Whether the identifier at the start of `name` occurs besides its declaration.
static bool is_referenced(GlslTokens tokens, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < tokens.count && count < 2; i++)
        count += starts_with_identifier(name, &tokens.items[i]);
    return count == 2;
}

// Returns the token after the closing brace of the input block that `name` starts with, or NULL.
static const GlslToken *find_block_instance(GlslTokens tokens, const char *name) {
    for (size_t i = 1; i < tokens.count; i++) {
        const GlslToken *token = &tokens.items[i];
        if (!glsl_token_equals(token - 1, "in") || !starts_with_identifier(name, token) ||
            !glsl_token_equals(token + 1, "{"))
            continue;
        size_t end = i + glsl_find_identifier((GlslTokens){token, tokens.count - i}, "}");
        return end < tokens.count ? &tokens.items[end + 1] : NULL;
    }
    return NULL;
}

// GL names a block's member by the block, and the source by the instance. Returns the source's
// expression, which the caller frees, or NULL if the source only declares the input.
static char *create_input_expression(GlslTokens tokens, const char *name) {
    const char *member = strchr(name, '.');
    const GlslToken *instance = member ? find_block_instance(tokens, name) : NULL;
    GlslString expression = {0};
    if (!is_referenced(tokens, instance ? member + 1 : name))
        return NULL;
    if (instance && instance->kind == GLSL_TOKEN_IDENTIFIER)
        glsl_append_format(&expression, "%s%s", instance->text, name + strcspn(name, ".["));
    else
        glsl_append_text(&expression, instance ? member + 1 : name);
    return expression.items;
}

static void append_element(GlslString *code, const GlslVariable *variable, int index) {
    glsl_append_text(code, variable->name);
    if (variable->element_count)
        glsl_append_format(code, "[%d]", index);
}

static void append_sum(GlslString *code, const GlslVariable *input, int element_index) {
    const char *size = input->type ? strpbrk(input->type, "234") : NULL;
    int column_count = size && strstr(input->type, "mat") ? *size - '0' : 1;
    int row_count = size ? size[strlen(size) - 1] - '0' : 1;
    for (int column = 0; column < column_count; column++)
        for (int row = 0; row < row_count; row++) {
            glsl_append_text(code, "ga_sum += float(");
            append_element(code, input, element_index);
            if (column_count > 1)
                glsl_append_format(code, "[%d]", column);
            if (row_count > 1)
                glsl_append_format(code, "[%d]", row);
            glsl_append_text(code, ");\n");
        }
}

static void append_assignment(GlslString *code, const GlslVariable *output, int element_index,
                              bool keep_alpha) {
    const char *type = output->type ? output->type : "float";
    append_element(code, output, element_index);
    if (keep_alpha && strcmp(type, "vec4") == 0)
        glsl_append_text(code, ".rgb = ga_color.rgb;\n");
    else
        glsl_append_format(code, " = %s(ga_color);\n", type);
}

typedef struct {
    uint32_t element_mask; // of the elements used with a literal index; bit 0 if it is no array
    bool has_variable_index;
} BuiltinUsage;

static BuiltinUsage find_builtin_usage(GlslTokens tokens, const GlslVariable *builtin) {
    BuiltinUsage usage = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        const GlslToken *token = &tokens.items[i];
        if (!glsl_token_equals(token, builtin->name) || !glsl_is_use(tokens, i))
            continue;
        if (!builtin->element_count)
            usage.element_mask = 1;
        else if (glsl_token_equals(token + 1, "[") && token[2].kind == GLSL_TOKEN_NUMBER &&
                 glsl_token_equals(token + 3, "]"))
            usage.element_mask |= 1u << strtoul(token[2].text, NULL, 0) % MAX_BUILTIN_ELEMENT_COUNT;
        else
            usage.has_variable_index = true;
    }
    return usage;
}

static bool is_builtin(const GlslVariable *variable) {
    return strncmp(variable->name, "gl_", 3) == 0;
}

static int count_elements(const GlslVariable *variable) {
    return variable->element_count ? variable->element_count : 1;
}

static void append_inputs(GlslString *code, GlslTokens tokens, const GlslTrivialOptions *options) {
    static const GlslVariable builtins[] = {{"gl_Color", "vec4", 0},
                                            {"gl_SecondaryColor", "vec4", 0},
                                            {"gl_FogFragCoord", "float", 0},
                                            {"gl_TexCoord", "vec4", MAX_BUILTIN_ELEMENT_COUNT}};
    for (size_t i = 0; i < options->input_count; i++) {
        GlslVariable input = options->inputs[i];
        char *expression = is_builtin(&input) ? NULL : create_input_expression(tokens, input.name);
        input.name = expression;
        for (int element = 0; expression && element < count_elements(&input); element++)
            append_sum(code, &input, element);
        free(expression);
    }
    for (size_t i = 0; i < GLSL_ARRAY_LENGTH(builtins); i++) {
        BuiltinUsage usage = find_builtin_usage(tokens, &builtins[i]);
        uint32_t mask = usage.element_mask | usage.has_variable_index;
        for (int element = 0; element < MAX_BUILTIN_ELEMENT_COUNT; element++)
            if (mask >> element & 1)
                append_sum(code, &builtins[i], element);
    }
}

static void append_outputs(GlslString *code, GlslTokens tokens, const GlslTrivialOptions *options) {
    static const GlslVariable builtins[] = {
        {"gl_FragColor", "vec4", 0},
        {"gl_FragData", "vec4", MAX_BUILTIN_ELEMENT_COUNT},
        {"gl_SecondaryFragColorEXT", "vec4", 0},
        {"gl_SecondaryFragDataEXT", "vec4", MAX_BUILTIN_ELEMENT_COUNT}};
    for (size_t i = 0; i < options->output_count; i++) {
        const GlslVariable *output = &options->outputs[i];
        for (int element = 0; !is_builtin(output) && element < count_elements(output); element++)
            append_assignment(code, output, element, options->keep_alpha);
    }
    for (size_t i = 0; i < GLSL_ARRAY_LENGTH(builtins); i++) {
        BuiltinUsage usage = find_builtin_usage(tokens, &builtins[i]);
        if (usage.has_variable_index && strcmp(builtins[i].name, "gl_FragData") == 0) {
            glsl_append_text(code, "for (int ga_i = 0; ga_i < gl_MaxDrawBuffers; ga_i++) ");
            append_assignment(code, &(GlslVariable){"gl_FragData[ga_i]", "vec4", 0}, 0,
                              options->keep_alpha);
        }
        uint32_t mask = usage.element_mask | usage.has_variable_index;
        for (int element = 0; element < MAX_BUILTIN_ELEMENT_COUNT; element++)
            if (mask >> element & 1)
                append_assignment(code, &builtins[i], element, options->keep_alpha);
    }
}

// The colour varies, differs between channels and avoids 0 and 1. Otherwise a driver would simplify
// the packing, or a GPU skip the blending, and the framebuffer stage would have less to do.
char *glsl_create_trivial_shader(const GlslShader *shader, const GlslTrivialOptions *options) {
    const char *precision = shader->version.profile == GLSL_PROFILE_ES ? "highp " : "";
    GlslString code = {0};
    if (options->keep_side_effects || options->keep_alpha)
        glsl_append_text(&code, "$main();\n");
    glsl_append_format(&code, "%sfloat ga_sum = 0.5;\n", precision);
    size_t length_without_inputs = code.count;
    append_inputs(&code, shader->tokens, options);
    if (code.count == length_without_inputs)
        glsl_append_text(&code, "ga_sum += gl_FragCoord.x * 0.003;\n");
    glsl_append_format(&code, "%svec4 ga_color = 0.2 + fract(ga_sum) * vec4(0.3, 0.4, 0.5, 0.6);\n",
                       precision);
    append_outputs(&code, shader->tokens, options);

    GlslRewriter *rewriter = glsl_rewriter_new(shader);
    char *source =
        glsl_rewriter_wrap_main(rewriter, code.items) ? glsl_rewriter_emit(rewriter, NULL) : NULL;
    glsl_rewriter_free(rewriter);
    free(code.items);
    return source;
}
