// A pass's program: complete GLSL shaders, or Shadertoy's mainImage() inside a generated main().
#include <string.h>

#include "glsl/declarations.h"
#include "glsl/zero_initialization.h"
#include "workload/shader/scene.h"

static const struct {
    const char *name, *type;
} shadertoy_inputs[] = {{"iResolution", "vec3"},
                        {"iTime", "float"},
                        {"iTimeDelta", "float"},
                        {"iFrameRate", "float"},
                        {"iFrame", "int"},
                        {"iMouse", "vec4"},
                        {"iDate", "vec4"},
                        {"iSampleRate", "float"},
                        {"iChannelTime", "float[4]"},
                        {"iChannelResolution", "vec3[4]"},
                        {"iChannel0", NULL},
                        {"iChannel1", NULL},
                        {"iChannel2", NULL},
                        {"iChannel3", NULL}};

static void insert_uniform(void *declared, const char *name, int array_length) {
    g_hash_table_insert(declared, g_strdup(name), GINT_TO_POINTER(array_length));
}

// The active branch decides between lengths that the source gives as numbers. A length that is a
// macro stays unknown, because cases may vary it.
static void update_uniform(void *declared, const char *name, int array_length) {
    insert_uniform(declared, name, g_hash_table_lookup(declared, name) ? array_length : 0);
}

void pass_program_collect_uniforms(const ShaderFile *source, GHashTable *declared) {
    const GlslShader *shader = shader_file_get_shader(source);
    glsl_visit_uniforms(shader->source_tokens, insert_uniform, declared);
    glsl_visit_uniforms(shader->tokens, update_uniform, declared);
}

void pass_program_collect_identifiers(const ShaderFile *source, GHashTable *identifiers) {
    GlslTokens tokens = shader_file_get_shader(source)->source_tokens;
    for (size_t i = 0; i < tokens.count; i++) {
        const GlslToken *token = &tokens.items[i];
        if (token->kind == GLSL_TOKEN_IDENTIFIER &&
            !(i > 0 && glsl_token_equals(token - 1, "define")))
            g_hash_table_add(identifiers, g_strdup(token->text));
    }
}

static const char *format_mutant_macro(Ga *ga, const char *mutant) {
    return g_strcanon((char *)ga_format(ga, "MUTANT_%s", mutant),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

static const char *format_defines(Ga *ga, const Pass *pass) {
    GString *lines = g_string_new(NULL);
    LIST_EACH (define, &pass->spec->draw.defines) {
        g_autofree char *formatted = value_format(define);
        const char *replacement = define->kind == VALUE_STRING ? define->text
                                  : define->kind == VALUE_BOOL ? "1"
                                                               : formatted;
        if (define->kind != VALUE_BOOL || define->number != 0) // false leaves it undefined
            g_string_append_printf(lines, "#define %s %s\n", define->name, replacement);
    }
    const MutantSpec *mutant = pass_specs_find_mutant(ga->settings);
    if (mutant)
        g_string_append_printf(lines, "#define %s 1\n", format_mutant_macro(ga, mutant->name));
    return session_register_cleanup(ga->session, g_string_free(lines, false), g_free);
}

static void initialize_shadertoy_variables(GlslRewriter *rewriter) {
    glsl_zero_initialize_variables(rewriter);
    // The caller's colour is zero, and so reaches mainImage.
    glsl_rewriter_apply_rule(rewriter,
                             &(GlslRule){"mainImage ( out", .replacement = "mainImage(inout"});
}

// `user_shader` is `file` as preprocessed without Shadertoy's declarations.
static const ShaderFile *load_shadertoy(Ga *ga, const Pass *pass, const char *file,
                                        const char *defines, const GlslShader *user_shader) {
    GHashTable *declared = session_create_string_table(ga->session);
    glsl_visit_uniforms(user_shader->tokens, insert_uniform, declared);
    // Desktop GLSL has noise functions of its own, whose names Shadertoy shaders may define.
    // GLSL ES has packHalf2x16() and related functions, which GLSL 3.30 has as an extension.
    const char *prologue =
        ga_format(ga,
                  "%s#ifdef GL_ARB_shading_language_packing\n"
                  "#extension GL_ARB_shading_language_packing : enable\n#endif\n"
                  "#define HW_PERFORMANCE 1\n#define noise1 noise1_\n#define noise2 noise2_\n"
                  "#define noise3 noise3_\n#define noise4 noise4_\n"
                  "precision highp float;\nout vec4 glassay_pixel;\n",
                  defines);
    for (size_t i = 0; i < G_N_ELEMENTS(shadertoy_inputs); i++) {
        const char *name = shadertoy_inputs[i].name, *type = shadertoy_inputs[i].type;
        const TextureSpec *texture = pass_find_texture(pass, name);
        bool is_cube = texture && texture->faces.items;
        if (!g_hash_table_contains(declared, name))
            prologue = ga_format(ga, "%suniform %s %s;\n", prologue,
                                 type      ? type
                                 : is_cube ? "samplerCube"
                                           : "sampler2D",
                                 name);
    }
    // Shadertoy ignores the output's alpha, so many shaders leave it arbitrary. Buffers keep it.
    const char *epilogue = ga_format(ga,
                                     "#undef main\nvoid main() {\n"
                                     "    vec4 glassay_color = vec4(0.0);\n"
                                     "    mainImage(glassay_color, gl_FragCoord.xy);\n"
                                     "    glassay_pixel = vec4(glassay_color.rgb, %s);\n"
                                     "}",
                                     pass->is_output ? "1.0" : "glassay_color.a");
    ShaderFile *source = program_load_source(ga, file, prologue, epilogue);
    shader_file_rewrite(source, initialize_shadertoy_variables);
    return source;
}

// A driver that lacks the source's GLSL version skips the case.
static void require_version(Ga *ga, const ShaderFile *source) {
    int version = shader_file_get_shader(source)->version.number;
    if (version > 330 && version <= 460)
        ga_require(ga, (GaNeeds){.gl = version / 10});
}

static ProgramStage add_stage(Ga *ga, Pass *pass, GLenum type, const ShaderFile *source) {
    require_version(ga, source);
    pass_program_collect_uniforms(source, pass->declared_uniforms);
    pass->sources[pass->source_count++] = source;
    return (ProgramStage){type, source};
}

// An attribute with another name would get whichever location the linker has left.
static void check_attributes(Ga *ga, const Pass *pass, const ShaderFile *vertex) {
    const ResourceList *attributes = program_list_resources(ga, pass->program, RESOURCE_INPUT);
    for (int i = 0; i < attributes->count; i++) {
        const Resource *attribute = &attributes->items[i];
        const char *name = attribute->name;
        if ((attribute->is_array || !g_strv_contains(program_mesh_attributes, name)) &&
            !glsl_has_explicit_location(shader_file_get_shader(vertex)->tokens, name))
            session_raise_error(
                ga->session, SESSION_ERROR_INPUT,
                "%s: the attribute '%s' has no vertex data. Name it position, normal, uv or "
                "tangent, or give it their layout(location = 0 to 3); 4 is the colour",
                shader_file_get_path(vertex), name);
    }
}

void pass_program_build(Ga *ga, Pass *pass) {
    const DrawSpec *draw = &pass->spec->draw;
    const char *fragment = draw->mesh && !draw->fragment ? "glassay/model.frag" : draw->fragment;
    if (!fragment)
        session_raise_manifest_error(
            ga->session, "without a technique.c, '%s' needs a \"fragment\" or a \"mesh\"",
            pass->name);
    pass->declared_uniforms = session_create_string_table(ga->session);

    const char *defines = format_defines(ga, pass);
    const ShaderFile *source = program_load_source(ga, fragment, defines, NULL);
    const GlslShader *shader = shader_file_get_shader(source);
    // mainImage may be a macro.
    if (shader_file_has_identifier(source, "mainImage") && !glsl_defines_main(shader->tokens))
        source = load_shadertoy(ga, pass, fragment, defines, shader);
    pass->fragment_path = shader_file_get_path(source);
    bool is_es = shader->version.profile == GLSL_PROFILE_ES && shader->version.number == 300;
    const char *vertex = draw->vertex ? draw->vertex
                         : draw->mesh ? "glassay/model.vert"
                         : is_es      ? "glassay/fullscreen_es.vert"
                                      : "glassay/fullscreen.vert";

    ProgramStage stages[PROGRAM_MAX_STAGES];
    int count = 0;
    stages[count++] =
        add_stage(ga, pass, GL_VERTEX_SHADER, program_load_source(ga, vertex, defines, NULL));
    if (draw->geometry)
        stages[count++] = add_stage(ga, pass, GL_GEOMETRY_SHADER,
                                    program_load_source(ga, draw->geometry, defines, NULL));
    stages[count++] = add_stage(ga, pass, GL_FRAGMENT_SHADER, source);
    pass->program = program_link(ga, stages, count, NULL);
    check_attributes(ga, pass, stages[0].source);
}
