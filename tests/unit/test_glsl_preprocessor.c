// The GLSL tokenizer and preprocessor.
#include "glsl_support.h"

static void assert_expansions(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GlslShader) shader = preprocess_text(cases[i][0]);
        g_autofree char *actual = join_tokens(shader->tokens);
        assert_string_equal(actual, cases[i][1]);
        assert_int_equal(shader->status, GLSL_STATUS_OK);
    }
}

static void test_tokenization(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", ""},
        {"a<<=b+++c^^d", "a <<= b ++ + c ^^ d"},
        {"1.e-3+.5f-0xE+2u v.x", "1.e-3 + .5f - 0xE + 2u v . x"},
        {"a/* // \n */b // c \\\r\n d\re /*/ f */", "a b e"},
        {"\xef\xbb\xbfma\\\nin /\\\n/ \xc3\xa9", "main"},
        {" # /* */ pragma optimize(off) // x\n#\nx", "#pragma optimize(off) x"},
        {"a /*\n*/ # b", "a # b"},
    };
    assert_expansions(cases, G_N_ELEMENTS(cases));
}

static void test_macro_expansion(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#define A B + A\n#define B A * B\nA", "A * B + A"},
        {"#define A (x)\nA\n#undef A\nA", "( x ) A"},
        {"#define F(a, b) b a\nF((1, 2),\nF(3, 4)) F", "4 3 ( 1 , 2 ) F"},
        {"#define F() 1\n#define G(a) [a]\nF() G() F\n()", "1 [ ] 1"},
        {"#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"},
        {"#define I(x) x\nI(I)(1) I(I(2))", "I ( 1 ) 2"},
        {"#define P(a, b, c) a##b##c\nP(x, 1, y) P(, , z) P(<, , <) P(,,) P(a b, , c d)",
         "x1y z << a bc d"},
        {"#define N 1\n#define P(a, b) a ## b\nP(x, N)", "x1"},
        {"#define xy 5\n#define P(a, b) a ## b\nP(x, y)", "5"},
        {"#define F(a) a\nF(\n#if 0\n1\n#else\n2\n#endif\n)", "2"},
        {"#define A 1 + 2\n#define A 1  +  2\nA", "1 + 2"},
        {"#define L __LINE__\n\nL\n#line 10 3\n__LINE__ __FILE__", "3 10 3"},
        {"#version 330\n#line 10\n__LINE__ __VERSION__ GL_core_profile GL_ES",
         "#version 330 10 330 1 GL_ES"},
        {"#line 7 \"/a/b\"\n__LINE__", "7"},
        {"#version 300 es\nGL_ES GL_core_profile", "#version 300 es 1 GL_core_profile"},
        {"#version 150 compatibility\nGL_compatibility_profile", "#version 150 compatibility 1"},
        {"__VERSION__\n#define all x\n#extension all : warn", "110 #extension all : warn"},
    };
    assert_expansions(cases, G_N_ELEMENTS(cases));
}

static void test_conditionals(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#if 0\na\n#elif 2 > 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b"},
        {"#if 0\n#if (\n#else\na\n#endif\n#bad\n#error\n#pragma x\n#else\nb\n#endif", "b"},
        {"#define A\n#if defined A && !defined(B) && !C\na\n#endif\n#ifndef A\nb\n#endif", "a"},
        {"#define D defined(A)\n#define A 0\n#if D\na\n#endif", "a"},
        {"#if 1 + 2 * 3 == 7 && 7 - 2 - 1 == 4 && (1 << 4 | 010 ^ 0xFu & ~1) == 22\na\n#endif",
         "a"},
        {"#if 1 || 1 / 0\na\n#endif\n#if 0 && 1 % 0\nb\n#endif", "a"},
        {"#if (-9223372036854775807 - 1) / -1 < 0 && -7 % 4 == -3\na\n#endif", "a"},
    };
    assert_expansions(cases, G_N_ELEMENTS(cases));
}

static void test_errors_name_file_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"\n#error no way", "0:2: #error no way"},
        {"a\n/* b", "0:2: unterminated comment"},
        {"\n#ifdef A\n", "0:2: #if without #endif"},
        {"#endif", "0:1: #endif without #if"},
        {"#if 1\n#else\n#elif 1\n#endif", "0:3: #elif after #else"},
        {"#if 1 / 0\n#endif", "0:1: #if: division by zero in '/'"},
        {"#if 1.5\n#endif", "0:1: #if: invalid integer '1.5'"},
        {"#if (1\n#endif", "0:1: #if: expected ')' before 'end of line'"},
        {"#if 1 2\n#endif", "0:1: #if has extra tokens after its expression"},
        {"#define F(a, a) a", "0:1: macro 'F' has an invalid parameter list"},
        {"#define A 1\n#define A 2", "0:2: macro 'A' is redefined with a different body"},
        {"#define F(a) a\nF(1, 2)", "0:2: macro 'F' takes 1 arguments, but is given 2"},
        {"#define F(a) a\nF(1", "0:2: the arguments of macro 'F' have no closing ')'"},
        {"#define A + ## x\nA", "0:2: pasting '+' and 'x' does not give one token"},
        {"a\n#version 330", "0:2: #version must be the first line of the shader"},
        {"#import x", "0:1: #import is not a GLSL directive"},
        {"#include \"x\"", "0:1: #include is not available for this shader"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GlslShader) shader = preprocess_text(cases[i][0]);
        assert_non_null(shader->error);
        assert_string_equal(shader->error, cases[i][1]);
        g_autofree char *emitted = glsl_emit_tokens(shader->tokens, NULL);
        assert_non_null(strstr(emitted, "#error"));
    }
}

// `user_data` is a NULL-terminated list of names and texts.
static const char *load_mock_include(void *user_data, const char *including_path, const char *name,
                                     GlslSourceFile *file) {
    (void)including_path;
    for (const char **entry = user_data; *entry; entry += 2)
        if (strcmp(entry[0], name) == 0) {
            *file = (GlslSourceFile){.path = entry[0], .text = entry[1]};
            return NULL;
        }
    return "no such file";
}

static GlslShader *preprocess_with_includes(const char *text, const char **files) {
    return glsl_preprocess(
        (GlslSourceFile){.path = "main", .text = text},
        &(GlslPreprocessorOptions){.load_include = load_mock_include, .user_data = files});
}

static void test_includes_respect_conditionals(void **state) {
    (void)state;
    const char *files[] = {
        "once",    "#pragma once\no",
        "repeat",  "#if 0\n#pragma once\n#endif\nr",
        "guarded", "#ifndef G\n#define G\n#include \"guarded\"\ng\n#endif",
        "cycle",   "#include \"cycle\"",
        "unused",  "#define o 1\n#endif\nuniform_name",
        NULL,
    };
    g_autoptr(GlslShader) shader = preprocess_with_includes(
        "#if 0\n#include \"missing\"\n#include \"cycle\"\n#include \"unused\"\n#include \"once\"\n"
        "#endif\n#include \"once\"\n#include \"once\"\n#include \"repeat\"\n#include \"repeat\"\n"
        "#include \"guarded\"",
        files);
    g_autofree char *actual = join_tokens(shader->tokens);
    assert_string_equal(actual, "o r r g");
    assert_true(glsl_find_identifier(shader->source_tokens, "uniform_name") <
                shader->source_tokens.count);
    g_autofree char *source = glsl_emit_tokens(shader->source_tokens, NULL);
    assert_same_tokens(source, "o r r g");

    g_autoptr(GlslShader) cycle = preprocess_with_includes("#include \"cycle\"", files);
    assert_string_equal(cycle->error, "cycle:1: include cycle: cycle includes itself");
    g_autoptr(GlslShader) missing = preprocess_with_includes("#error\n#include \"a//b\"", files);
    assert_string_equal(missing->error, "main:2: no such file");
    assert_int_equal(missing->status, GLSL_STATUS_INCLUDE_ERROR);
}

static void test_line_map_covers_includes_and_generated_text(void **state) {
    (void)state;
    const char *files[] = {"library", "\n#define F(x) \\\n x\nb", NULL};
    g_autoptr(GlslShader) shader = glsl_preprocess(
        (GlslSourceFile){.path = "main", .text = "// comment\na\n#include \"library\"\nF(c) N"},
        &(GlslPreprocessorOptions){.default_directive = "#version 330",
                                   .prologue = "#define N 7",
                                   .epilogue = "z",
                                   .load_include = load_mock_include,
                                   .user_data = files});
    GlslLineMap map;
    g_autofree char *text = glsl_emit_tokens(shader->tokens, &map);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    assert_int_equal(g_strv_length(lines), map.line_count + 1);
    g_autoptr(GString) actual = g_string_new(NULL);
    for (size_t i = 0; i < map.line_count; i++) {
        const GlslFile *file = &shader->files[map.locations[i].file_index];
        if (*lines[i])
            g_string_append_printf(actual, "%s@%s:%u;", lines[i], file->path,
                                   file->is_generated ? 0 : map.locations[i].line);
    }
    free(map.locations);
    assert_string_equal(actual->str,
                        "#version 330@main:0;a@main:2;b@library:4;c 7@main:4;z@main:0;");
}

static bool is_mock_driver_macro(void *query_count, const char *name, GlslVersion version) {
    ++*(int *)query_count;
    return strcmp(name, "GL_OES_a") == 0 && version.profile == GLSL_PROFILE_ES;
}

static void test_driver_macros_are_queried_once(void **state) {
    (void)state;
    int query_count = 0;
    g_autoptr(GlslShader) shader = glsl_preprocess(
        (GlslSourceFile){
            .text = "#if GL_OES_a && defined GL_OES_a && !GL_b && !GL_ARB_c && !OTHER && GL_ES\n"
                    "a\n#endif\n#ifdef GL_b\nb\n#endif"},
        &(GlslPreprocessorOptions){.is_es_context = true,
                                   .is_driver_macro = is_mock_driver_macro,
                                   .user_data = &query_count});
    g_autofree char *actual = join_tokens(shader->tokens);
    assert_string_equal(actual, "a");
    assert_int_equal(query_count, 2);
}

static void assert_limit_exceeded(const char *prefix, const char *opening, const char *closing,
                                  int repeat_count, const char *cause) {
    const char *files[] = {"empty", "", NULL};
    g_autoptr(GString) text = g_string_new(prefix);
    for (int i = 0; i < 2 * repeat_count; i++)
        g_string_append(text, i < repeat_count ? opening : i == repeat_count ? "x" : closing);
    g_autoptr(GlslShader) shader =
        preprocess_with_includes(g_string_append(text, closing)->str, files);
    assert_int_equal(shader->status, GLSL_STATUS_LIMIT_EXCEEDED);
    assert_non_null(strstr(shader->error, cause));
}

static void test_limits(void **state) {
    (void)state;
    int depth = GLSL_MAX_NESTING_DEPTH + 1;
    assert_limit_exceeded("", "#if 1\n", "", depth, "nesting of #if");
    assert_limit_exceeded("#if ", "(", ")", depth, "nesting of an expression");
    assert_limit_exceeded("#define F(a) a\n", "F(", ")", depth, "nesting of macro arguments");
    assert_limit_exceeded("#define F(a) a a long_identifier\n", "F(", ")", 40, "macro expansion");
    assert_limit_exceeded("#define P(a) a##a\n#define F(a) P(a)\n", "F(", ")", 40,
                          "macro expansion");
    assert_limit_exceeded("", "#include \"empty\"\n", "", GLSL_MAX_INCLUDE_COUNT + 1, "includes");
    assert_limit_exceeded("", "                ", "", GLSL_MAX_SOURCE_SIZE / 16, "8 MiB");
}

static void test_emitted_tokens_stay_separate(void **state) {
    (void)state;
    g_autoptr(GlslShader) shader =
        preprocess_text("#define I(x) x\n#define N 2\n-I(-)a I(b)c/I(/)N.0 \\ \nd");
    g_autofree char *actual = glsl_emit_tokens(shader->tokens, NULL);
    assert_string_equal(actual, "- -a b c/ /2.0 \\ \nd\n");
}

// For random text, both emitted forms preprocess to the same tokens as the original.
static void test_emitted_source_round_trips(void **state) {
    (void)state;
    static const char *const code[] = {"A", "B", "F(A)", "F(F(-))", "G(x,1)", "G(,B)",  "+",
                                       "-", "/", "=",    "<",       ".",      "1e",     "2u",
                                       "x", " ", " ",    "\n",      "\\\n",   "/*\n*/", "// c\n",
                                       "(", ")", "\r\n", "F()",     "* "};
    static const char *const directives[] = {"#undef A\n#define A -",
                                             "#undef B\n#define B A/ \\\n",
                                             "#undef A",
                                             "#pragma p(1)",
                                             "#if defined A\nx\n#elif 1\n+\n#endif",
                                             "#ifdef B\n#undef B\n#endif"};
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    int valid_count = 0;
    for (int trial = 0; trial < 2000; trial++) {
        g_autoptr(GString) text = g_string_new("#define F(a) a\n#define G(a, b) a##b\n");
        for (int i = 0; i < 30; i++)
            if (g_rand_int_range(random, 0, 6))
                g_string_append(text, code[g_rand_int_range(random, 0, G_N_ELEMENTS(code))]);
            else
                g_string_append_printf(
                    text, "\n%s\n",
                    directives[g_rand_int_range(random, 0, G_N_ELEMENTS(directives))]);
        g_autoptr(GlslShader) shader = preprocess_text(text->str);
        if (shader->error)
            continue;
        valid_count++;
        g_autofree char *expected = join_tokens(shader->tokens);
        for (int form = 0; form < 2; form++) {
            g_autofree char *emitted =
                glsl_emit_tokens(form ? shader->tokens : shader->source_tokens, NULL);
            g_autoptr(GlslShader) reparsed = preprocess_text(emitted);
            g_autofree char *actual = join_tokens(reparsed->tokens);
            assert_string_equal(actual, expected);
        }
    }
    assert_true(valid_count > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tokenization),
        cmocka_unit_test(test_macro_expansion),
        cmocka_unit_test(test_conditionals),
        cmocka_unit_test(test_errors_name_file_line_and_cause),
        cmocka_unit_test(test_includes_respect_conditionals),
        cmocka_unit_test(test_line_map_covers_includes_and_generated_text),
        cmocka_unit_test(test_driver_macros_are_queried_once),
        cmocka_unit_test(test_limits),
        cmocka_unit_test(test_emitted_tokens_stay_separate),
        cmocka_unit_test(test_emitted_source_round_trips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
