// A load for each stage, sized for cost_model_clock.c: about 10 ms on that stage, and little on any
// other. Each load has its own pass and program. The screen is 32 by 32.
#include <glassay/glassay.h>

typedef struct {
    const char *stage;
    int draw_count, triangle_count;
    bool covers_screen; // otherwise the triangles cover no pixel
    int vertex_step_count, fragment_step_count, tap_count, upload_size, work_group_count;
} Load;

static const Load loads[] = {
    {"cpu", .draw_count = 150, .triangle_count = 1},
    {"transfer", .upload_size = 100000},
    {"vertex", 1, 20, .vertex_step_count = 170},
    {"setup", .draw_count = 1, .triangle_count = 500},
    {"fragment", 1, 1, true, .fragment_step_count = 100},
    {"texture", 1, 1, true, .tap_count = 10},
    {"framebuffer", 1, 10, .covers_screen = true},
    {"compute", .work_group_count = 1000},
};

typedef struct {
    GaProgram *programs[GA_COUNT(loads)];
    GLuint compute_program, buffer;
    char bytes[100000];
} State;

static void setup(Ga *ga) {
    State *state = ga_state(ga);
    for (int i = 0; i < GA_COUNT(loads); i++)
        if (loads[i].draw_count)
            state->programs[i] =
                ga_program(ga, (GaProgramDesc){"load.vert", .fragment = "load.frag"});
    const char *source = "#version 430\nlayout(local_size_x = 1) in; void main() {}";
    state->compute_program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    state->buffer = ga_buffer(ga, GL_ARRAY_BUFFER, sizeof state->bytes, NULL, GL_DYNAMIC_DRAW);
}

static void draw_triangles(Ga *ga, const Load *load, GaProgram *program) {
    ga_use(ga, program);
    GLuint id = ga_program_id(program);
    glUniform1f(glGetUniformLocation(id, "size"), load->covers_screen ? 4 : 0.01f);
    glUniform1i(glGetUniformLocation(id, "vertex_steps"), load->vertex_step_count);
    glUniform1i(glGetUniformLocation(id, "steps"), load->fragment_step_count);
    glUniform1i(glGetUniformLocation(id, "taps"), load->tap_count);
    for (int i = 0; i < load->draw_count; i++)
        ga_draw_empty(ga, GL_TRIANGLES, 3 * load->triangle_count, 1);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    State *state = ga_state(ga);
    for (int i = 0; i < GA_COUNT(loads); i++) {
        const Load *load = &loads[i];
        if (!ga_param_is(ga, "stage", "all") && !ga_param_is(ga, "stage", load->stage))
            continue;
        ga_pass(ga, (GaPass){load->stage, .keep = true});
        if (load->draw_count)
            draw_triangles(ga, load, state->programs[i]);
        if (load->upload_size) {
            glBindBuffer(GL_ARRAY_BUFFER, state->buffer);
            glBufferSubData(GL_ARRAY_BUFFER, 0, load->upload_size, state->bytes);
        }
        if (load->work_group_count) {
            glUseProgram(state->compute_program);
            glDispatchCompute((GLuint)load->work_group_count, 1, 1);
        }
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A known load on each pipeline stage",
    .needs = {.gl = 43},
    .params = (const GaParam[]){{"stage", GA_CHOICE, "The stage to load",
                                 .choices = "all cpu transfer vertex setup fragment texture "
                                            "framebuffer compute"},
                                {0}},
    .state_size = sizeof(State),
    .setup = setup,
    .draw = draw,
};
