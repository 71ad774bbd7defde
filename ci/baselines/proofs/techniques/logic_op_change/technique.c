// A draw call uses the logic operation that was last set (OpenGL 3.3 core, "Logical Operation").
// Lavapipe's handle_set_logic_op() marks the rasteriser state dirty instead of the blend state, so
// under zink the previous operation remains until some other blend state changes.
#include <glassay/glassay.h>

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    ga_use(ga, ga_program(ga, (GaProgramDesc){.fragment = "gray.frag"}));
    glEnable(GL_COLOR_LOGIC_OP);
    glLogicOp(GL_CLEAR);
    ga_draw_fullscreen(ga);
    glLogicOp(GL_SET);
    if (ga_param_int(ga, "change_mask"))
        glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    ga_draw_fullscreen(ga);
}

static void check_red_channel(Ga *ga) {
    ga_expect_near(ga, "red after GL_SET", ga_pixel(ga_picture(ga), 4, 4).x, 1, 0);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Two draw calls that differ only in their logic operation",
    .params =
        (const GaParam[]){
            {"change_mask", GA_BOOL, "Also change the colour mask between them", .value = 0}, {0}},
    .invariants = (const GaInvariant[]){{"bits_set", check_red_channel, "GL_SET writes ones"}, {0}},
    .draw = draw,
};
