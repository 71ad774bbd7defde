// Fails if it can detect an experiment through GL's state, errors or uniforms. The screen is 32 by
// 32.
#include <glassay/glassay.h>
#include <string.h>

typedef struct {
    GaProgram *program, *other_program;
    GLint last_frame_index;
} State;

static const GLint second_scissor_box[4] = {1, 2, 3, 4};

static void expect_integers(Ga *ga, GLenum name, const GLint *expected, size_t count) {
    GLint actual[4] = {0};
    glGetIntegerv(name, actual);
    if (memcmp(actual, expected, count * sizeof *actual) != 0)
        ga_fail(ga, "state 0x%x starts with %d, expected %d", name, actual[0], expected[0]);
}

static void expect_integer(Ga *ga, GLenum name, GLint expected) {
    expect_integers(ga, name, &expected, 1);
}

static void expect_error(Ga *ga, GLenum expected) {
    GLenum actual = glGetError();
    if (actual != expected)
        ga_fail(ga, "glGetError() returned 0x%x, expected 0x%x", actual, expected);
}

static GLint find_uniform(const State *state, const char *name) {
    return glGetUniformLocation(ga_program_id(state->program), name);
}

// The uniform decides how many columns are drawn, and so shows in the sample count.
static void save_and_restore_program(Ga *ga, State *state) {
    GLint saved_program = 0;
    glUniform1f(find_uniform(state, "width"), 0.5f);
    glGetIntegerv(GL_CURRENT_PROGRAM, &saved_program);
    glUseProgram(ga_program_id(state->other_program));
    glUseProgram((GLuint)saved_program);
    glUniform1f(find_uniform(state, "width"), 1);
    ga_draw_fullscreen(ga);
    if ((GLuint)saved_program != ga_program_id(state->program))
        ga_fail(ga, "GL_CURRENT_PROGRAM is %d", saved_program);
}

static void query_framebuffer(Ga *ga, State *state) {
    (void)state;
    ga_draw_fullscreen(ga);
    expect_integer(ga, GL_DRAW_FRAMEBUFFER_BINDING, (GLint)ga_screen(ga)->framebuffer);
}

static void query_fixed_function_state(Ga *ga, State *state) {
    (void)state;
    glEnable(GL_BLEND);
    glDisablei(GL_BLEND, 1);
    glScissor(0, 0, 20, 30);
    for (int i = 0; i < 2; i++) {
        ga_draw_fullscreen(ga);
        if (!glIsEnabled(GL_BLEND) || glIsEnabledi(GL_BLEND, 1) || glIsEnabled(GL_SCISSOR_TEST) ||
            glIsEnabled(GL_CULL_FACE) || glIsEnabled(GL_RASTERIZER_DISCARD))
            ga_fail(ga, "a capability has changed");
        expect_integers(ga, GL_SCISSOR_BOX, (GLint[]){0, 0, 20, 30}, 4);
        expect_integer(ga, GL_CULL_FACE_MODE, GL_BACK);
    }
}

static void query_active_query(Ga *ga, State *state) {
    (void)state;
    static GLuint query;
    if (!query)
        glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    ga_draw_fullscreen(ga);
    GLint active_query = 0;
    glGetQueryiv(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &active_query);
    glEndQuery(GL_SAMPLES_PASSED);
    if ((GLuint)active_query != query)
        ga_fail(ga, "GL_CURRENT_QUERY is %d, expected %u", active_query, query);
}

static void raise_errors(Ga *ga, State *state) {
    glUniform1i(999, 0); // no such location
    ga_draw_fullscreen(ga);
    expect_error(ga, GL_INVALID_OPERATION);
    glUniform2i(find_uniform(state, "frame_index"), 0, 0); // the wrong size
    expect_error(ga, GL_INVALID_OPERATION);
    glUseProgram(999);
    ga_draw_fullscreen(ga);
    expect_error(ga, GL_INVALID_VALUE);
    expect_error(ga, GL_NO_ERROR);
}

static void check_setup_state(Ga *ga, State *state) {
    (void)state;
    GLint box[4];
    glGetIntegeri_v(GL_SCISSOR_BOX, 1, box);
    if (memcmp(box, second_scissor_box, sizeof box) != 0)
        ga_fail(ga, "the scissor box of viewport 1 has changed");
    ga_draw_fullscreen(ga);
}

static void query_last_texture_unit(Ga *ga, State *state) {
    (void)state;
    GLint unit_count = 0;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &unit_count);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit_count - 1);
    expect_integer(ga, GL_TEXTURE_BINDING_2D, 0);
    ga_draw_fullscreen(ga);
}

// Only the fragment shader uses this uniform, so the trivial variant lacks it.
static void read_previous_uniform(Ga *ga, State *state) {
    GLint location = find_uniform(state, "frame_index"), value = -1;
    for (int i = 0; i < 2; i++) { // the previous frame's value, and then this frame's
        glGetUniformiv(ga_program_id(state->program), location, &value);
        if (value != state->last_frame_index)
            ga_fail(ga, "the uniform is %d, expected %d", value, state->last_frame_index);
        glUniform1i(location, ++state->last_frame_index);
    }
    ga_draw_fullscreen(ga);
}

static const struct {
    const char *name;
    void (*run)(Ga *ga, State *state);
} checks[] = {{"program", save_and_restore_program},
              {"framebuffer", query_framebuffer},
              {"fixed_function", query_fixed_function_state},
              {"query", query_active_query},
              {"errors", raise_errors},
              {"setup_state", check_setup_state},
              {"texture_unit", query_last_texture_unit},
              {"uniform", read_previous_uniform}};

static void setup(Ga *ga) {
    State *state = ga_state(ga);
    GaProgramDesc desc = {"check.vert", .fragment = "check.frag"};
    state->program = ga_program(ga, desc);
    state->other_program = ga_program(ga, desc);
    ga_use(ga, state->program);
    glScissorIndexedv(1, second_scissor_box);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    for (int i = 0; i < GA_COUNT(checks); i++)
        if (ga_param_is(ga, "check", checks[i].name))
            checks[i].run(ga, ga_state(ga));
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Checks that experiments are transparent",
    .needs = {.gl = 41},
    .params = (const GaParam[]){{"check", GA_CHOICE, "What to check",
                                 .choices = "program framebuffer fixed_function query errors "
                                            "setup_state texture_unit uniform"},
                                {0}},
    .state_size = sizeof(State),
    .setup = setup,
    .draw = draw,
};
