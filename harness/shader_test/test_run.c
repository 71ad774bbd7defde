#include "shader_test/test_run.h"

#include "gl/driver_queries.h"

#define DEFAULT_TOLERANCE 0.01f

typedef struct {
    ObjectKind kind;
    GLuint name;
} Object;

GLuint test_run_create_object(TestRun *run, ObjectKind kind) {
    void (*const generate[])(GLsizei, GLuint *) = {glGenBuffers,      glGenTextures,
                                                   glGenFramebuffers, glGenRenderbuffers,
                                                   glGenVertexArrays, glGenProgramPipelines};
    Object object = {kind, 0};
    if (kind == OBJECT_PROGRAM)
        object.name = glCreateProgram();
    else
        generate[kind](1, &object.name);
    g_array_append_val(run->objects, object);
    return object.name;
}

static void delete_object(const Object *object) {
    void (*const delete[])(GLsizei, const GLuint *) = {
        glDeleteBuffers,       glDeleteTextures,     glDeleteFramebuffers,
        glDeleteRenderbuffers, glDeleteVertexArrays, glDeleteProgramPipelines};
    if (object->kind == OBJECT_PROGRAM)
        glDeleteProgram(object->name);
    else
        delete[object->kind](1, &object->name);
}

static void attach_renderbuffer(TestRun *run, GLenum attachment, GLenum format) {
    GLuint buffer = test_run_create_object(run, OBJECT_RENDERBUFFER);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, run->draw_size.width, run->draw_size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

bool test_run_begin(TestRun *run) {
    const Script *script = run->script;
    run->objects = g_array_new(false, false, sizeof(Object));
    run->draw_size = run->read_size = (Extent){script->width, script->height};
    for (int i = 0; i < 4; i++)
        run->tolerance[i] = DEFAULT_TOLERANCE;
    run->window = test_run_create_object(run, OBJECT_FRAMEBUFFER);
    glBindFramebuffer(GL_FRAMEBUFFER, run->window);
    attach_renderbuffer(run, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    if (script->depth_buffer)
        attach_renderbuffer(run, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return test_run_skip(run, "a window of %dx%d", script->width, script->height);
    glViewport(0, 0, script->width, script->height);
    // Memory that the last test left green must not pass this one.
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    return true;
}

static void reset_fixed_function(const TestRun *run) {
    for (int unit = 0; unit < run->used_unit_count; unit++) {
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        glDisable(GL_TEXTURE_2D);
    }
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glMatrixMode(GL_MODELVIEW);
}

// Deleting an object also removes it from every binding point.
void test_run_end(TestRun *run) {
    glUseProgram(0);
    for (guint i = run->objects->len; i-- > 0;)
        delete_object(&g_array_index(run->objects, Object, i));
    if (run->context_info->profile == PROFILE_COMPATIBILITY)
        reset_fixed_function(run);
    glActiveTexture(GL_TEXTURE0);
    glClearColor(0, 0, 0, 0);
    test_run_drain_errors(run);

    for (int i = 0; i < SHADER_STAGE_COUNT; i++)
        g_clear_pointer(&run->subroutines[i], g_array_unref);
    g_clear_pointer(&run->uniform_buffers, g_array_unref);
    reflection_free_list(&run->uniforms);
    g_array_unref(run->objects);
    g_free(run->link_log);
}

#define FORMAT(text, format)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *text = g_strchomp(g_strdup_vprintf(format, arguments));                       \
    va_end(arguments)

bool test_run_fail(TestRun *run, const char *format, ...) {
    FORMAT(text, format);
    Span command = run->step ? run->step->text : (Span){"", 0};
    case_result_fail(run->result, CAUSE_ERROR, "%s:%d: %.*s%s%s", run->script->name, run->line,
                     command.length, command.start, command.length ? "\n" : "", text);
    run->result->script.line = run->line;
    test_run_drain_errors(run);
    if (run->earlier_error)
        case_result_fail(run->result, CAUSE_ERROR, "an earlier command raised %s",
                         gl_get_error_name(run->earlier_error));
    return false;
}

bool test_run_skip(TestRun *run, const char *format, ...) {
    FORMAT(text, format);
    run->result->status = STATUS_SKIP;
    run->result->script.skip_reason = SKIP_DRIVER;
    string_format(&run->result->message, "the driver lacks %s", text);
    return false;
}

void test_run_warn(TestRun *run, const char *format, ...) {
    FORMAT(text, format);
    if (!run->result->message)
        string_format(&run->result->message, "warning: line %d: %s", run->line, text);
}

void test_run_drain_errors(TestRun *run) {
    GLenum error = GL_NO_ERROR;
    for (int i = 0; i < 8 && (error = glGetError()); i++) // a lost context has no last error
        run->earlier_error = run->earlier_error ? run->earlier_error : error;
}

bool test_run_check_gl_error(TestRun *run) {
    GLenum error = glGetError();
    return error == GL_NO_ERROR || test_run_fail(run, "it raised %s", gl_get_error_name(error));
}

bool test_run_compare(TestRun *run, long double observed, Comparison comparison,
                      long double expected) {
    if (comparison_holds(comparison, observed, expected))
        return true;
    *LIST_APPEND(&run->result->script.expected) = (double)expected;
    *LIST_APPEND(&run->result->script.observed) = (double)observed;
    return test_run_fail(run, "expected %s %.20Lg, observed %.20Lg",
                         comparison_get_name(comparison), expected, observed);
}
