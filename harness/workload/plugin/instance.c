// The setup and the frames of one instance of a technique: the case itself, or a variant of it.
#include "base/text.h"
#include "gl/driver_queries.h"
#include "workload/plugin/internal.h"

enum { DEFAULT_WIDTH = 320, DEFAULT_HEIGHT = 240 };

void *ga_state(Ga *ga) {
    return ga->state;
}

int ga_width(const Ga *ga) {
    return ga->width;
}

int ga_height(const Ga *ga) {
    return ga->height;
}

const GaFrame *ga_frame(const Ga *ga) {
    return &ga->current_frame;
}

GaTarget *ga_screen(Ga *ga) {
    return ga->screen;
}

static const char *find_missing_feature(Ga *ga, GaNeeds needs) {
    if (needs.gl && needs.gl > gl_get_capabilities()->version)
        return ga_format(ga, "OpenGL %d.%d", needs.gl / 10, needs.gl % 10);
    if (needs.samples > 1 && needs.samples > gl_get_max_samples())
        return ga_format(ga, "multisampling with %d samples", needs.samples);
    for (char **name = session_split_words(ga->session, needs.extensions); *name; name++)
        if (!gl_has_extension(*name))
            return *name;
    return NULL;
}

void ga_require(Ga *ga, GaNeeds needs) {
    const char *feature = find_missing_feature(ga, needs);
    if (feature)
        session_raise_unsupported(ga->session, feature);
}

Ga *instance_new(Session *session, CaseSettings *settings) {
    session_register_cleanup(session, settings, (GDestroyNotify)case_settings_free);
    Ga *ga = session_register_cleanup(session, g_new0(Ga, 1), g_free);
    ga->session = session;
    ga->settings = settings;
    ga->width = settings->width;
    ga->height = settings->height;
    int frame_number = (int)unwrap_number(settings->frame, 0);
    ga->case_frame = ga->current_frame = (GaFrame){
        .number = frame_number,
        .time = (float)unwrap_number(settings->time, (double)frame_number / FRAMES_PER_SECOND),
        .seed = (uint32_t)unwrap_number(settings->seed, 1)};
    ga->targets =
        session_register_cleanup(session, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    const double *range = settings->range.items;
    if (range && !(range[0] < range[1]))
        session_raise_manifest_error(session, "range: low must be below high");
    params_resolve(ga);
    return ga;
}

void instance_run_setup(Ga *ga) {
    const GaTechnique *technique = ga->session->technique;
    ga_require(ga, technique->needs);
    GLenum format = ga->settings->range.items ? GL_RGBA32F : GL_RGBA8;
    ga->screen = ga_target(ga, (GaTargetDesc){.color = {format}, .depth = GL_DEPTH24_STENCIL8});
    ga->state = ga_alloc(ga, 1, technique->state_size);
    pass_begin_frame(ga);
    if (technique->setup)
        technique->setup(ga);
    ga->setup_has_passes = ga->pass.target != ga->screen || !ga->pass.keep;
    pass_end(ga);
    session_check_gl_error(ga->session, "setup");
    g_ptr_array_add(ga->session->instances, ga);
}

static void draw_frame(Ga *ga, int number) {
    ga->current_frame.number = number;
    ga->current_frame.unseen = number < ga->case_frame.number;
    ga->current_frame.time =
        ga->case_frame.time - (float)(ga->case_frame.number - number) / FRAMES_PER_SECOND;
    pass_begin_frame(ga);
    ga->session->technique->draw(ga, &ga->current_frame);
    pass_end(ga);
    session_check_gl_error(ga->session, "draw");
}

void instance_draw_case(Ga *ga) {
    PassObserver observer = ga->observer;
    ga->observer = (PassObserver){0};
    for (int i = 0; ga->session->technique->stateful && i < ga->case_frame.number; i++)
        draw_frame(ga, i);
    ga->observer = observer;
    draw_frame(ga, ga->case_frame.number);
}

static bool have_equal_settings(const Ga *a, const Ga *b) {
    if (a->width != b->width || a->height != b->height ||
        a->case_frame.number != b->case_frame.number || a->case_frame.time != b->case_frame.time ||
        a->case_frame.seed != b->case_frame.seed ||
        !g_str_equal(text_or_empty(a->settings->mutant), text_or_empty(b->settings->mutant)))
        return false;
    const GaParam *params = a->session->technique->params;
    if (!params)
        return case_settings_equals(a->settings, b->settings);
    for (int i = 0; params[i].name; i++)
        if (a->params[i] != b->params[i])
            return false;
    return true;
}

Ga *ga_variant(Ga *ga, const char *format, ...) {
    Session *session = ga->session;
    va_list args;
    va_start(args, format);
    const char *assignments =
        session_register_cleanup(session, g_strdup_vprintf(format, args), g_free);
    va_end(args);

    CaseSettings *settings = case_settings_copy(ga->settings);
    GError *error = NULL;
    for (char **assignment = session_split_words(session, assignments); *assignment && !error;
         assignment++)
        case_settings_apply_assignment(settings, *assignment, &error);
    Ga *variant = instance_new(session, settings);
    if (error)
        session_raise_input_error(session, error);
    for (guint i = 0; i < session->instances->len; i++) {
        Ga *existing = session->instances->pdata[i];
        if (existing->is_drawn && have_equal_settings(existing, variant))
            return existing;
    }
    instance_run_setup(variant);
    instance_draw_case(variant);
    variant->is_drawn = true;
    return variant;
}

static void setup_case(void *data) {
    Session *session = data;
    if (GLAD_GL_KHR_debug) { // for session_check_gl_error(); errors only, as the log is short
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, false);
        glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL,
                              true);
        glEnable(GL_DEBUG_OUTPUT);
    }
    glGenVertexArrays(1, &session->empty_vertex_array);
    CaseSettings *settings = case_settings_copy(&session->spec->settings);
    settings->width = settings->width ? settings->width : DEFAULT_WIDTH;
    settings->height = settings->height ? settings->height : DEFAULT_HEIGHT;
    instance_run_setup(instance_new(session, settings));
}

Ga *session_setup(Session *session) {
    bool ok = session_load_technique(session) && session_try_call(session, setup_case, session);
    return ok ? session->instances->pdata[session->instances->len - 1] : NULL;
}

static void draw_case_callback(void *ga) {
    instance_draw_case(ga);
}

bool session_draw_case(Ga *ga) {
    ga->is_drawn = session_try_call(ga->session, draw_case_callback, ga);
    return ga->is_drawn;
}

static void draw_frame_callback(void *ga) {
    draw_frame(ga, ((Ga *)ga)->case_frame.number);
}

bool session_draw_frame(Ga *ga) {
    return session_try_call(ga->session, draw_frame_callback, ga);
}

void session_set_pass_observer(Ga *ga, PassObserver observer) {
    ga->observer = observer;
}
