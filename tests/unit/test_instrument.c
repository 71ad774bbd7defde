// The instrumentation library on a real driver, in the contexts that plugins cannot reach.
#include "instrument/counters.h"
#include "instrument/fault/fault.h"
#include "instrument/feature_detection.h"
#include "instrument/pass.h"
#ifdef GL_TRIANGLES
#error "the headers above must include no GL header"
#endif

#include <pthread.h>

#include "gl_fixture.h"
#include "instrument/capabilities.h"
#include "instrument/observer.h"
#include "instrument/program_sources.h"

// Calls a function as an application would, after looking it up by name.
#define CALL_BY_NAME(name, parameters) ((void(*) parameters)instrument_find_wrapper(#name))

static const GLfloat covering_triangle[] = {-1, -1, 3, -1, -1, 3};
static const char es_vertex_text[] =
    "attribute vec4 position; void main() { gl_Position = position; }";
// Keeps the 3 leftmost columns.
static const char es_fragment_text[] =
    "precision mediump float; uniform sampler2D image; uniform vec4 tint;\n"
    "#if defined(GL_ES) && __VERSION__ == 100\n#define REJECT discard\n#else\n#define "
    "REJECT\n#endif\n"
    "void main() { if (gl_FragCoord.x > 3.0) REJECT;"
    "  gl_FragColor = tint + pow(texture2D(image, vec2(0.5)), vec4(2.0)); }";

static void prepare_es_draw(void) {
    GLuint program = link_program(es_vertex_text, es_fragment_text);
    glUseProgram(program);
    glUniform4f(glGetUniformLocation(program, "tint"), 0.3f, 0.3f, 0.3f, 1);
    glVertexAttribPointer(0, 2, GL_FLOAT, false, 0, covering_triangle);
    glEnableVertexAttribArray(0);
}

static void draw_immediate_triangle(void) {
    glBegin(GL_TRIANGLES);
    glColor3f(0, 1, 0);
    for (int i = 0; i < 6; i += 2)
        glVertex2fv(&covering_triangle[i]);
    glEnd();
}

static CallAction drop_call(void *data, GlCall *call) {
    (void)data, (void)call;
    return CALL_DROP;
}

static CallAction copy_call(void *copy, GlCall *call) {
    *(GlCall *)copy = *call;
    return CALL_FORWARD;
}

static void test_a_slot_points_at_the_driver_unless_it_is_observed(void **state) {
    (void)state;
    TestContext context = create_context(API_CORE, NULL);
    const Observer observer = {OPERATION_BIT(CLEAR), .before = drop_call};
    assert_true(glClear == gl->Clear);
    instrument_attach_observer(&observer);
    assert_true((GlFunction)glClear == instrument_find_wrapper("glClear"));
    assert_true(glDrawArrays == gl->DrawArrays);
    destroy_context(&context);
    assert_true(glClear == gl->Clear);
    assert_true(instrument_find_wrapper("glNoSuchFunction") == NULL);
}

static void test_es_context_is_counted_and_its_features_are_detected(void **state) {
    (void)state;
    TestContext context = create_context(API_ES, NULL);
    FeatureDetector *detector = feature_detection_begin();
    prepare_es_draw();
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    CounterObserver *observer = counters_attach(COUNT_ALL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 40, NULL, GL_STATIC_DRAW);
    assert_non_null(((PFNGLMAPBUFFERPROC)instrument_find_wrapper("glMapBufferOES"))(GL_ARRAY_BUFFER,
                                                                                    GL_WRITE_ONLY));
    Counters counters = counters_detach(observer);
    assert_int_equal(counters.call_counts[WORK_DRAW], 1);
    assert_int_equal(counters.byte_counts[WORK_UPLOAD], 40);
    assert_int_equal(counters.pipeline.counts[PIPELINE_PRIMITIVES], 1);
    assert_false(counters.pipeline.available[PIPELINE_SAMPLES]);
    FeatureSet features = feature_detection_end(detector);
    assert_true(features >> FEATURE_DISCARD & features >> FEATURE_TEXTURES & 1);
    assert_false((features >> FEATURE_POLYGON_MODE | features >> FEATURE_CLIP) & 1);
    assert_int_equal(take_drawn_pixel_count(), 3 * TARGET_SIZE);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    destroy_context(&context);
}

static void count_debug_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                GLsizei length, const GLchar *text, const void *count) {
    (void)source, (void)id, (void)severity, (void)length, (void)text;
    *(int *)count += type == GL_DEBUG_TYPE_ERROR;
}

// OpenGL ES lacks much of the state that the faults query.
static void test_no_fault_raises_an_error_or_leaves_state_in_es(void **state) {
    (void)state;
    TestContext context = create_context(API_ES, NULL);
    int message_count = 0;
    glDebugMessageCallback(count_debug_message, &message_count);
    glEnable(GL_DEBUG_OUTPUT);
    prepare_es_draw();
    FaultSurvey *survey = fault_survey_begin();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    FaultList applicable = fault_survey_end(survey);
    assert_in_range(applicable.count, 4, FAULT_COUNT);
    for (int i = 0; i < applicable.count; i++)
        assert_int_not_equal(fault_get_feature(applicable.items[i]), FEATURE_POLYGON_MODE);
    for (int i = 0; i < FAULT_COUNT; i++) {
        FaultInjection *injection = fault_inject(fault_get_by_index(i));
        glDrawArrays(GL_TRIANGLES, 0, 3);
        fault_remove(injection);
        take_drawn_pixel_count();
        glDrawArrays(GL_TRIANGLES, 0, 3);
        assert_int_equal(take_drawn_pixel_count(), 3 * TARGET_SIZE);
    }
    FaultInjection *injection = fault_inject(fault_find_by_name("discard_ignored"));
    prepare_es_draw();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    fault_remove(injection);
    assert_int_equal(take_drawn_pixel_count(), TARGET_PIXEL_COUNT);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_int_equal(message_count, 0);
    glEnable(GL_TRIANGLES);
    assert_int_equal(message_count, 1);
    destroy_context(&context);
}

static void test_immediate_mode_is_one_draw(void **state) {
    (void)state;
    TestContext context = create_context(API_COMPATIBILITY, NULL);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    FaultInjection *injection = fault_inject(fault_find_by_name("culling_ignored"));
    CounterObserver *counter = counters_attach(COUNT_ALL);
    draw_immediate_triangle();
    assert_int_equal(take_drawn_pixel_count(), TARGET_PIXEL_COUNT);
    assert_true(glIsEnabled(GL_CULL_FACE));

    const Observer dropper = {OPERATION_BIT(DRAW), .before = drop_call};
    instrument_attach_observer(&dropper);
    glColor3f(1, 0, 0);
    draw_immediate_triangle();
    GLfloat color[4] = {0};
    glGetFloatv(GL_CURRENT_COLOR, color);
    assert_true(color[0] == 0 && color[1] == 1); // a dropped primitive still sets attributes
    assert_int_equal(take_drawn_pixel_count(), 0);
    Counters counters = counters_detach(counter);
    assert_int_equal(counters.call_counts[WORK_DRAW], 1);
    assert_int_equal(counters.pipeline.counts[PIPELINE_SAMPLES], TARGET_PIXEL_COUNT);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    fault_remove(injection);
    destroy_context(&context);
}

static void test_a_display_list_draws_when_called_and_stores_no_fault(void **state) {
    (void)state;
    TestContext context = create_context(API_COMPATIBILITY, NULL);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    FaultInjection *injection = fault_inject(fault_find_by_name("culling_ignored"));
    CounterObserver *counter = counters_attach(COUNT_RENDERING);
    glNewList(1, GL_COMPILE);
    draw_immediate_triangle();
    glRectf(-1, -1, 1, 1);
    glEndList();
    assert_int_equal(counters_read(counter).call_counts[WORK_DRAW], 0);
    glCallList(1);
    assert_int_equal(counters_detach(counter).call_counts[WORK_DRAW], 1);
    assert_int_equal(take_drawn_pixel_count(), TARGET_PIXEL_COUNT);
    fault_remove(injection);
    glCallList(1);
    assert_int_equal(take_drawn_pixel_count(), 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    destroy_context(&context);
}

static void test_aliases_and_direct_state_access_share_an_operation(void **state) {
    (void)state;
    TestContext context = create_context(API_COMPATIBILITY, NULL);
    GlCall call;
    const Observer observer = {~(OperationSet)0, copy_call, .data = &call};
    instrument_attach_observer(&observer);
    CounterObserver *counter = counters_attach(COUNT_ALL);
    GLubyte bytes[64] = {1, 2, 3};
    CALL_BY_NAME(glBindBufferARB, (GLenum, GLuint))(GL_ARRAY_BUFFER, 7);
    CALL_BY_NAME(glBufferDataARB, (GLenum, GLsizeiptr, void *, GLenum))
    (GL_ARRAY_BUFFER, 64, bytes, GL_STATIC_DRAW);
    assert_true(call.operation == OPERATION_UPLOAD && call.transfer.allocates);
    CALL_BY_NAME(glNamedBufferSubDataEXT, (GLuint, GLintptr, GLsizeiptr, void *))(7, 8, 3, bytes);
    assert_true(call.transfer.addressing == ADDRESS_BY_NAME && call.transfer.name == 7);
    CALL_BY_NAME(glGetBufferSubDataARB, (GLenum, GLintptr, GLsizeiptr, void *))
    (GL_ARRAY_BUFFER, 9, 2, bytes);
    assert_true(bytes[0] == 2 && bytes[1] == 3);
    CALL_BY_NAME(glMultiTexImage2DEXT,
                 (GLenum, GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, void *))
    (GL_TEXTURE3, GL_TEXTURE_2D, 0, GL_RGBA8, 4, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    CALL_BY_NAME(glGetMultiTexImageEXT, (GLenum, GLenum, GLint, GLenum, GLenum, void *))
    (GL_TEXTURE3, GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, bytes);
    assert_int_equal(gl_get_integer(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
    CALL_BY_NAME(glDrawArraysInstancedARB, (GLenum, GLint, GLsizei, GLsizei))(GL_LINES, 1, 0, 5);
    assert_string_equal(call_get_name(&call), "glDrawArraysInstancedARB");
    assert_true(call.draw.mode == GL_LINES && call.draw.first == 1 &&
                call.draw.instance_count == 5);
    CALL_BY_NAME(glUniform2fARB, (GLint, GLfloat, GLfloat))(-1, 0.5f, 2);
    assert_true(call.uniform.row_count == 2 && call.uniform.components.floats[1] == 2);
    assert_int_equal(glGetError(), GL_INVALID_OPERATION); // no program is current

    Counters counters = counters_detach(counter);
    assert_int_equal(counters.byte_counts[WORK_UPLOAD], 64 + 3 + 32);
    assert_int_equal(counters.byte_counts[WORK_READBACK], 2 + 8);
    assert_int_equal(counters.state_change_count, 1);
    assert_int_equal(counters.uniform_update_count, 1);
    destroy_context(&context);
}

typedef struct {
    TestContext context;
    pthread_barrier_t *barrier;
    uint64_t clear_count, observed_count;
} ClearJob;

static void *run_clear_job(void *data) {
    ClearJob *job = data;
    make_context_current(&job->context);
    CounterObserver *counter = counters_attach(COUNT_RENDERING);
    PFNGLCLEARPROC clear = (PFNGLCLEARPROC)instrument_find_wrapper("glClear");
    pthread_barrier_wait(job->barrier);
    for (uint64_t i = 0; i < job->clear_count; i++)
        clear(0);
    pthread_barrier_wait(job->barrier);
    job->observed_count = counters_detach(counter).call_counts[WORK_CLEAR];
    make_context_current(NULL);
    return NULL;
}

static void test_each_thread_has_its_own_context_and_chain(void **state) {
    (void)state;
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    ClearJob jobs[] = {{create_context(API_CORE, NULL), &barrier, .clear_count = 30000},
                       {create_context(API_ES, NULL), &barrier, .clear_count = 20000}};
    make_context_current(NULL);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_clear_job, &jobs[i]), 0);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(jobs[i].observed_count, jobs[i].clear_count);
        destroy_context(&jobs[i].context);
    }
    pthread_barrier_destroy(&barrier);
}

// `expected_text` is NULL if the program must have no record.
static void assert_fragment_source(GLuint program, const char *expected_text) {
    ProgramSources sources = program_sources_copy(program);
    assert_int_equal(sources.shader_count, expected_text ? 2 : 0);
    for (int i = 0; i < sources.shader_count; i++)
        if (sources.shaders[i].stage == GL_FRAGMENT_SHADER)
            assert_string_equal(sources.shaders[i].text, expected_text);
    program_sources_free(&sources);
}

static void test_program_sources_belong_to_the_share_group(void **state) {
    (void)state;
    TestContext first = create_context(API_ES, NULL);
    GLuint program = link_program(es_vertex_text, es_fragment_text);
    TestContext unrelated = create_context(API_ES, NULL);
    assert_fragment_source(program, NULL);
    TestContext second = create_context(API_ES, &first);
    destroy_context(&first);
    make_context_current(&second);
    assert_fragment_source(program, es_fragment_text);

    attach_shader(program, GL_VERTEX_SHADER, es_vertex_text);
    GLuint shader = attach_shader(program, GL_FRAGMENT_SHADER, "does not compile");
    glLinkProgram(program);
    assert_fragment_source(program, es_fragment_text);

    const char *compiled_text = "void main() { gl_FragColor = vec4(1.0); }";
    glShaderSource(shader, 1, &compiled_text, NULL);
    glCompileShader(shader);
    glShaderSource(shader, 1, (const char *[]){"replaced after compilation"}, NULL);
    glLinkProgram(program);
    assert_fragment_source(program, compiled_text);
    glDeleteProgram(program);
    assert_fragment_source(program, NULL);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    destroy_context(&second);
    destroy_context(&unrelated);
}

static CallAction raise_invalid_enum(void *seen_error, GlCall *call) {
    (void)call;
    instrument_begin_error_scope();
    gl->Enable(GL_TRIANGLES);
    *(GLenum *)seen_error = instrument_end_error_scope();
    gl->Enable(GL_TRIANGLES);
    return CALL_FORWARD;
}

static void test_a_pending_error_survives_observers(void **state) {
    (void)state;
    TestContext context = create_context(API_CORE, NULL);
    GLenum seen_error = GL_NO_ERROR;
    const Observer observer = {OPERATION_BIT(CLEAR), raise_invalid_enum, .data = &seen_error,
                               .isolates_errors = true};
    instrument_attach_observer(&observer);
    glClear(0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glLineWidth(-1);
    glClear(0);
    assert_int_equal(seen_error, GL_INVALID_ENUM);
    instrument_detach_observer(&observer);
    glEnable(GL_TRIANGLES); // GL keeps only the first error
    assert_int_equal(glGetError(), GL_INVALID_VALUE);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    destroy_context(&context);
}

static void test_pipeline_counters_are_hidden_from_the_workloads_queries(void **state) {
    (void)state;
    TestContext context = create_context(API_COMPATIBILITY, NULL);
    CounterObserver *counter = counters_attach(COUNT_PIPELINE);
    GLint active_query = -1;
    glGetQueryiv(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &active_query);
    assert_int_equal(active_query, 0);
    glEndQuery(GL_SAMPLES_PASSED);
    assert_int_equal(glGetError(), GL_INVALID_OPERATION);
    draw_immediate_triangle();
    GLuint query = 0, sample_count = 0;
    glGenQueries(1, &query);
    CALL_BY_NAME(glBeginQueryARB, (GLenum, GLuint))(GL_SAMPLES_PASSED, query);
    draw_immediate_triangle();
    glGetQueryiv(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &active_query);
    assert_int_equal(active_query, query);
    CALL_BY_NAME(glEndQueryARB, (GLenum))(GL_SAMPLES_PASSED);
    draw_immediate_triangle();
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &sample_count);
    assert_int_equal(sample_count, TARGET_PIXEL_COUNT);
    assert_int_equal(counters_detach(counter).pipeline.counts[PIPELINE_SAMPLES],
                     3 * TARGET_PIXEL_COUNT);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    destroy_context(&context);
}

// Binds no program, whichever the workload asks for, and hides that from its queries.
static CallAction virtualize_program(void *requested_program, GlCall *call) {
    if (call->operation == OPERATION_USE_PROGRAM) {
        *(GLint *)requested_program = (GLint)call->program.name;
        call->program.name = 0;
    } else if (call->get_state.name == GL_CURRENT_PROGRAM) {
        call_answer_query(call, requested_program, 1);
        return CALL_DROP;
    }
    return CALL_FORWARD;
}

static void test_an_observer_changes_arguments_and_answers_queries(void **state) {
    (void)state;
    TestContext context = create_context(API_ES, NULL);
    GLint requested_program = 0, int_answer = 0;
    GlCall forwarded_call;
    const Observer older = {OPERATION_BIT(USE_PROGRAM), copy_call, .data = &forwarded_call};
    const Observer newer = {OPERATION_BIT(USE_PROGRAM) | OPERATION_BIT(GET_STATE),
                            virtualize_program, .data = &requested_program};
    instrument_attach_observer(&older);
    instrument_attach_observer(&newer);
    GLuint program = link_program(es_vertex_text, es_fragment_text);
    glUseProgram(program);
    assert_int_equal(forwarded_call.program.name, 0);
    assert_int_equal(gl_get_integer(GL_CURRENT_PROGRAM), 0);
    GLfloat float_answer = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &int_answer);
    glGetFloatv(GL_CURRENT_PROGRAM, &float_answer);
    assert_true(int_answer == (GLint)program && float_answer == (GLfloat)program);
    destroy_context(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_slot_points_at_the_driver_unless_it_is_observed),
        cmocka_unit_test(test_es_context_is_counted_and_its_features_are_detected),
        cmocka_unit_test(test_no_fault_raises_an_error_or_leaves_state_in_es),
        cmocka_unit_test(test_immediate_mode_is_one_draw),
        cmocka_unit_test(test_a_display_list_draws_when_called_and_stores_no_fault),
        cmocka_unit_test(test_aliases_and_direct_state_access_share_an_operation),
        cmocka_unit_test(test_each_thread_has_its_own_context_and_chain),
        cmocka_unit_test(test_program_sources_belong_to_the_share_group),
        cmocka_unit_test(test_a_pending_error_survives_observers),
        cmocka_unit_test(test_pipeline_counters_are_hidden_from_the_workloads_queries),
        cmocka_unit_test(test_an_observer_changes_arguments_and_answers_queries),
    };
    return cmocka_run_group_tests(tests, start_driver, NULL);
}
