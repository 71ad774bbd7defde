// Buffers, attributes, compute dispatches, and readback of shader output.
#include "instrument/entry_points.h"
#include "workload/plugin/internal.h"
#include "workload/plugin/saved_state.h"

enum { INITIAL_CAPTURE_TRIANGLES = 1 << 14, MAX_CAPTURE_TRIANGLES = 1 << 24 };

GLuint ga_buffer(Ga *ga, GLenum target, size_t size, const void *data, GLenum usage) {
    (void)ga; // the context owns it
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, usage);
    return buffer;
}

void ga_attribute(GaAttribute attribute) {
    GLuint location = (GLuint)attribute.location;
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, attribute.floats, GL_FLOAT, false, (GLsizei)attribute.stride,
                          (const void *)attribute.offset);
    glVertexAttribDivisor(location, (GLuint)attribute.divisor);
}

GLuint ga_vertex_array(Ga *ga) {
    (void)ga; // the context owns it
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    return array;
}

void ga_bind_image(int unit, const GaTexture *texture, GLenum access) {
    glBindImageTexture((GLuint)unit, texture->id, 0, texture->layers > 1, 0, access,
                       texture->format);
}

void ga_dispatch(int x, int y) {
    glDispatchCompute((GLuint)x, (GLuint)y, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void *ga_read_buffer(Ga *ga, GLuint buffer, size_t size) {
    void *bytes = ga_alloc(ga, 1, size);
    GLuint previous_buffer = saved_state_get_binding(GL_COPY_READ_BUFFER_BINDING);
    gl->BindBuffer(GL_COPY_READ_BUFFER, buffer);
    gl->GetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, bytes);
    gl->BindBuffer(GL_COPY_READ_BUFFER, previous_buffer);
    return bytes;
}

typedef struct {
    Ga *ga;
    void (*submit)(Ga *ga);
} Submission;

static void call_submit(void *data) {
    const Submission *submission = data;
    submission->submit(submission->ga);
}

// The state that a capture overrides. `start` and `size` are 0 if the whole buffer is bound.
typedef struct {
    GLuint generic_buffer;
    GLint buffer; // at index 0
    GLint64 start, size;
    bool rasterizer_discard;
} FeedbackState;

static FeedbackState get_feedback_state(void) {
    FeedbackState state = {saved_state_get_binding(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING),
                           .rasterizer_discard = gl->IsEnabled(GL_RASTERIZER_DISCARD)};
    gl->GetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &state.buffer);
    gl->GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_START, 0, &state.start);
    gl->GetInteger64i_v(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, 0, &state.size);
    return state;
}

static void restore_feedback_state(FeedbackState state) {
    if (state.buffer && state.size)
        gl->BindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)state.buffer, state.start,
                            state.size);
    else
        gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLuint)state.buffer);
    gl->BindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, state.generic_buffer);
    (state.rasterizer_discard ? gl->Enable : gl->Disable)(GL_RASTERIZER_DISCARD);
}

// Returns how many triangles were written: `capacity` if the buffer may have overflowed.
static GLuint capture_triangles(Submission submission, GLuint buffer, GLuint capacity) {
    Ga *ga = submission.ga;
    GLuint query = 0, written_count = 0;
    FeedbackState previous_state = get_feedback_state();
    gl->GenQueries(1, &query);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(capacity * sizeof(vec3s[3][2])), NULL,
                   GL_STREAM_READ);
    gl->Enable(GL_RASTERIZER_DISCARD);
    gl->BeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    gl->BeginTransformFeedback(GL_TRIANGLES);
    bool submitted = session_try_call(ga->session, call_submit, &submission);
    gl->EndTransformFeedback();
    gl->EndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    restore_feedback_state(previous_state);
    gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &written_count);
    if (!submitted)
        ga_fail(ga, "%s", ga->session->error.message);
    session_check_gl_error(ga->session, "the capture");
    return written_count;
}

GaMesh *ga_capture_mesh(Ga *ga, GaProgram *program, void (*submit)(Ga *ga)) {
    GLuint buffer = 0, capacity = INITIAL_CAPTURE_TRIANGLES, triangle_count;
    glGenBuffers(1, &buffer);
    ga_use(ga, program);
    while ((triangle_count = capture_triangles((Submission){ga, submit}, buffer, capacity)) >=
           capacity) {
        if (capacity >= MAX_CAPTURE_TRIANGLES)
            ga_fail(ga, "a capture must have fewer than %d triangles", MAX_CAPTURE_TRIANGLES);
        capacity *= 4;
    }
    int count = 3 * (int)triangle_count;
    const vec3s *captured = ga_read_buffer(ga, buffer, (size_t)count * sizeof(vec3s[2]));
    GaMesh *mesh = ga_mesh(ga, count, count);
    for (int i = 0; i < count; i++, captured += 2) {
        mesh->vertices[i] = (GaVertex){.position = captured[0], .normal = captured[1]};
        mesh->indices[i] = (uint32_t)i;
    }
    return mesh;
}
