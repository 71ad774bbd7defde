// Raw GL calls that counters and experiments could mishandle. The screen is 32 by 32.
#include <glassay/glassay.h>
#include <string.h>

#ifndef STATEFUL
#define STATEFUL false
#endif
#define VERSION "#version 450 core\n"

static const char fullscreen_vertex_text[] =
    VERSION "out gl_PerVertex { vec4 gl_Position; };"
            "void main() { gl_Position = vec4(gl_VertexID % 3 == 1 ? 3 : -1,"
            "                                 gl_VertexID % 3 == 2 ? 3 : -1, 0, 1); }";
static const char white_fragment_text[] =
    VERSION "out vec4 pixel; void main() { pixel = vec4(1); }";

typedef struct {
    GLuint program, second_object, buffer, query, texture, feedback[2], captured[2];
    int step;
    char memory[4096];
} State;

static void attach_shader(GLuint program, GLenum type, const char *text) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_and_detach(const char *vertex, const char *fragment, const char *captured) {
    GLuint program = glCreateProgram(), shaders[2];
    attach_shader(program, GL_VERTEX_SHADER, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glBindAttribLocation(program, 3, "shift");
    if (captured)
        glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glGetAttachedShaders(program, 2, NULL, shaders);
    glDetachShader(program, shaders[0]);
    glDetachShader(program, shaders[1]);
    return program;
}

// Exactly 8 columns are drawn only if every kind of input has its value.
static void set_up_uniforms(Ga *ga, State *state) {
    state->program = link_and_detach(
        VERSION
        "in float shift; uniform mat2x3 m; uniform Block { float from_block; };"
        "out Data { flat ivec2 int_values; float parts[2]; } data;"
        "void main() { data.int_values = ivec2(shift, m[1][2]);"
        "  data.parts = float[](from_block, 0);"
        "  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        VERSION "uniform vec4 color; uniform uint once[3]; uniform int each_frame;"
                "layout(location = 9) uniform bool on; uniform sampler2D image; out vec4 pixel;"
                "in Data { flat ivec2 int_values; float parts[2]; } inputs;"
                "void main() { pixel = color * texture(image, vec2(inputs.parts[1]));"
                "  float edge = inputs.int_values.x + inputs.int_values.y + inputs.parts[0] + "
                "once[2] + each_frame;"
                "  if (!on || gl_FragCoord.x > edge) discard; }",
        NULL);
    glUseProgram(state->program);
    glVertexAttrib1f(3, 1);
    glUniformMatrix2x3fv(glGetUniformLocation(state->program, "m"), 1, false, (float[6]){[5] = 1});
    glUniform1uiv(glGetUniformLocation(state->program, "once"), 3, (GLuint[]){0, 0, 2});
    glUniform1i(9, true);
    glUniformBlockBinding(state->program, glGetUniformBlockIndex(state->program, "Block"), 5);
    glBindBufferBase(GL_UNIFORM_BUFFER, 5,
                     ga_buffer(ga, GL_UNIFORM_BUFFER, 16, (float[4]){1}, GL_STATIC_DRAW));
}

static void draw_uniforms(Ga *ga, State *state) {
    GLint location = glGetUniformLocation(state->program, "each_frame");
    glProgramUniform1i(state->program, location, 3);
    ga_draw_fullscreen(ga);
    glUniform1i(location, -99);
    ga_draw_fullscreen(ga);
}

// Seven calls for 21 triangles.
static void draw_with_every_command(Ga *ga, State *state) {
    const GLuint commands[] = {6, 2, 0, 0, 6, 1, 0, 0};
    ga_draw_empty(ga, GL_TRIANGLES, 6, 2);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, state->buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, state->buffer);
    if (!state->step++)
        glNamedBufferSubData(state->buffer, 0, sizeof commands, commands);
    glMultiDrawArraysIndirect(GL_TRIANGLES, NULL, 2, 0);
    glDrawArraysIndirect(GL_TRIANGLES, (void *)16);
    glMultiDrawArrays(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, 6}, 2);
    glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL, 2, 0);
    glDrawRangeElements(GL_TRIANGLES, 0, 6, 6, GL_UNSIGNED_BYTE, NULL);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_with_queries(Ga *ga, State *state) {
    ga_draw_fullscreen(ga);
    glBeginQuery(GL_SAMPLES_PASSED, state->query);
    ga_draw_fullscreen(ga);
    glEndQuery(GL_SAMPLES_PASSED);
    GLuint samples = 0;
    glGetQueryObjectuiv(state->query, GL_QUERY_RESULT, &samples);
    if (samples != 32 * 32)
        ga_fail(ga, "the query saw %u samples", samples);
    glBeginQuery(GL_PRIMITIVES_GENERATED, state->second_object);
    ga_draw_fullscreen(ga);
    glEndQuery(GL_PRIMITIVES_GENERATED);
}

// Uploads 1000 + 64 + 200 bytes, and reads back 4096 + 8.
static void transfer_data(Ga *ga, State *state) {
    glNamedBufferSubData(state->buffer, 0, 1000, state->memory);
    glTextureSubImage2D(state->texture, 0, 0, 0, 4, 2, GL_RG, GL_FLOAT, state->memory);
    memset(glMapNamedBufferRange(state->buffer, 8, 200, GL_MAP_WRITE_BIT), 0, 200);
    glUnmapNamedBuffer(state->buffer);
    ga_draw_fullscreen(ga);
    glReadPixels(0, 0, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE, state->memory);
    glGetNamedBufferSubData(state->buffer, 0, 8, state->memory);
}

static void draw_from_computed_command(Ga *ga, State *state) {
    glClearNamedBufferData(state->buffer, GL_R8, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, state->buffer);
    glUseProgram(state->second_object);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
    glUseProgram(state->program);
    ga_draw_empty(ga, GL_TRIANGLES, 0, 1);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, state->buffer);
    glDrawArraysIndirect(GL_TRIANGLES, NULL);
}

// Each frame draws as many points as the last one captured, so a truncated draw would persist.
static void draw_with_feedback(Ga *ga, State *state, int frame_number) {
    state->step = frame_number ? state->step + 1 : 0;
    ga_draw_empty(ga, GL_POINTS, 0, 1);
    glBindBuffer(GL_ARRAY_BUFFER, state->captured[1 - state->step % 2]);
    glVertexAttribPointer(3, 4, GL_FLOAT, false, 0, NULL);
    glEnableVertexAttribArray(3);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, state->feedback[state->step % 2]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, state->captured[state->step % 2]);
    glBeginTransformFeedback(GL_POINTS);
    if (state->step)
        glDrawTransformFeedback(GL_POINTS, state->feedback[1 - state->step % 2]);
    else
        glDrawArrays(GL_POINTS, 0, 50);
    glEndTransformFeedback();
}

// Five culled triangles: one to capture, and four through calls that no built-in technique makes.
static void cull_rare_draws(Ga *ga, State *state) {
    const float corners[] = {-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1};
    ga_draw_empty(ga, GL_TRIANGLES, 0, 1);
    glBindBuffer(GL_ARRAY_BUFFER, state->captured[1]);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof corners, corners);
    glVertexAttribPointer(3, 4, GL_FLOAT, false, 0, NULL);
    glEnableVertexAttribArray(3);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, state->feedback[0]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, state->captured[0]);
    glBeginTransformFeedback(GL_TRIANGLES);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEndTransformFeedback();
    glDrawTransformFeedbackInstanced(GL_TRIANGLES, state->feedback[0], 1);
    glDrawTransformFeedbackStream(GL_TRIANGLES, state->feedback[0], 0);
    glDrawTransformFeedbackStreamInstanced(GL_TRIANGLES, state->feedback[0], 0, 1);
    glNamedBufferSubData(state->buffer, 0, 16, (GLuint[]){3, 1, 0, 0});
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, state->buffer);
    glBindBuffer(GL_PARAMETER_BUFFER, state->buffer);
    glMultiDrawArraysIndirectCountARB(GL_TRIANGLES, NULL, 4, 1, 0);
}

static void require_white_pixel(Ga *ga) {
    ga_pass(ga, (GaPass){.name = "checked"});
    ga_draw_fullscreen(ga);
    GLuint pixel = 0;
    glReadPixels(30, 30, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    if (pixel != ~0u)
        ga_fail(ga, "the pixel is not white");
}

static void setup(Ga *ga) {
    State *state = ga_state(ga);
    state->buffer =
        ga_buffer(ga, GL_ARRAY_BUFFER, sizeof state->memory, state->memory, GL_DYNAMIC_DRAW);
    state->texture = ga_texture(ga, (GaTextureDesc){.width = 4, .pixels = state->memory})->id;
    glGenQueries(1, &state->query);
    glGenQueries(1, &state->second_object);
    glGenTransformFeedbacks(2, state->feedback);
    for (int i = 0; i < 2; i++)
        state->captured[i] =
            ga_buffer(ga, GL_ARRAY_BUFFER, sizeof state->memory, state->memory, GL_DYNAMIC_COPY);
    const char *fragment = white_fragment_text;
    if (ga_param_is(ga, "scenario", "cutout")) // the texture is transparent
        fragment = VERSION "uniform sampler2D image; out vec4 pixel; void main() {"
                           "  pixel = texture(image, vec2(0));"
                           "  if (pixel.a < 0.5 && gl_FragCoord.x > 16) discard; }";
    state->program =
        ga_param_is(ga, "scenario", "feedback") || ga_param_is(ga, "scenario", "rare")
            ? link_and_detach(VERSION "in vec4 shift; void main() { gl_Position = shift; }",
                              white_fragment_text, "gl_Position")
            : link_and_detach(fullscreen_vertex_text, fragment, NULL);
    glUseProgram(state->program);
    if (ga_param_is(ga, "scenario", "uniforms"))
        set_up_uniforms(ga, state);
    if (ga_param_is(ga, "scenario", "culling"))
        state->second_object = glCreateShaderProgramv(
            GL_COMPUTE_SHADER, 1,
            (const char *[]){VERSION "layout(local_size_x = 1) in; buffer B { uvec4 command; };"
                                     "void main() { command = uvec4(3, 9, 0, 0); }"});
    if (ga_param_is(ga, "scenario", "pipeline")) {
        glUseProgram(0);
        glCreateProgramPipelines(1, &state->second_object);
        glUseProgramStages(
            state->second_object, GL_VERTEX_SHADER_BIT,
            glCreateShaderProgramv(GL_VERTEX_SHADER, 1, (const char *[]){fullscreen_vertex_text}));
        glUseProgramStages(
            state->second_object, GL_FRAGMENT_SHADER_BIT,
            glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, (const char *[]){white_fragment_text}));
        glBindProgramPipeline(state->second_object);
    }
}

static void draw(Ga *ga, const GaFrame *frame) {
    State *state = ga_state(ga);
    if (ga_param_is(ga, "scenario", "uniforms"))
        draw_uniforms(ga, state);
    else if (ga_param_is(ga, "scenario", "draws"))
        draw_with_every_command(ga, state);
    else if (ga_param_is(ga, "scenario", "queries"))
        draw_with_queries(ga, state);
    else if (ga_param_is(ga, "scenario", "transfers"))
        transfer_data(ga, state);
    else if (ga_param_is(ga, "scenario", "culling"))
        draw_from_computed_command(ga, state);
    else if (ga_param_is(ga, "scenario", "feedback"))
        draw_with_feedback(ga, state, frame->number);
    else if (ga_param_is(ga, "scenario", "rare"))
        cull_rare_draws(ga, state);
    else if (ga_param_is(ga, "scenario", "pixel_check"))
        require_white_pixel(ga);
    else
        ga_draw_fullscreen(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Raw GL for the tests of diagnose",
    .needs = {.gl = 45},
    .params = (const GaParam[]){{"scenario", GA_CHOICE, "What to draw",
                                 .choices = "uniforms draws queries transfers culling feedback "
                                            "cutout pipeline pixel_check rare"},
                                {0}},
    .state_size = sizeof(State),
    .stateful = STATEFUL,
    .setup = setup,
    .draw = draw,
};
