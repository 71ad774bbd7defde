// Direct state access, and programs that keep no shader objects.
#include <glassay/glassay.h>

#define VERSION "#version 450 core\n"

static const char vertex_text[] =
    VERSION "layout(std140, binding = 0) uniform Block { float right; };"
            "out gl_PerVertex { vec4 gl_Position; };"
            "void main() { gl_Position = vec4(gl_VertexID == 1 ? right : -1,"
            "                                 gl_VertexID == 2 ? 3 : -1, 0, 1); }";
static const char fragment_text[] =
    VERSION "layout(location = 0) uniform vec4 tint; uniform sampler2D image; out vec4 pixel;"
            "void main() { if (gl_FragCoord.y < 1) discard;"
            "  pixel = tint * texelFetch(image, ivec2(0), 0) + fwidth(gl_FragCoord.x) / 9; }";

static GLuint link_and_detach(void) {
    GLuint program = glCreateProgram();
    const GLuint shaders[] = {glCreateShader(GL_VERTEX_SHADER), glCreateShader(GL_FRAGMENT_SHADER)};
    for (int i = 0; i < 2; i++) {
        glShaderSource(shaders[i], 1, (const char *[]){i ? fragment_text : vertex_text}, NULL);
        glCompileShader(shaders[i]);
        glAttachShader(program, shaders[i]);
    }
    glLinkProgram(program);
    for (int i = 0; i < 2; i++) {
        glDetachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    glUseProgram(program);
    return program;
}

// Returns the fragment stage's program.
static GLuint bind_program_pipeline(void) {
    GLuint pipeline = 0;
    GLuint fragment =
        glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, (const char *[]){fragment_text});
    glCreateProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                       glCreateShaderProgramv(GL_VERTEX_SHADER, 1, (const char *[]){vertex_text}));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    glBindProgramPipeline(pipeline);
    return fragment;
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    GaTarget *small = ga_target(ga, (GaTargetDesc){.width = 4, .height = 4, .color = {GL_RGBA8}});
    GLuint buffer = ga_buffer(ga, GL_UNIFORM_BUFFER, 16, (float[4]){0}, GL_DYNAMIC_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glNamedBufferSubData(buffer, 0, sizeof(float), &(float){3});
    GLuint texture = ga_texture(ga, (GaTextureDesc){.width = 1, .pixels = "\xFF\0\0\xFF"})->id;
    glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "\0\xFF\xFF\xFF");
    glBindTextureUnit(0, texture);

    GLuint program = ga_param_bool(ga, "pipeline") ? bind_program_pipeline() : link_and_detach();
    ga_pass(ga, (GaPass){"small", .target = small});
    for (int i = 1; i <= 2; i++) {
        glProgramUniform4f(program, 0, 1, 0.4f * i, 0.4f * i, 1);
        ga_draw_fullscreen(ga);
    }
    glBlitNamedFramebuffer(small->framebuffer, ga_screen(ga)->framebuffer, 0, 0, 4, 4, 0, 0,
                           ga_width(ga), ga_height(ga), GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "OpenGL 4.5 for the tests of faults and feature detection",
    .needs = {.gl = 45},
    .params = (const GaParam[]){{"pipeline", GA_BOOL, .doc = "Draw with a program pipeline"}, {0}},
    .draw = draw,
};
