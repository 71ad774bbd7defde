// ga_count(): the result of a GL query over the passes of one frame.
#include <string.h>

#include "instrument/entry_points.h"
#include "workload/plugin/internal.h"

typedef struct {
    GLenum target;
    const char *pass_name; // NULL for all passes
    GLuint query;
    int pass_count;
    double total;
} QueryCounter;

static bool is_pass_selected(const QueryCounter *counter, const GaPass *pass) {
    return !counter->pass_name || strcmp(counter->pass_name, pass->name) == 0;
}

static void begin_query(void *data, Ga *ga, const GaPass *pass) {
    (void)ga;
    QueryCounter *counter = data;
    if (is_pass_selected(counter, pass))
        gl->BeginQuery(counter->target, counter->query);
}

static void end_query(void *data, Ga *ga, const GaPass *pass) {
    (void)ga;
    QueryCounter *counter = data;
    if (!is_pass_selected(counter, pass))
        return;
    GLuint64 result = 0;
    gl->EndQuery(counter->target);
    gl->GetQueryObjectui64v(counter->query, GL_QUERY_RESULT, &result);
    counter->total += (double)result;
    counter->pass_count++;
}

double ga_count(Ga *ga, GLenum query, const char *pass) {
    QueryCounter counter = {.target = query, .pass_name = pass};
    glGenQueries(1, &counter.query);
    ga->observer = (PassObserver){begin_query, end_query, &counter};
    bool drawn = session_draw_case(ga);
    ga->observer = (PassObserver){0};
    if (!drawn)
        ga_fail(ga, "%s", ga->session->error.message);
    if (counter.pass_count == 0)
        ga_fail(ga, "no pass is named '%s'", pass);
    return counter.total;
}
