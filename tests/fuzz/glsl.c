// libFuzzer's entry to the GLSL preprocessor and to every rewrite. Besides the sanitizers' checks,
// it verifies locations, and that the emitted source tokens preprocess to the same code.
#include <assert.h>
#include <stdlib.h>

#include "glsl/cheap_fragment.h"
#include "glsl/declarations.h"
#include "glsl/zero_initialization.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Every name that starts with 'h' is the text after the input's first NUL byte.
static const char *load_include(void *header, const char *including_path, const char *name,
                                GlslSourceFile *file) {
    (void)including_path;
    *file = (GlslSourceFile){.path = name, .text = header};
    return *name == 'h' ? NULL : "no such file";
}

static bool is_driver_macro(void *user_data, const char *name, GlslVersion version) {
    (void)user_data;
    (void)version;
    return strlen(name) % 2;
}

static void check_uniform(void *user_data, const char *name, int array_length) {
    (void)user_data;
    (void)array_length;
    assert(*name);
}

static void check_line_map(const GlslShader *shader, GlslTokens tokens) {
    GlslLineMap map;
    char *text = glsl_emit_tokens(tokens, &map);
    size_t line_count = 0;
    for (const char *cursor = text; *cursor; cursor++)
        line_count += *cursor == '\n';
    assert(line_count == map.line_count);
    for (size_t i = 0; i < map.line_count; i++)
        assert(map.locations[i].line >= 1 && shader->files[map.locations[i].file_index].path);
    free(map.locations);
    free(text);
}

static void check_round_trip(const GlslShader *shader) {
    char *text = glsl_emit_tokens(shader->source_tokens, NULL);
    // Line and file numbers may differ, and a byte order mark at the start would be removed.
    if (!strstr(text, "LINE") && !strstr(text, "FILE") && !strchr(text, '\xef')) {
        GlslShader *copy =
            glsl_preprocess((GlslSourceFile){.text = text},
                            &(GlslPreprocessorOptions){.is_driver_macro = is_driver_macro});
        assert(!copy->error && copy->tokens.count == shader->tokens.count);
        for (size_t i = 0; i < copy->tokens.count; i++)
            assert(copy->tokens.items[i].kind == GLSL_TOKEN_DIRECTIVE ||
                   glsl_token_equals(&copy->tokens.items[i], shader->tokens.items[i].text));
        glsl_shader_free(copy);
    }
    free(text);
}

static void run_rewrites(const GlslShader *shader) {
    static const GlslVariable variables[] = {{"uv", "vec2", 0}, {"A.b", "mat2x3", 2}};
    free(glsl_remove_fetches(shader, true));
    free(glsl_create_trivial_shader(
        shader, &(GlslTrivialOptions){variables, variables, 2, 1,
                                      .keep_side_effects = glsl_has_side_effects(shader)}));
    GlslRewriter *rewriter = glsl_rewriter_new(shader);
    glsl_zero_initialize_variables(rewriter);
    glsl_rewriter_apply_rule(rewriter, &(GlslRule){"$use $identifier = $expression ;",
                                                   "$1 = f($2);", "int f;", "$main(); $0"});
    free(glsl_rewriter_emit(rewriter, NULL));
    glsl_rewriter_free(rewriter);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 2, 1);
    memcpy(text, data, size);
    GlslPreprocessorOptions options = {.load_include = load_include,
                                       .is_driver_macro = is_driver_macro,
                                       .user_data = text + strlen(text) + 1};
    if (size % 2) {
        options.default_directive = "#version 330";
        options.prologue = "#define A 1";
        options.epilogue = "A";
    }
    GlslShader *shader = glsl_preprocess((GlslSourceFile){.text = text}, &options);
    free(text);
    assert((shader->status == GLSL_STATUS_OK) == !shader->error);
    check_line_map(shader, shader->tokens);
    check_line_map(shader, shader->source_tokens);
    if (!shader->error)
        check_round_trip(shader);
    glsl_visit_uniforms(shader->source_tokens, check_uniform, NULL);
    run_rewrites(shader);
    glsl_shader_free(shader);
    return 0;
}
