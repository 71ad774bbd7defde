// From a script's shaders to the programs in use, and the commands that query them.
#include <string.h>

#include "shader_test/test_run.h"

static const struct {
    GLenum stage;
    GLbitfield bit;
} stages[SHADER_STAGE_COUNT] = {{GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT},
                                {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SHADER_BIT},
                                {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SHADER_BIT},
                                {GL_GEOMETRY_SHADER, GL_GEOMETRY_SHADER_BIT},
                                {GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT},
                                {GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT}};

GLenum programs_get_stage(int index) {
    return stages[index].stage;
}

int programs_find_stage_index(GLenum stage) {
    for (int i = 0; i < SHADER_STAGE_COUNT; i++)
        if (stages[i].stage == stage)
            return i;
    return -1;
}

static char *get_info_log(GLuint object, PFNGLGETSHADERINFOLOGPROC get) {
    char log[8192] = "";
    get(object, sizeof log, NULL, log);
    return g_strdup(log);
}

static bool compile_shader(TestRun *run, const Shader *shader, GLuint program) {
    const Script *script = run->script;
    char version[32] = "";
    if (shader->needs_version && script->glsl_version)
        g_snprintf(version, sizeof version, "#version %d%s\n", script->glsl_version,
                   script->es && script->glsl_version > 100 ? " es" : "");
    GLuint name = glCreateShader(shader->target);
    if (!name)
        return test_run_skip(run, "the shader stage on line %d", shader->line);
    glShaderSource(name, 2, (const char *[]){version, shader->source.start},
                   (GLint[]){(GLint)strlen(version), shader->source.length});
    const GPtrArray *paths = script->include_paths;
    if (paths->len > 0)
        glCompileShaderIncludeARB(name, (GLsizei)paths->len, (const char **)paths->pdata, NULL);
    else
        glCompileShader(name);
    GLint compiled = 0;
    glGetShaderiv(name, GL_COMPILE_STATUS, &compiled);
    g_autofree char *log = compiled ? NULL : get_info_log(name, glGetShaderInfoLog);
    glAttachShader(program, name);
    glDeleteShader(name);
    return compiled ||
           test_run_fail(run, "the shader does not compile (its line 1 is line %d):\n%s",
                         shader->line + !*version, log);
}

static bool load_assembly(TestRun *run, const Shader *shader) {
    bool vertex = shader->target == GL_VERTEX_PROGRAM_ARB;
    const char *extension = vertex ? "GL_ARB_vertex_program" : "GL_ARB_fragment_program";
    if (!context_info_has_extension(run->context_info, extension))
        return test_run_skip(run, "%s", extension);
    run->dirty = true;
    GLuint name = 0;
    glGenProgramsARB(1, &name);
    glBindProgramARB(shader->target, name);
    test_run_drain_errors(run);
    glProgramStringARB(shader->target, GL_PROGRAM_FORMAT_ASCII_ARB, shader->source.length,
                       shader->source.start);
    if (glGetError() != GL_NO_ERROR)
        return test_run_fail(run, "the program does not compile:\n%s",
                             (const char *)glGetString(GL_PROGRAM_ERROR_STRING_ARB));
    glEnable(shader->target);
    return true;
}

// The section's first line is the path, and the rest is the text.
static bool load_include(TestRun *run, const Shader *shader) {
    Span source = shader->source;
    const char *newline = memchr(source.start, '\n', (size_t)source.length);
    int path_length = newline ? (int)(newline - source.start) : source.length;
    run->dirty = true;
    test_run_drain_errors(run);
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, path_length, source.start, source.length - path_length,
                     source.start + path_length);
    return test_run_check_gl_error(run);
}

static GLuint get_stage_program(TestRun *run, int stage) {
    if (!run->stage_programs[stage] && (run->script->separate_programs || !run->program))
        run->program = test_run_create_object(run, OBJECT_PROGRAM);
    if (!run->stage_programs[stage])
        run->stage_programs[stage] = run->program;
    return run->stage_programs[stage];
}

static bool load_shader(TestRun *run, const Shader *shader) {
    run->line = shader->line;
    bool included = shader->target == GL_SHADER_INCLUDE_ARB;
    if ((included || run->script->include_paths->len) && !REQUIRE_FUNCTION(run, glNamedStringARB))
        return false;
    int stage = programs_find_stage_index(shader->target);
    return stage >= 0 ? compile_shader(run, shader, get_stage_program(run, stage))
           : included ? load_include(run, shader)
                      : load_assembly(run, shader);
}

static void link_program(TestRun *run, GLuint program) {
    if (run->script->separate_programs || run->script->separable)
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glBindAttribLocation(program, ATTRIBUTE_VERTEX, "piglit_vertex");
    glBindAttribLocation(program, ATTRIBUTE_TEXCOORD, "piglit_texcoord");
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked && run->linked)
        run->link_log = get_info_log(program, glGetProgramInfoLog);
    run->linked &= linked != 0;
}

static void link_separately(TestRun *run) {
    run->pipeline = test_run_create_object(run, OBJECT_PIPELINE);
    for (int i = 0; i < SHADER_STAGE_COUNT && run->linked; i++)
        if (run->stage_programs[i]) {
            run->program = run->stage_programs[i];
            link_program(run, run->program);
            glUseProgramStages(run->pipeline, stages[i].bit, run->program);
        }
    glBindProgramPipeline(run->pipeline);
    glActiveShaderProgram(run->pipeline, run->program);
}

bool programs_build(TestRun *run) {
    const Script *script = run->script;
    if ((script->separate_programs || script->separable) &&
        !REQUIRE_FUNCTION(run, glGenProgramPipelines))
        return false;
    for (guint i = 0; i < script->shaders->len; i++)
        if (!load_shader(run, &g_array_index(script->shaders, Shader, i)))
            return false;
    run->linked = true;
    if (run->program && script->separate_programs) {
        link_separately(run);
    } else if (run->program) {
        link_program(run, run->program);
        glUseProgram(run->linked ? run->program : 0);
    }
    return true;
}

bool programs_check_linked(TestRun *run) {
    return run->linked || test_run_fail(run, "the shaders do not link:\n%s", run->link_log);
}

bool do_link_success(TestRun *run, const Step *step G_GNUC_UNUSED) {
    return programs_check_linked(run) &&
           (run->script->shaders->len > 0 || test_run_fail(run, "there is no shader to link"));
}

bool do_link_error(TestRun *run, const Step *step G_GNUC_UNUSED) {
    run->link_error_expected = true;
    return !run->linked || test_run_fail(run, "expected a link error, and there was none");
}

bool do_active_program(TestRun *run, const Step *step) {
    int stage = programs_find_stage_index((GLenum)step->ints[0]);
    if (!run->pipeline || stage < 0 || !run->stage_programs[stage])
        return test_run_fail(run, "there is no separate program for that stage");
    run->program = run->stage_programs[stage];
    glActiveShaderProgram(run->pipeline, run->program);
    return true;
}

bool do_verify_program(TestRun *run, const Step *step) {
    GLint values[3] = {0}; // the size of a work group is three
    test_run_drain_errors(run);
    glGetProgramiv(run->program, (GLenum)step->ints[0], values);
    return test_run_check_gl_error(run) &&
           test_run_compare(run, values[0], ORDER_EQUAL, step->ints[1]);
}

bool do_verify_uniform(TestRun *run, const Step *step) {
    GLuint index = GL_INVALID_INDEX;
    if (!programs_check_linked(run))
        return false;
    glGetUniformIndices(run->program, 1, step->words, &index);
    if (index == GL_INVALID_INDEX)
        return test_run_fail(run, "the program has no such uniform");
    GLint value = 0;
    test_run_drain_errors(run);
    glGetActiveUniformsiv(run->program, 1, &index, (GLenum)step->ints[0], &value);
    return test_run_check_gl_error(run) && test_run_compare(run, value, ORDER_EQUAL, step->ints[1]);
}

bool do_verify_resource(TestRun *run, const Step *step) {
    if (!REQUIRE_FUNCTION(run, glGetProgramResourceIndex) || !programs_check_linked(run))
        return false;
    GLenum interface = (GLenum)step->ints[0], property = (GLenum)step->ints[1];
    GLuint index = glGetProgramResourceIndex(run->program, interface, step->words[0]);
    if (index == GL_INVALID_INDEX)
        return test_run_fail(run, "the program has no such resource");
    GLint value = 0;
    test_run_drain_errors(run);
    glGetProgramResourceiv(run->program, interface, index, 1, &property, 1, NULL, &value);
    return test_run_check_gl_error(run) && test_run_compare(run, value, ORDER_EQUAL, step->ints[2]);
}
