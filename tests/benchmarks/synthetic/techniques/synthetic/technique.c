// A frame with a chosen amount of work for each pipeline stage, to test `diagnose` against.
#include <string.h>

#include "load.h"

// Each stage has a parameter for its amount, and one for its style.
#define STAGES(X)                                                                                  \
    X(transfer, "buffer texture readback mapped")                                                  \
    X(compute, "arithmetic memory indirect")                                                       \
    X(framebuffer, "blend float attachments depth multisample")                                    \
    X(fragment, "arithmetic transcendental marching")                                              \
    X(texture, "scattered trilinear volume shadow")                                                \
    X(vertex, "position varying instanced tessellation geometry")                                  \
    X(setup, "triangles slivers indirect")                                                         \
    X(cpu, "uniforms bindings programs logic")

#define STAGE(name, styles) {#name, #name "_style", styles, setup_##name, draw_##name},
static const struct {
    const char *name, *style_param, *styles;
    void (*setup)(Ga *ga, Load *load), (*draw)(Ga *ga, Load *load);
} stages[] = {STAGES(STAGE)};

bool has_style(const Load *load, const char *style) {
    return strcmp(load->style, style) == 0;
}

const char *format_style_define(Ga *ga, const Load *load) {
    return ga_format(ga, "STYLE_%s", load->style);
}

int get_area_factor(Ga *ga) {
    return 1 + ga_width(ga) * ga_height(ga) / (400 * 400);
}

vec4s noise(vec2s uv, int layer, const void *data) {
    (void)data;
    uint32_t bits = (uint32_t)(uv.x * 8191) * 2654435761u + (uint32_t)(uv.y * 8191) * 40503u;
    bits = (bits + (uint32_t)layer) * 2246822519u;
    return (vec4s){{(float)(bits >> 24) / 255, (float)(bits >> 16 & 255) / 255,
                    (float)(bits >> 8 & 255) / 255, 1}};
}

static const char *get_word(Ga *ga, const char *words, int index) {
    while (index-- > 0)
        words += strcspn(words, " ") + 1;
    return ga_format(ga, "%.*s", (int)strcspn(words, " "), words);
}

static void setup(Ga *ga) {
    Load *loads = ga_state(ga);
    for (int i = 0; i < GA_COUNT(stages); i++) {
        loads[i].amount = ga_param_int(ga, stages[i].name);
        loads[i].style = get_word(ga, stages[i].styles, ga_param_int(ga, stages[i].style_param));
        if (loads[i].amount)
            stages[i].setup(ga, &loads[i]);
    }
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    Load *loads = ga_state(ga);
    for (int i = 0; i < GA_COUNT(stages); i++) {
        if (!loads[i].amount)
            continue;
        ga_pass(ga, (GaPass){.name = ga_param_bool(ga, "passes") ? stages[i].name : "all",
                             .keep = true});
        stages[i].draw(ga, &loads[i]);
    }
}

#define PARAMS(name, styles)                                                                       \
    {#name, GA_INT, .doc = "The amount of work", .max = 1e8},                                      \
        {#name "_style", GA_CHOICE, .doc = "The kind of work", .choices = (styles)},

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A chosen load on each pipeline stage",
    .needs = {.gl = 45},
    .params =
        (const GaParam[]){STAGES(PARAMS){"passes", GA_BOOL, .doc = "Name a pass for each stage"},
                          {0}},
    .state_size = sizeof(Load[GA_COUNT(stages)]),
    .setup = setup,
    .draw = draw,
};
