// Blending joins a fragment's colour s to the colour d that the target holds: each is weighted by
// a factor, and an equation adds, subtracts or picks. A logic operation joins their bits instead.
// chart.c draws one ball over one backdrop with every equation, factor and operation. scene.c has
// the everyday uses: cut-outs by discard, glass drawn from back to front, and fog.
//
// GL specifies all of this as arithmetic on single pixels, so the CPU can repeat it.
#include "blending.h"

static void setup(Ga *ga) {
    Blending *b = ga_state(ga);
    b->show = (Show)ga_param_int(ga, "show");
    if (b->show <= LOGIC)
        chart_setup(ga, &b->chart, b->show);
    else
        scene_setup(ga, &b->scene, b->show);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Blending *b = ga_state(ga);
    if (b->show <= LOGIC)
        chart_draw(ga, &b->chart);
    else
        scene_draw(ga, &b->scene, b->show);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Every blend equation, factor and logic operation; discard, sorted glass and fog",
    .params =
        (const GaParam[]){
            {"show", GA_CHOICE, "One of three charts, or a scene",
             .choices = "equations factors logic discard sorted fog opaque"},
            {"format", GA_CHOICE, "The target of the equation and factor charts",
             .choices = "rgba8 rgba16f"},
            {"pairing", GA_INT, "Which destination factor meets each source factor", .value = 1,
             .max = 18},
            {"panes", GA_INT, "Layers of glass or of cut-outs", .value = 5, .min = 2,
             .max = MAX_PANES},
            {"opacity", GA_FLOAT, "Of each pane of glass", .value = 0.5, .max = 1},
            {"falloff", GA_CHOICE, "How fog grows with distance",
             .choices = "exponential squared linear"},
            {"density", GA_FLOAT, "Of the fog, per unit", .value = 0.07, .max = 1},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"shared_alpha", "Alpha is blended with the factors meant for colour"},
            {"unsorted", "Glass is drawn in the order in which it was made"},
            {"clear_holes", "Holes are transparent instead of discarded, so they write depth"},
            {"planar_fog", "Fog grows with depth along the view, not with distance"},
            {0},
        },
    .invariants = blending_invariants,
    .state_size = sizeof(Blending),
    .setup = setup,
    .draw = draw,
};
