// GL_PRIMITIVES_GENERATED counts each primitive that reaches the transform feedback stage, whether
// or not feedback is active (OpenGL 3.3 core, "Primitive Queries"). Softpipe counts none here.
#include <glassay/glassay.h>

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    ga_use(ga, ga_program(ga, (GaProgramDesc){.fragment = "white.frag"}));
    ga_draw_fullscreen(ga);
}

static void counted(Ga *ga) {
    ga_expect_near(ga, "samples passed", ga_count(ga, GL_SAMPLES_PASSED, NULL), 64, 0);
    ga_expect_near(ga, "primitives generated", ga_count(ga, GL_PRIMITIVES_GENERATED, NULL), 1, 0);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "One triangle inside a query for generated primitives",
    .invariants = (const GaInvariant[]){{"counted", counted, "It is drawn and counted"}, {0}},
    .draw = draw,
};
