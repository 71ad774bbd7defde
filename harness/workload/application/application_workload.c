// The Workload of an application or a trace, which runs in a process of its own.
#include <stdio.h>

#include "driver/driver.h"
#include "workload/application/context_driver.h"
#include "workload/application/failure.h"
#include "workload/application/input_files.h"
#include "workload/application/input_script.h"
#include "workload/application/trace.h"
#include "workload/implementation.h"

// A launch, with what another case needs to continue it.
typedef struct {
    Launch *launch;
    InputFiles *input_files;
    Digest key;                              // from hash_launch()
    int frame;                               // at whose end it is blocked; -1 before the first
    char relaunch_reason[PRELOAD_NAME_SIZE]; // why it renders everything, or empty
} ActiveLaunch;

typedef struct {
    Workload base;
    CaseSpec *spec;
    WorkloadOptions options;
    const DriverInfo *worker_driver;
    Invocation invocation;
    GArray *input_events;
    int frame; // the case's
    ActiveLaunch active;
    bool has_rendered;
    DriverInfo context_driver;
    StringMap inputs;
    LaunchFailure failure;
} ApplicationWorkload;

// Left by a workload with `keep_launch`, for the next one.
static ActiveLaunch kept_launch;

static void stop_launch(ActiveLaunch *active) {
    g_clear_pointer(&active->launch, launch_free);
    g_clear_pointer(&active->input_files, input_files_free);
}

// A case's `env` takes precedence over the worker's environment.
static bool is_fast_forward_enabled(const ApplicationWorkload *self) {
    static const char variable[] = "GLASSAY_FAST_FORWARD";
    const char *value = string_map_get(&self->spec->settings.application.env, variable);
    return g_strcmp0(value ? value : g_getenv(variable), "0") != 0;
}

static Digest hash_launch(const ApplicationWorkload *self) {
    Digest key = case_spec_hash_launch(self->spec);
    digest_add(&key, self->options.fault ? self->options.fault : "");
    digest_add(&key, self->options.detect_features ? "features" : "");
    digest_add(&key, self->options.survey_faults ? "faults" : "");
    return key;
}

static bool store_input_error(ApplicationWorkload *self, const GError *error) {
    launch_failure_set_input_error(&self->failure, error);
    return false;
}

static bool store_launch_failure(ApplicationWorkload *self, int frame) {
    launch_failure_explain(&self->failure, self->active.launch, &self->invocation,
                           self->spec->settings.application.frame_end, frame);
    return false;
}

static PreloadLaunch build_launch_settings(const ApplicationWorkload *self) {
    static const PreloadFrameEnd frame_ends[] = {[FRAME_END_UNSET] = PRELOAD_FRAME_END_SWAP,
                                                 [FRAME_END_SWAP] = PRELOAD_FRAME_END_SWAP,
                                                 [FRAME_END_FINISH] = PRELOAD_FRAME_END_FINISH,
                                                 [FRAME_END_READBACK] = PRELOAD_FRAME_END_READBACK};
    const CaseSettings *settings = &self->spec->settings;
    PreloadLaunch launch = {.frame_end = frame_ends[settings->application.frame_end],
                            .width = settings->width,
                            .height = settings->height,
                            .seed = (uint64_t)unwrap_number(settings->seed, 1),
                            .is_trace = self->invocation.trace != NULL,
                            .detect_features = self->options.detect_features,
                            .survey_faults = self->options.survey_faults,
                            .allows_skipping =
                                is_fast_forward_enabled(self) && !*self->active.relaunch_reason};
    g_strlcpy(launch.fault, self->options.fault ? self->options.fault : "", sizeof launch.fault);
    return launch;
}

// Replaces the active launch with a new one.
static bool start_launch(ApplicationWorkload *self) {
    stop_launch(&self->active);
    g_autoptr(GError) error = NULL;
    PreloadLaunch settings = build_launch_settings(self);
    self->active.input_files = input_files_new(&self->invocation, self->spec->suite_root);
    self->active.key = hash_launch(self);
    self->active.frame = -1;
    self->active.launch =
        launch_start(&self->invocation, &settings, self->input_events, self->worker_driver, &error);
    return self->active.launch || store_input_error(self, error);
}

static const PreloadFrame *continue_launch(ApplicationWorkload *self, int frame) {
    launch_set_deadline(self->active.launch, self->options.deadline_ms);
    self->active.frame = frame;
    return launch_run_to_frame(self->active.launch, frame);
}

// Launches again, with nothing skipped, if skipped work was needed. That may leave no launch.
static const PreloadFrame *run_to_frame(ApplicationWorkload *self, int frame) {
    const PreloadFrame *result = continue_launch(self, frame);
    if (!result || !result->needs_relaunch)
        return result;
    g_snprintf(self->active.relaunch_reason, sizeof self->active.relaunch_reason, "%.*s",
               (int)sizeof result->relaunch_reason, result->relaunch_reason);
    return start_launch(self) ? continue_launch(self, frame) : NULL;
}

// Only a whole replay shows which frame is the last.
static bool find_last_frame(ApplicationWorkload *self) {
    if (!start_launch(self))
        return false;
    run_to_frame(self, FRAME_AFTER_LAST);
    Launch *launch = self->active.launch;
    if (!launch)
        return false;
    LaunchStatus status = launch_get_status(launch);
    if (status.state != LAUNCH_EXITED || status.wait_status != 0 || status.frame_count == 0 ||
        !trace_check_replay(self->invocation.trace, launch_read_output(launch), true, NULL))
        return store_launch_failure(self, FRAME_AFTER_LAST);
    self->frame = status.frame_count - 1;
    stop_launch(&self->active);
    return true;
}

static bool open_workload(Workload *workload) {
    ApplicationWorkload *self = (ApplicationWorkload *)workload;
    const CaseSettings *settings = &self->spec->settings;
    g_autoptr(GError) error = NULL;
    if (self->options.is_timed)
        error_set(&error, "%s is %s, which diagnose, sweep and bench cannot time", self->spec->name,
                  settings->application.trace ? "a trace" : "an application");
    if (error || !invocation_resolve(&self->invocation, self->spec, &error) ||
        !(self->input_events = input_script_build_events(&settings->application, &error)))
        return store_input_error(self, error);
    workload->info.capabilities = (WorkloadCapabilities){.is_stateful = true};
    self->frame = (int)unwrap_number(settings->frame, APPLICATION_DEFAULT_FRAME);
    return settings->frame.is_set || !self->invocation.trace || find_last_frame(self);
}

// Continuing a launch gives the same image as a new one, since reading an image changes nothing.
static bool take_kept_launch(ApplicationWorkload *self) {
    bool is_usable = kept_launch.launch && !self->has_rendered &&
                     kept_launch.frame <= self->frame &&
                     digest_equals(kept_launch.key, hash_launch(self));
    if (is_usable)
        self->active = kept_launch;
    else
        stop_launch(&kept_launch);
    kept_launch = (ActiveLaunch){0};
    return is_usable;
}

static const PreloadFrame *reach_case_frame(ApplicationWorkload *self) {
    if (!take_kept_launch(self) && !start_launch(self))
        return NULL;
    const PreloadFrame *frame = run_to_frame(self, self->frame);
    if (!frame && self->active.launch)
        store_launch_failure(self, self->frame);
    return frame;
}

static bool store_frame(ApplicationWorkload *self, const PreloadFrame *frame) {
    g_autoptr(GError) error = NULL;
    if (!context_driver_describe(&frame->driver, self->worker_driver, &self->context_driver,
                                 &error))
        return store_input_error(self, error);
    self->base.info.driver = &self->context_driver;
    self->base.info.has_own_context = true;
    self->base.info.render_thread_id = frame->thread_id;
    self->base.info.skipped_frame_count = frame->skipped_frame_count;
    self->base.info.relaunch_reason =
        *self->active.relaunch_reason ? self->active.relaunch_reason : NULL;
    string_list_clear(&self->base.info.gl_errors);
    for (int i = 0; i < MIN(frame->gl_error_count, PRELOAD_MAX_GL_ERRORS); i++)
        *LIST_APPEND(&self->base.info.gl_errors) =
            g_strndup(frame->gl_errors[i], sizeof frame->gl_errors[i]);
    return true;
}

static bool restart(Workload *workload) {
    ApplicationWorkload *self = (ApplicationWorkload *)workload;
    const PreloadFrame *frame = reach_case_frame(self);
    self->has_rendered = true;
    if (self->active.input_files)
        input_files_list(self->active.input_files, &self->inputs);
    return frame && store_frame(self, frame);
}

static Image *read_image(Workload *workload) {
    ApplicationWorkload *self = (ApplicationWorkload *)workload;
    Image *image = launch_read_image(self->active.launch);
    if (!image)
        store_launch_failure(self, self->frame);
    return image;
}

static void end_survey(Workload *workload, StringList *features, StringList *faults) {
    ApplicationWorkload *self = (ApplicationWorkload *)workload;
    PreloadReply reply;
    if (!(self->options.detect_features || self->options.survey_faults) || !self->active.launch ||
        !launch_read_survey(self->active.launch, &reply))
        return;
    if (features && self->options.detect_features)
        workload_list_features(reply.survey.features, features);
    for (int i = 0; faults && i < FAULT_COUNT; i++)
        if (reply.survey.is_fault_applicable[i])
            string_list_append(faults, fault_get_name(fault_get_by_index(i)));
}

// The worker's output becomes the case's log. That is all of the launch's output so far, so it does
// not depend on which cases shared the launch.
static void release_launch(ApplicationWorkload *self) {
    if (self->active.launch)
        fputs(launch_read_output(self->active.launch), stderr);
    if (self->active.launch && self->options.keep_launch && !self->failure.message) {
        stop_launch(&kept_launch);
        kept_launch = self->active;
    } else {
        stop_launch(&self->active);
    }
    if (!self->options.keep_launch)
        stop_launch(&kept_launch);
}

static void close_workload(Workload *workload) {
    ApplicationWorkload *self = (ApplicationWorkload *)workload;
    release_launch(self);
    launch_failure_clear(&self->failure);
    string_map_clear(&self->inputs);
    string_list_clear(&workload->info.gl_errors);
    driver_info_clear(&self->context_driver);
    g_clear_pointer(&self->input_events, g_array_unref);
    invocation_clear(&self->invocation);
    case_spec_free(self->spec);
    g_free(self);
}

static WorkloadError get_error(const Workload *workload) {
    const LaunchFailure *failure = &((const ApplicationWorkload *)workload)->failure;
    return (WorkloadError){failure->kind, failure->message, .signal = failure->signal};
}

static const StringMap *get_inputs(const Workload *workload) {
    return &((const ApplicationWorkload *)workload)->inputs;
}

static TechniqueInfo *describe(Workload *workload) {
    static const char *const type_names[] = {
        [VALUE_NULL] = "string",   [VALUE_BOOL] = "bool",    [VALUE_NUMBER] = "float",
        [VALUE_STRING] = "string", [VALUE_ARRAY] = "string", [VALUE_OBJECT] = "string"};
    const CaseSettings *settings = &((ApplicationWorkload *)workload)->spec->settings;
    TechniqueInfo *info = g_new0(TechniqueInfo, 1);
    info->summary = g_strdup(settings->summary ? settings->summary : "");
    LIST_EACH (value, &settings->scene.draw.params) {
        ParamInfo *param = LIST_APPEND(&info->params);
        *param = (ParamInfo){g_strdup(value->name), g_strdup("expands in the command or env"),
                             .type = g_strdup(type_names[value->kind])};
        value_assign(&param->default_value, value);
    }
    return info;
}

Workload *application_workload_new(Driver *driver, const CaseSpec *spec, WorkloadOptions options) {
    static const WorkloadFunctions functions = {
        .close = close_workload,
        .get_error = get_error,
        .get_inputs = get_inputs,
        .describe = describe,
        .open = open_workload,
        .end_survey = end_survey,
        .restart = restart,
        .read_image = read_image,
    };
    const DriverInfo *worker_driver = driver ? driver_get_info(driver) : NULL;
    ApplicationWorkload *self = g_new(ApplicationWorkload, 1);
    *self = (ApplicationWorkload){
        .base = {&functions, .info = {.driver = worker_driver,
                                      .is_hardware = driver && driver_is_hardware(driver)}},
        .spec = case_spec_copy(spec),
        .options = options,
        .worker_driver = worker_driver};
    return &self->base;
}
