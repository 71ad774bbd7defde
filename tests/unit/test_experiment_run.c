// Experiments on a real driver, in the contexts that plugins cannot reach.
#include "instrument/experiment/run.h"
#ifdef GL_TRIANGLES
#error "the header above must include no GL header"
#endif

#include <glib.h>

#include "gl_fixture.h"
#include "instrument/capabilities.h"

static const ExperimentChange changes[] = {
    {VARIANT_TINY_TEXTURES, 0},       {VARIANT_NO_FETCHES, 0},
    {VARIANT_NO_COORDINATES, 0},      {VARIANT_TRIVIAL, CHANGE_ONE_PRIMITIVE},
    {VARIANT_BARE, CHANGE_NO_PIXELS}, {VARIANT_EMPTY, CHANGE_DISCARD},
    {.flags = CHANGE_CHEAP_TARGET},   {.flags = CHANGE_QUARTER_PIXELS},
    {.flags = CHANGE_CULL},           {.flags = CHANGE_NO_TRANSFERS | CHANGE_AWAIT_CALLS}};

static const GLfloat covering_triangle[] = {-1, -1, 3, -1, -1, 3};

// Valid GLSL 1.10 and GLSL ES 1.00. `offset` moves the triangle; only `tint` affects the colour.
static const char vertex_text[] =
    "attribute vec4 position; uniform vec4 offset; varying vec2 uv;"
    "void main() { gl_Position = position + offset; uv = position.xy; }";
static const char fragment_text[] =
    "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
    "uniform sampler2D image; uniform vec4 tint[3]; varying vec2 uv;"
    "void main() { gl_FragColor = texture2D(image, uv) + tint[0] + tint[1] + tint[2]; }";

typedef struct {
    TestContext context;
    ExperimentCache *cache;
    GLuint programs[2];
} Fixture;

static void bind_triangle(void) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof covering_triangle, covering_triangle, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, false, 0, NULL);
    glEnableVertexAttribArray(0);
}

// Returns the number of pixels that the triangle covers.
static int draw_triangle(void) {
    glDrawArrays(GL_TRIANGLES, 0, 3);
    GLboolean is_scissored = gl->IsEnabled(GL_SCISSOR_TEST);
    gl->Disable(GL_SCISSOR_TEST);
    int pixel_count = take_drawn_pixel_count();
    (is_scissored ? gl->Enable : gl->Disable)(GL_SCISSOR_TEST);
    return pixel_count;
}

// Leaves the second program current.
static Fixture create_fixture(ContextApi api) {
    Fixture fixture = {create_context(api, NULL), .cache = experiment_cache_create(NULL)};
    bind_triangle();
    CounterObserver *counters = counters_attach(COUNT_PIPELINE);
    ExperimentRun *survey = experiment_run_begin_survey(fixture.cache, counters);
    for (int i = 0; i < 2; i++) {
        glUseProgram(fixture.programs[i] = link_program(vertex_text, fragment_text));
        assert_int_equal(draw_triangle(), TARGET_PIXEL_COUNT);
    }
    experiment_run_end(survey);
    counters_detach(counters);
    return fixture;
}

static void destroy_fixture(const Fixture *fixture) {
    assert_int_equal(glGetError(), GL_NO_ERROR);
    destroy_context(&fixture->context);
    experiment_cache_destroy(fixture->cache);
}

static void append_integers(GArray *log, GLenum name) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    g_array_append_vals(log, values, 4);
}

static void append_state(GArray *log, const Fixture *fixture) {
    static const GLenum names[] = {GL_SCISSOR_TEST,    GL_BLEND,           GL_DEPTH_TEST,
                                   GL_STENCIL_TEST,    GL_CULL_FACE,       GL_RASTERIZER_DISCARD,
                                   GL_SCISSOR_BOX,     GL_COLOR_WRITEMASK, GL_CULL_FACE_MODE,
                                   GL_CURRENT_PROGRAM, GL_ACTIVE_TEXTURE,  GL_FRAMEBUFFER_BINDING};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        append_integers(log, names[i]);
    GLint values[4] = {glIsEnabledi(GL_BLEND, 1), (GLint)glGetError()};
    g_array_append_vals(log, values, 4);
    glGetIntegeri_v(GL_COLOR_WRITEMASK, 1, values);
    g_array_append_vals(log, values, 4);
    for (int i = 0; i < 6; i++) {
        GLuint program = fixture->programs[i / 3];
        const char *name = (const char *[]){"tint[0]", "tint[1]", "tint[2]"}[i % 3];
        glGetUniformiv(program, glGetUniformLocation(program, name), values);
        g_array_append_vals(log, values, 4);
    }
}

// Some of the calls are invalid.
static void make_random_call(GRand *random, const Fixture *fixture, GArray *log) {
    static const GLenum capabilities[] = {GL_SCISSOR_TEST, GL_BLEND,     GL_DEPTH_TEST,
                                          GL_STENCIL_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD};
    GLint value = g_rand_int_range(random, 0, 6);
    bool flag = g_rand_boolean(random);
    GLint tint_location = glGetUniformLocation(fixture->programs[0], flag ? "tint" : "tint[1]");
    switch (g_rand_int_range(random, 0, 16)) {
    case 0:
    case 1:
        (flag ? glEnable : glDisable)(capabilities[value]);
        break;
    case 2:
        (flag ? glEnablei : glDisablei)(GL_BLEND, (GLuint)value % 2);
        break;
    case 3:
        glScissor(value, flag, value - 1, 5);
        break;
    case 4:
        glColorMask(flag, value % 2, true, false);
        break;
    case 5:
        glColorMaski((GLuint)value % 2, true, flag, false, true);
        break;
    case 6:
        glCullFace(value == 0 ? GL_NONE : flag ? GL_FRONT : GL_BACK);
        break;
    case 7:
        glUseProgram(value == 0 ? 999 : fixture->programs[flag]);
        break;
    case 8:
        glUniform4fv(tint_location, value % 4, (GLfloat[12]){(float)value, [5] = 2, [10] = flag});
        break;
    case 9:
        if (value == 0)
            glUniform1i(tint_location, 1);
        else
            glProgramUniform4f(fixture->programs[value % 2], tint_location, 7, (float)value, 0, 1);
        break;
    case 10:
        if (fixture->context.api == API_COMPATIBILITY && flag)
            glPushAttrib(GL_ALL_ATTRIB_BITS);
        else if (fixture->context.api == API_COMPATIBILITY)
            glPopAttrib();
        break;
    case 11:
        append_state(log, fixture);
        break;
    default:
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

// Returns the results of the queries. Runs begin and end at arbitrary points, and errors may be
// pending there.
static GArray *run_random_calls(ContextApi api, bool with_experiments) {
    Fixture fixture = create_fixture(api);
    GArray *log = g_array_new(false, false, sizeof(GLint));
    g_autoptr(GRand) random = g_rand_new_with_seed(api + 1);
    for (size_t i = 0; i < 8 * G_N_ELEMENTS(changes); i++) {
        ExperimentChange change = changes[i % G_N_ELEMENTS(changes)];
        ExperimentRun *run = with_experiments ? experiment_run_begin(fixture.cache, change) : NULL;
        for (int j = 0; j < 30; j++)
            make_random_call(random, &fixture, log);
        if (run)
            experiment_run_end(run);
        assert_int_equal(experiment_cache_get_coverage(fixture.cache, change.variant).failure_count,
                         0);
        append_state(log, &fixture);
        glCullFace(g_rand_boolean(random) ? GL_NONE : GL_BACK);
    }
    append_state(log, &fixture);
    destroy_fixture(&fixture);
    return log;
}

static void test_queries_and_errors_are_the_same_with_and_without_experiments(void **state) {
    (void)state;
    for (ContextApi api = API_CORE; api <= API_ES; api++) {
        g_autoptr(GArray) expected = run_random_calls(api, false);
        g_autoptr(GArray) actual = run_random_calls(api, true);
        assert_int_equal(actual->len, expected->len);
        assert_memory_equal(actual->data, expected->data, expected->len * sizeof(GLint));
    }
}

static void test_a_variant_has_the_uniforms_that_were_set_between_runs(void **state) {
    (void)state;
    Fixture fixture = create_fixture(API_ES);
    GLint location = glGetUniformLocation(fixture.programs[1], "offset");
    for (int column_count = TARGET_SIZE; column_count > 0; column_count -= 4) {
        glUniform4f(location, 2 - (float)column_count / 4, 0, 0, 0);
        ExperimentRun *run =
            experiment_run_begin(fixture.cache, (ExperimentChange){VARIANT_TRIVIAL, 0});
        assert_int_not_equal(gl_get_integer(GL_CURRENT_PROGRAM), fixture.programs[1]);
        assert_int_equal(draw_triangle(), column_count * TARGET_SIZE);
        experiment_run_end(run);
    }
    destroy_fixture(&fixture);
}

static void test_a_deleted_or_relinked_program_runs_unchanged_and_is_reported(void **state) {
    (void)state;
    const ExperimentChange change = {VARIANT_TRIVIAL, 0};
    Fixture fixture = create_fixture(API_CORE);
    ExperimentRun *run = experiment_run_begin(fixture.cache, change);
    glDeleteProgram(fixture.programs[1]); // which lives on while it is current
    assert_int_equal(draw_triangle(), TARGET_PIXEL_COUNT);
    experiment_run_end(run);
    assert_int_equal(experiment_cache_get_coverage(fixture.cache, change.variant).failure_count, 1);

    attach_shader(fixture.programs[0], GL_VERTEX_SHADER, "void main() { gl_Position = vec4(1); }");
    glLinkProgram(fixture.programs[0]);
    run = experiment_run_begin(fixture.cache, change);
    assert_int_equal(draw_triangle(), TARGET_PIXEL_COUNT);
    glUseProgram(fixture.programs[0]);
    assert_int_equal(draw_triangle(), 0);
    experiment_run_end(run);
    assert_int_equal(experiment_cache_get_coverage(fixture.cache, change.variant).failure_count, 2);
    destroy_fixture(&fixture);
}

static void test_contexts_share_variants_but_not_runs(void **state) {
    (void)state;
    Fixture first = create_fixture(API_CORE);
    ExperimentRun *first_run =
        experiment_run_begin(first.cache, (ExperimentChange){VARIANT_TRIVIAL, CHANGE_DISCARD});
    GLint variant_name = gl_get_integer(GL_CURRENT_PROGRAM);
    Fixture second = {create_context(API_CORE, &first.context),
                      .cache = experiment_cache_create(first.cache)};
    bind_triangle();
    glUseProgram(first.programs[1]);
    assert_int_equal(draw_triangle(), TARGET_PIXEL_COUNT);
    ExperimentRun *second_run = experiment_run_begin(
        second.cache, (ExperimentChange){VARIANT_TRIVIAL, CHANGE_QUARTER_PIXELS});
    assert_int_equal(gl_get_integer(GL_CURRENT_PROGRAM), variant_name);
    assert_int_equal(draw_triangle(), TARGET_PIXEL_COUNT / 4);
    experiment_run_end(second_run);
    destroy_fixture(&second);
    make_context_current(&first.context);
    assert_int_equal(draw_triangle(), 0);
    experiment_run_end(first_run);
    assert_int_equal(draw_triangle(), TARGET_PIXEL_COUNT);
    destroy_fixture(&first);
}

static void draw_immediate_triangles(int triangle_count) {
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < 3 * triangle_count; i++)
        glVertex2fv(&covering_triangle[i % 3 * 2]);
    glEnd();
}

static void test_immediate_mode_is_shortened_and_display_lists_stay_intact(void **state) {
    (void)state;
    Fixture fixture = create_fixture(API_COMPATIBILITY);
    CounterObserver *counters = counters_attach(COUNT_PIPELINE);
    ExperimentRun *run = experiment_run_begin(
        fixture.cache, (ExperimentChange){VARIANT_TRIVIAL, CHANGE_ONE_PRIMITIVE});
    draw_immediate_triangles(5);
    assert_int_equal(counters_read(counters).pipeline.counts[PIPELINE_PRIMITIVES], 1);
    glNewList(1, GL_COMPILE);
    assert_false(glIsEnabled(GL_SCISSOR_TEST));
    glUseProgram(fixture.programs[0]);
    glScissor(0, 0, 2, 3);
    draw_immediate_triangles(5);
    glEndList();
    glCallList(1);
    experiment_run_end(run);
    assert_int_equal(gl_get_integer(GL_CURRENT_PROGRAM), fixture.programs[0]);
    glEnable(GL_SCISSOR_TEST);
    PipelineCounts before = counters_read(counters).pipeline;
    draw_immediate_triangles(1);
    glCallList(1);
    PipelineCounts after = counters_detach(counters).pipeline;
    assert_int_equal(after.counts[PIPELINE_SAMPLES] - before.counts[PIPELINE_SAMPLES], 6 * 2 * 3);
    destroy_fixture(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_queries_and_errors_are_the_same_with_and_without_experiments),
        cmocka_unit_test(test_a_variant_has_the_uniforms_that_were_set_between_runs),
        cmocka_unit_test(test_a_deleted_or_relinked_program_runs_unchanged_and_is_reported),
        cmocka_unit_test(test_contexts_share_variants_but_not_runs),
        cmocka_unit_test(test_immediate_mode_is_shortened_and_display_lists_stay_intact),
    };
    return cmocka_run_group_tests(tests, start_driver, NULL);
}
