// The Workload of a technique, which runs in the worker's own process.
#include <unistd.h>

#include "base/clock.h"
#include "driver/driver.h"
#include "instrument/fault/fault.h"
#include "instrument/feature_detection.h"
#include "workload/compile_timer.h"
#include "workload/implementation.h"
#include "workload/plugin/readback.h"
#include "workload/shader/technique.h"
#include "workload/technique_info.h"

typedef struct {
    Workload base;
    Driver *driver;
    WorkloadOptions options;
    char *summary; // the manifest's, or NULL
    Session *session;
    Ga *ga;
    void *context; // NULL unless the workload is concurrent: the driver then owns the context
    FrameRunner *frame_runner;
    const Fault *fault;
    FaultInjection *injection;
    FeatureDetector *feature_detector;
    FaultSurvey *fault_survey;
} TechniqueWorkload;

// Every function that makes GL calls does so between activate() and deactivate().
static TechniqueWorkload *activate(Workload *workload) {
    TechniqueWorkload *self = (TechniqueWorkload *)workload;
    if (self->context)
        driver_context_use(self->driver, self->context);
    if (self->fault && !self->injection)
        self->injection = fault_inject(self->fault);
    return self;
}

// An injected fault applies to all contexts of the process, so it must not outlast a call on a
// concurrent workload.
static void deactivate(TechniqueWorkload *self) {
    if (self->options.concurrent)
        g_clear_pointer(&self->injection, fault_remove);
}

typedef TechniqueWorkload ActiveWorkload;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ActiveWorkload, deactivate)

static void end_survey(Workload *workload, StringList *features, StringList *faults) {
    TechniqueWorkload *self = (TechniqueWorkload *)workload;
    if (self->fault_survey) {
        FaultList found = fault_survey_end(g_steal_pointer(&self->fault_survey));
        for (int i = 0; faults && i < found.count; i++)
            string_list_append(faults, fault_get_name(found.items[i]));
    }
    if (self->feature_detector) {
        FeatureSet found = feature_detection_end(g_steal_pointer(&self->feature_detector));
        if (features)
            workload_list_features(found, features);
    }
}

static void close_workload(Workload *workload) {
    TechniqueWorkload *self = (TechniqueWorkload *)workload;
    end_survey(workload, NULL, NULL);
    g_clear_pointer(&self->injection, fault_remove);
    if (self->context)
        driver_context_free(self->driver, self->context);
    g_clear_pointer(&self->frame_runner, frame_runner_free);
    session_free(self->session);
    g_free(self->summary);
    g_free(self);
}

static WorkloadError get_error(const Workload *workload) {
    static const WorkloadErrorKind kinds[] = {[SESSION_ERROR_INPUT] = WORKLOAD_ERROR_INPUT,
                                              [SESSION_ERROR_UNSUPPORTED] =
                                                  WORKLOAD_ERROR_UNSUPPORTED,
                                              [SESSION_ERROR_FAILED] = WORKLOAD_ERROR_FAILED};
    const SessionError *error = session_get_error(((const TechniqueWorkload *)workload)->session);
    return (WorkloadError){kinds[error->kind], error->message,
                           .missing_feature = error->missing_feature};
}

static const StringMap *get_inputs(const Workload *workload) {
    return session_get_inputs(((const TechniqueWorkload *)workload)->session);
}

static TechniqueInfo *describe(Workload *workload) {
    TechniqueWorkload *self = (TechniqueWorkload *)workload;
    const GaTechnique *technique = session_load_technique(self->session);
    return technique ? technique_info_new(technique, self->summary) : NULL;
}

static void create_context(TechniqueWorkload *self) {
    if (self->options.concurrent)
        self->context = driver_context_new(self->driver, PROFILE_CORE);
    if (self->options.concurrent ? !self->context
                                 : !driver_fresh_context(self->driver, PROFILE_CORE))
        g_error("the driver cannot create another context");
}

static Ga *measure_setup(Session *session, WorkloadInfo *info) {
    CompileTimer timer;
    compile_timer_attach(&timer);
    double start_ms = clock_ms();
    Ga *ga = session_setup(session);
    gl->Finish();
    double total_ms = clock_ms() - start_ms;
    info->compile_ms = compile_timer_detach(&timer);
    info->setup_ms = total_ms - info->compile_ms;
    return ga;
}

static bool open_workload(Workload *workload) {
    create_context((TechniqueWorkload *)workload);
    g_autoptr(ActiveWorkload) self = activate(workload);
    self->feature_detector = self->options.detect_features ? feature_detection_begin() : NULL;
    self->fault_survey = self->options.survey_faults ? fault_survey_begin() : NULL;
    self->frame_runner = frame_runner_new();
    self->ga = self->options.measure_setup ? measure_setup(self->session, &workload->info)
                                           : session_setup(self->session);
    if (!self->ga)
        return false;
    const GaTechnique *technique = session_load_technique(self->session);
    workload->info.capabilities = (WorkloadCapabilities){
        .can_redraw_frame = true,
        .has_invariants = technique->invariants && technique->invariants->name,
        .is_stateful = technique->stateful};
    workload->info.render_thread_id = gettid();
    return true;
}

// Drawing that precedes any ga_pass() goes to the screen, so it has no image of its own.
static bool is_implicit_pass(const GaPass *pass) {
    return g_str_equal(pass->name, "main") && pass->keep;
}

static bool draw_case(Ga *ga, PassObserver observer) {
    session_set_pass_observer(ga, observer);
    bool drawn = session_draw_case(ga);
    session_set_pass_observer(ga, (PassObserver){0});
    gl->Finish();
    return drawn;
}

static void count_pass(void *pass_count, Ga *ga, const GaPass *pass) {
    (void)ga;
    *(int *)pass_count += !is_implicit_pass(pass);
}

static bool restart(Workload *workload) {
    g_autoptr(ActiveWorkload) self = activate(workload);
    workload->info.pass_count = 0;
    return draw_case(self->ga,
                     (PassObserver){.end = count_pass, .data = &workload->info.pass_count});
}

static bool run_frame(Workload *workload, const FrameConfig *config, FrameResult *result) {
    g_autoptr(ActiveWorkload) self = activate(workload);
    frame_runner_begin(self->frame_runner, config);
    bool drawn = false;
    do
        drawn = session_draw_frame(self->ga);
    while (frame_runner_finish_frame(self->frame_runner) && drawn);
    frame_runner_end(self->frame_runner, result);
    return drawn;
}

static Image *read_image(Workload *workload) {
    g_autoptr(ActiveWorkload) self = activate(workload);
    return session_read_image(self->ga);
}

static void check_invariants(Workload *workload, InvariantResultList *results) {
    g_autoptr(ActiveWorkload) self = activate(workload);
    const InvariantResultList *checked = session_check_invariants(self->ga);
    LIST_EACH (result, checked)
        invariant_result_assign(LIST_APPEND(results), result);
}

typedef struct {
    PassImageCallback *callback; // NULL once it has returned false
    void *data;
} PassReader;

static void read_attachment(PassReader *reader, const GaPass *pass, int attachment) {
    if (!reader->callback)
        return;
    g_autoptr(Image) image = readback_read_image(pass->target, attachment);
    g_autofree char *name = pass->target->color_count > 1
                                ? g_strdup_printf("%s[%d]", pass->name, attachment)
                                : g_strdup(pass->name);
    if (!reader->callback(reader->data, name, image))
        reader->callback = NULL;
}

static void read_pass(void *reader, Ga *ga, const GaPass *pass) {
    (void)ga;
    if (is_implicit_pass(pass))
        return;
    for (int i = 0; i < pass->target->color_count; i++)
        read_attachment(reader, pass, i);
    if (pass->target->color_count == 0 && pass->target->depth)
        read_attachment(reader, pass, READBACK_DEPTH);
}

static bool capture_passes(Workload *workload, PassImageCallback *callback, void *data) {
    g_autoptr(ActiveWorkload) self = activate(workload);
    return draw_case(self->ga,
                     (PassObserver){.end = read_pass, .data = &(PassReader){callback, data}});
}

static bool check_intermediate_nans(Workload *workload) {
    g_autoptr(ActiveWorkload) self = activate(workload);
    return session_check_intermediate_nans(self->ga);
}

Workload *technique_workload_new(Driver *driver, const CaseSpec *spec, WorkloadOptions options) {
    static const WorkloadFunctions functions = {
        .close = close_workload,
        .get_error = get_error,
        .get_inputs = get_inputs,
        .describe = describe,
        .open = open_workload,
        .end_survey = end_survey,
        .restart = restart,
        .run_frame = run_frame,
        .read_image = read_image,
        .check_invariants = check_invariants,
        .capture_passes = capture_passes,
        .check_intermediate_nans = check_intermediate_nans,
    };
    TechniqueWorkload *self = g_new(TechniqueWorkload, 1);
    *self = (TechniqueWorkload){
        .base = {&functions, .info = {.driver = driver ? driver_get_info(driver) : NULL,
                                      .is_hardware = driver && driver_is_hardware(driver)}},
        .driver = driver,
        .options = options,
        .summary = g_strdup(spec->settings.summary),
        .session = session_new(spec, shader_technique_create),
        .fault = options.fault ? fault_find_by_name(options.fault) : NULL,
    };
    return &self->base;
}
