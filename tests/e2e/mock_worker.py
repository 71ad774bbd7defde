"""A mock technique whose cases fail on demand, for tests of the runner and its reports."""

SOURCE = r"""
#include <glassay/glassay.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

// True only the first time, in any process.
static bool is_first_call(const char *file) {
    FILE *marker = fopen(file, "wx");
    return marker && fclose(marker) == 0;
}

static void setup(Ga *ga) {
    FILE *log = fopen("render_log.txt", "a");
    fprintf(log, "%d\n", ga_param_int(ga, "id"));
    fclose(log);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    bool enabled = access("enable_failures", F_OK) == 0;
    if (enabled && ga_param_is(ga, "behavior", "crash")) {
        fputs("<script>alert(1)</script> ]]> \"quoted\" \x1b[31m \xff\xfe <!-- |`\n", stderr);
        raise(SIGKILL);
    }
    if (enabled && ga_param_is(ga, "behavior", "flake") && is_first_call("flaked"))
        ga_fail(ga, "the first attempt fails");
    if (ga_param_is(ga, "behavior", "nondeterministic"))
        enabled = is_first_call("rendered_once");
    while (ga_param_is(ga, "behavior", "wait") && access("enable_failures", F_OK) == 0)
        usleep(5000);
    if (ga_param_is(ga, "behavior", "slow"))
        usleep(250000);
    bool wrong = enabled && (ga_param_is(ga, "behavior", "wrong") ||
                             ga_param_is(ga, "behavior", "nondeterministic"));
    glClearColor(0, 0, (float)(ga_param_int(ga, "id") % 256) / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(2, 2, 4, 4);
    glClearColor(1, wrong ? 1.0f : 0.0f, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Fails while the file 'enable_failures' exists",
    .params = (const GaParam[]){{"id", GA_INT, "Identifies the case"},
                                {"behavior", GA_CHOICE, "The failure mode",
                                 .choices = "pass wrong crash flake nondeterministic wait slow"},
                                {0}},
    .setup = setup,
    .draw = draw,
};
"""


def create_mock_suite(project, behaviors, approved=True):
    """Creates the technique "t" with a case for each name in `behaviors`, and enables failures."""
    cases = [{"name": name, "params": {"id": index, "behavior": behavior}}
             for index, (name, behavior) in enumerate(behaviors.items())]
    project.technique("t", {"width": 16, "height": 12, "cases": cases}, {"technique.c": SOURCE})
    if approved:
        project.approve_all()
    project.write("enable_failures", "")
    consume_render_log(project)


def consume_render_log(project):
    """The indexes of the cases rendered since the last call, in order."""
    path = project.root / "render_log.txt"
    indexes = [int(line) for line in path.read_text().split()] if path.exists() else []
    path.unlink(missing_ok=True)
    return indexes


def strip_durations(results):
    """The records by name, without their durations."""
    return {case["name"]: {key: value for key, value in case.items() if key != "ms"}
            for case in results["cases"]}


def read_images(directory):
    return {path.relative_to(directory): path.read_bytes()
            for path in (directory / "images").rglob("*") if path.is_file()}
