// A texture look-up is a chain of choices: a matrix moves the coordinate, the pixel's footprint
// picks a mip level, an address mode folds texel numbers into the image, a block is decoded, and a
// filter weights up to eight texels. chart.c draws one small picture with each choice changed in
// turn. floor.c shows what matters in perspective: which level is used where, and how anisotropic
// filtering keeps the detail that a square footprint blurs away.
//
// Given the level of detail, GL specifies a look-up exactly, so the charts state it and the CPU
// repeats the rest. On the floor the driver estimates it, and GL gives bounds for that estimate.
#include "sampling.h"

static void setup(Ga *ga) {
    Sampling *s = ga_state(ga);
    s->show = (Show)ga_param_int(ga, "show");
    if (s->show < MIPMAPS)
        chart_setup(ga, &s->chart, s->show);
    else
        floor_setup(ga, &s->floor, s->show);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Sampling *s = ga_state(ga);
    if (s->show < MIPMAPS)
        chart_draw(ga, &s->chart);
    else
        floor_draw(ga, &s->floor);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Filters, mipmaps, anisotropy, address modes, transforms, arrays and compression",
    .params =
        (const GaParam[]){
            {"show", GA_CHOICE, "One of five charts, or a floor with coloured levels or boards",
             .choices = "filters address_modes transforms arrays compressed mipmaps boards"},
            {"size", GA_INT, "Texels along a side of the floor's texture", .value = 128, .min = 128,
             .max = 4096},
            {"anisotropy", GA_INT, "The most samples along a footprint on the boards", .value = 1,
             .min = 1, .max = 16},
            {"bias", GA_FLOAT, "Added to the coloured floor's level of detail", .min = -4,
             .max = 4},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"half_texel", "Texel centres are taken to lie on whole coordinates"},
            {"wrap_s_only", "The address mode is set for one axis and forgotten for the others"},
            {"transposed", "The texture matrix is given by rows, so it turns the other way"},
            {"no_mipmaps", "The floor's filter ignores the mip chain"},
            {"isotropic", "The anisotropy is never set"},
            {0},
        },
    .invariants = sampling_invariants,
    .state_size = sizeof(Sampling),
    .setup = setup,
    .draw = draw,
};
