// Token patterns and the rewriter, with the kinds of rule that faults and feature detection need.
#include "glsl/rewriter.h"
#include "glsl_support.h"

static const struct {
    GlslRule rule;
    const char *source, *expected; // `expected` is NULL if the rule must not match
} rule_cases[] = {
    {{"$use gl_InstanceID", .replacement = "(gl_InstanceID & ~1)"},
     "#define ID gl_InstanceID\ni = ID + my_gl_InstanceID; // gl_InstanceID",
     "i = (gl_InstanceID & ~1) + my_gl_InstanceID;"},
    {{"$use pow|exp|sin|cos ( $arguments )", .replacement = "(0.97 * $0)"},
     "float sin(S s) { return pow(f(a, b), cos(c)) + exp2(d); }",
     "float sin(S s) { return (0.97 * pow(f(a, b), cos(c))) + exp2(d); }"},
    {{"gl_TessLevelInner [ $expression ] = $expression ;",
      .replacement = "gl_TessLevelInner[$1] = 1.0 + ($2);"},
     "gl_TessLevelInner[i[0]] = gl_TessLevelInner[1] = n; b = gl_TessLevelInner[0] == n;",
     "gl_TessLevelInner[i[0]] = 1.0 + (gl_TessLevelInner[1] = n); b = gl_TessLevelInner[0] == n;"},
    {{"equal_spacing|fractional_odd_spacing", .replacement = "fractional_even_spacing"},
     "layout(quads, equal_spacing) in;",
     "layout(quads, fractional_even_spacing) in;"},
    {{"max_vertices = $not(1|2|3) $argument", .replacement = "max_vertices = 3"},
     "layout(max_vertices = 2 * 1) out; layout(max_vertices = 4 * (N), points) out;",
     "layout(max_vertices = 2 * 1) out; layout(max_vertices = 3, points) out;"},
    {{"max_vertices = $not(1|2|3) $argument", .replacement = "max_vertices = 3"},
     "#define N 3\nlayout(max_vertices = N) out;",
     NULL},
    {{"EndPrimitive ( )", .replacement = ""}, "if (a) EndPrimitive ( );", "if (a);"},
    {{"$use gl_PrimitiveIDIn", .replacement = "0"}, "a = gl_PrimitiveIDIn;", "a = 0;"},
    {{"gl_ClipDistance [ $expression ] = $expression ;",
      .replacement = "gl_ClipDistance[$1] = 1.0;"},
     "out float gl_ClipDistance[1]; gl_out[i].gl_ClipDistance[0] = dot(a, b);",
     "out float gl_ClipDistance[1]; gl_out[i].gl_ClipDistance[0] = 1.0;"},
    {{"$use gl_Position = $expression ;",
      .replacement = "gl_Position = $1, gl_Position /= max(abs(gl_Position.w), 1e-6);"},
     "gl_out[i].gl_Position = p; else gl_Position = m * vec4(p, 1);",
     "gl_out[i].gl_Position = p;"
     "else gl_Position = m * vec4(p, 1), gl_Position /= max(abs(gl_Position.w), 1e-6);"},
    {{"discard", .replacement = ""}, "if (a) discard; else b;", "if (a); else b;"},
    {{"discard", .replacement = ""}, "#if 0\ndiscard;\n#endif\ndiscarded;", NULL},
    {{"$use dFdx|dFdy|fwidth ( $arguments )", .replacement = "(2.0 * $0)"},
     "a = -dFdx(b).x;",
     "a = -(2.0 * dFdx(b)).x;"},
    {{"$use gl_FragCoord", .replacement = "(gl_FragCoord - vec4(0.5, 0.5, 0, 0))"},
     "layout(origin_upper_left) in vec4 gl_FragCoord; a = gl_FragCoord.xy;",
     "layout(origin_upper_left) in vec4 gl_FragCoord; a = (gl_FragCoord - vec4(0.5, 0.5, 0, "
     "0)).xy;"},
    {{"gl_FragDepth = $expression ;", .replacement = "gl_FragDepth = gl_FragCoord.z;"},
     "gl_FragDepth = a,\nb;",
     "gl_FragDepth = gl_FragCoord.z;"},
    {{"out vec4 $identifier ;", .main_body = "$main(); $1.rgb = floor($1.rgb * 31.0) / 31.0;"},
     "void f(out vec4 p); out vec4 a; out vec4 b; void main(void) { return; }",
     "void f(out vec4 p); out vec4 a; out vec4 b; void ga_main0(void) { return; }"
     "void main() { ga_main0(); a.rgb = floor(a.rgb * 31.0) / 31.0; }"},
    {{"out vec4 $identifier ;", .main_body = "$main();"}, "out vec4 a; void f() {}", NULL},
    {{"$use barrier ( )", .replacement = ""}, "memoryBarrier(); barrier();", "memoryBarrier(); ;"},
    {{"$use atomicAdd|atomicCounterIncrement ( $arguments )", .replacement = "($0 + 1)"},
     "i = atomicAdd(n[0], 1u);",
     "i = (atomicAdd(n[0], 1u) + 1);"},
    {{"$use imageStore ( $argument ,", .replacement = "imageStore($1, 1 +"},
     "imageStore(images[f(a, b)], p, c);",
     "imageStore(images[f(a, b)], 1 + p, c);"},
    {{"f ( $argument , $arguments )", .replacement = "g($2, $1)", .declarations = "int g;"},
     "#version 330\n#ifdef GL_core_profile\n#extension e : warn\n#endif\nf(f(a, b), c, d) f(x,",
     "#version 330\n#extension e : warn\nint g; g(c, d, g(b, a)) f(x,"},
    {{"a", .replacement = "b"}, "a\n#error", NULL},
};

static void test_rules(void **state) {
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(rule_cases); i++) {
        g_autoptr(GlslShader) shader = preprocess_text(rule_cases[i].source);
        g_autofree char *actual = glsl_rewrite_shader(shader, &rule_cases[i].rule);
        if (rule_cases[i].expected)
            assert_same_tokens(actual, rule_cases[i].expected);
        else
            assert_null(actual);
    }
}

static void test_searches(void **state) {
    (void)state;
    // A pattern, a text that it matches, and one that it does not match.
    static const char *const cases[][3] = {
        {"discard", "#define KILL discard\nKILL;", "#define KILL discard\n/* discard */"},
        {"dFdx*|dFdy*|fwidth*", "dFdyFine(a)", "my_dFdx(a)"},
        {"gl_FragDepth", "gl_FragDepth = 1.0;", "#ifdef A\ngl_FragDepth = 1.0;\n#endif"},
        {"shared $not(,|))", "coherent shared int a;", "layout(shared) uniform B { int a; };"},
        {"$use atomic*|imageAtomic* (", "a = atomicMax(b, c);", "uniform atomic_uint a;"},
        {"$use imageLoad|imageStore|imageAtomic* (", "imageAtomicOr(a, b, c);", "imageSize(a);"},
        {"a || b *= c | d", "a || b *= c | d", "a | b *= c | d"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int column = 1; column <= 2; column++) {
            g_autoptr(GlslShader) shader = preprocess_text(cases[i][column]);
            assert_int_equal(glsl_find_pattern(shader->tokens, cases[i][0], NULL), column == 1);
        }
}

static void test_main_can_be_wrapped_twice(void **state) {
    (void)state;
    g_autoptr(GlslShader) shader = preprocess_text("#version 330\n\nvoid main() {\na;\n}");
    GlslRewriter *rewriter = glsl_rewriter_new(shader);
    assert_true(glsl_rewriter_wrap_main(rewriter, "$main(); b;"));
    assert_true(glsl_rewriter_wrap_main(rewriter, "c; $main();"));
    g_autofree char *actual = glsl_rewriter_emit(rewriter, NULL);
    glsl_rewriter_free(rewriter);
    assert_string_equal(actual, "#version 330\n\nvoid ga_main0() {\na;\n}"
                                " void ga_main1() { ga_main0(); b; }"
                                " void main() { c; ga_main1(); }\n");
}

static void test_exponential_replacement_is_rejected(void **state) {
    (void)state;
    g_autoptr(GString) source = g_string_new("a_long_identifier_to_reach_the_limit_sooner");
    for (int i = 0; i < 40; i++)
        g_string_append(g_string_prepend(source, "f("), ")");
    g_autoptr(GlslShader) shader = preprocess_text(source->str);
    assert_null(
        glsl_rewrite_shader(shader, &(GlslRule){"f ( $argument )", .replacement = "$1 $1"}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_rules),
        cmocka_unit_test(test_searches),
        cmocka_unit_test(test_main_can_be_wrapped_twice),
        cmocka_unit_test(test_exponential_replacement_is_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
