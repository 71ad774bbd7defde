// The cheaper fragment shaders of experiments. test_glsl.py compiles them on the driver.
#include "glsl/cheap_fragment.h"
#include "glsl_support.h"

static void assert_ends_with_code(const char *source, const char *marker, const char *expected) {
    assert_non_null(source);
    const char *start = strstr(source, marker);
    assert_non_null(start);
    assert_same_tokens(start + strlen(marker), expected);
}

static void test_fetches_keep_their_coordinates(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"c = textureLod (s[f(1, 2)], vec2(u, v), 3.0).r;",
         "c = ga_texel(textureLod(s[f(1, 2)], vec2(u, v), 3.0), ga_coordinates(vec2(u, v))).r;"},
        {"c = texture(a, texture2D(b, p).xy)",
         "c = ga_texel(texture(a, texture2D(b, p).xy),"
         "ga_coordinates(ga_texel(texture2D(b, p), ga_coordinates(p)).xy))"},
        {"\n#define FETCH textureCube\nc = FETCH(s, p)",
         "c = ga_texel(textureCube(s, p), ga_coordinates(p))"},
        {"vec4 texture(sampler2D s, vec2 p) { return texture2D(s, p); } c = texture(a, b);",
         "vec4 texture(sampler2D s, vec2 p) { return ga_texel(texture2D(s, p), ga_coordinates(p)); "
         "}"
         "c = texture(a, b);"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("marker; ", cases[i][0], NULL);
        g_autoptr(GlslShader) shader = preprocess_text(text);
        g_autofree char *actual = glsl_remove_fetches(shader, true);
        assert_ends_with_code(actual, "marker;", cases[i][1]);
    }
}

static void assert_fetch_names(const char *names, bool expected) {
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    for (char **name = list; *name; name++) {
        g_autofree char *text = g_strdup_printf("c = %s(s, p);", *name);
        g_autoptr(GlslShader) shader = preprocess_text(text);
        g_autofree char *actual = glsl_remove_fetches(shader, false);
        if (glsl_has_fetches(shader) != expected || (actual != NULL) != expected)
            fail_msg("%s is classified wrongly", *name);
    }
}

static void test_fetch_names(void **state) {
    (void)state;
    assert_fetch_names(
        "texture textureProjGradOffset textureGatherOffsets texelFetchOffset texture1D "
        "texture2DProjLod texture3D textureCubeLodEXT texture2DRectProjGradARB "
        "texture2DArrayLodOffset shadow2DProjEXT shadow2DRect shadowCube "
        "texelFetch2DArray texelFetchBuffer textureGradOffsetClampARB",
        true);
    assert_fetch_names("textureSize textureSize2D textureQueryLod textureSamples textureCubeUV "
                       "texture2DCompare textureGradient shadow shadowProj my_texture",
                       false);
}

static void test_old_versions_declare_uvec4_only_for_unsigned_samplers(void **state) {
    (void)state;
    for (int is_unsigned = 0; is_unsigned < 2; is_unsigned++) {
        g_autofree char *text = g_strdup_printf(
            "#version 120\nuniform %ssampler2D s; c = texture2D(s, p);", is_unsigned ? "u" : "");
        g_autoptr(GlslShader) shader = preprocess_text(text);
        g_autofree char *actual = glsl_remove_fetches(shader, true);
        assert_int_equal(strstr(actual, "uvec4") != NULL, is_unsigned);
    }
}

static void test_side_effects(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"gl_FragDepthEXT = z;", "a; // \\\r\n discard\n#if 0\ndiscard;\n#endif"},
        {"layout(std430) buffer B { int a; };", "uniform sampler2D buffer;"},
        {"gl_SampleMask[0] = 1;", "a = gl_SampleMaskIn[0];"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int column = 0; column < 2; column++) {
            g_autoptr(GlslShader) shader = preprocess_text(cases[i][column]);
            assert_int_equal(glsl_has_side_effects(shader), column == 0);
        }
}

#define COLOR "vec4 ga_color = 0.2 + fract(ga_sum) * vec4(0.3, 0.4, 0.5, 0.6);"

static void test_trivial_shader_uses_the_names_of_the_source(void **state) {
    (void)state;
    g_autoptr(GlslShader) shader =
        preprocess_text("in vec2 uv, idle; in A { mat2 n; float spare; } a; in B { float w[2]; };"
                        "void main() { c = uv.x + a.n[0].x + w[1]; }");
    const GlslVariable inputs[] = {{"uv", "vec2", 0},
                                   {"idle", "vec2", 0},
                                   {"A.n", "mat2", 0},
                                   {"A.spare", "float", 0},
                                   {"B.w", "float", 2}};
    const GlslVariable outputs[] = {{"c", "vec4", 0}, {"ids", "uint", 2}};
    g_autofree char *actual = glsl_create_trivial_shader(
        shader, &(GlslTrivialOptions){inputs, outputs, G_N_ELEMENTS(inputs), G_N_ELEMENTS(outputs),
                                      .keep_alpha = true});
    assert_ends_with_code(
        actual, "void main() {",
        "ga_main0(); float ga_sum = 0.5; ga_sum += float(uv[0]); ga_sum += float(uv[1]);"
        "ga_sum += float(a.n[0][0]); ga_sum += float(a.n[0][1]); ga_sum += float(a.n[1][0]);"
        "ga_sum += float(a.n[1][1]); ga_sum += float(w[0]); ga_sum += float(w[1]);" COLOR
        "c.rgb = ga_color.rgb; ids[0] = uint(ga_color); ids[1] = uint(ga_color); }");
}

static void test_trivial_shader_uses_builtin_variables(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"void main() { gl_FragColor = vec4(gl_FogFragCoord); }",
         "ga_sum += float(gl_FogFragCoord);" COLOR "gl_FragColor = vec4(ga_color); }"},
        {"varying vec4 gl_TexCoord[4]; void main() { gl_FragData[2] = gl_TexCoord[1]; }",
         "ga_sum += float(gl_TexCoord[1][0]); ga_sum += float(gl_TexCoord[1][1]);"
         "ga_sum += float(gl_TexCoord[1][2]); ga_sum += float(gl_TexCoord[1][3]);" COLOR
         "gl_FragData[2] = vec4(ga_color); }"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GlslShader) shader = preprocess_text(cases[i][0]);
        g_autofree char *actual = glsl_create_trivial_shader(shader, &(GlslTrivialOptions){0});
        assert_ends_with_code(actual, "ga_sum = 0.5;", cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_fetches_keep_their_coordinates),
        cmocka_unit_test(test_fetch_names),
        cmocka_unit_test(test_old_versions_declare_uvec4_only_for_unsigned_samplers),
        cmocka_unit_test(test_side_effects),
        cmocka_unit_test(test_trivial_shader_uses_the_names_of_the_source),
        cmocka_unit_test(test_trivial_shader_uses_builtin_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
