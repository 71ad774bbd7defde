// The charts: a ball over a backdrop, once for each blend state. Tiles are in reading order, and
// the strip under each shows the alpha that its middle row was left with.
#include "blending.h"

static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,
                                   GL_MAX};

static const GLenum factors[] = {
    GL_ZERO,
    GL_ONE,
    GL_SRC_COLOR,
    GL_ONE_MINUS_SRC_COLOR,
    GL_DST_COLOR,
    GL_ONE_MINUS_DST_COLOR,
    GL_SRC_ALPHA,
    GL_ONE_MINUS_SRC_ALPHA,
    GL_DST_ALPHA,
    GL_ONE_MINUS_DST_ALPHA,
    GL_CONSTANT_COLOR,
    GL_ONE_MINUS_CONSTANT_COLOR,
    GL_CONSTANT_ALPHA,
    GL_ONE_MINUS_CONSTANT_ALPHA,
    GL_SRC_ALPHA_SATURATE,
    GL_SRC1_COLOR,
    GL_ONE_MINUS_SRC1_COLOR,
    GL_SRC1_ALPHA,
    GL_ONE_MINUS_SRC1_ALPHA,
};

// A column for each equation. The rows weight by alpha, do not weight, and multiply.
static Tile equation_tile(int i) {
    static const GLenum weights[3][2] = {
        {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}, {GL_ONE, GL_ONE}, {GL_DST_COLOR, GL_SRC_ALPHA}};
    int column = i % 5, row = i / 5;
    return (Tile){{equations[column], equations[(column + row) % 5]},
                  {weights[row][0], weights[row][0]},
                  .destination = {weights[row][1], weights[row][1]}};
}

// Each factor stands once in each of the four places. The tile left over is the usual "over".
static Tile factor_tile(int i, int pairing) {
    int n = GA_COUNT(factors);
    if (i == n)
        return (Tile){{GL_FUNC_ADD, GL_FUNC_ADD},
                      {GL_SRC_ALPHA, GL_ONE},
                      .destination = {GL_ONE_MINUS_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA}};
    return (Tile){{GL_FUNC_ADD, GL_FUNC_ADD},
                  {factors[i], factors[(i + 7) % n]},
                  .destination = {factors[(i + pairing) % n], factors[(i + pairing + 11) % n]}};
}

// A lit ball that grows more opaque upwards.
static vec4s ball(vec2s p) {
    float inside = 1 - glms_vec2_norm2(p) / 0.7f;
    if (inside <= 0)
        return ga_vec4(0.08f, 0.12f, 0.2f, 0.1f);
    float lit = fmaxf(-0.45f * p.x + 0.55f * p.y + 0.75f * sqrtf(inside), 0);
    return ga_vec4(0.3f + 0.65f * lit, 0.12f + 0.5f * lit * lit, 0.05f + 0.3f * powf(lit, 8),
                   0.6f + 0.4f * p.y);
}

static vec4s second_source(vec2s p) {
    return ga_vec4(0.25f, 0.5f + 0.4f * p.y, 0.8f, 0.4f - 0.3f * p.y);
}

// Upright bands, which grow more opaque to the right.
static vec4s bands(vec2s p) {
    float band = glm_clamp(floorf(2 * p.x + 2), 0, 3);
    return glms_vec4(glms_vec3_scale(ga_hue(0.3f + 0.13f * band, 0.7f), 0.65f), 0.15f + band / 4);
}

static GaTexture *paint(Ga *ga, const Chart *chart, vec4s (*color)(vec2s), GaImage **copy) {
    GaImage *image = *copy = ga_image(ga, chart->tile_width, chart->tile_height);
    for (int y = 0, i = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++, i++) {
            vec2s offset = ga_vec2(2 * x + 1 - image->width, 2 * y + 1 - image->height);
            vec4s exact = color(glms_vec2_divs(offset, fminf(image->width, image->height)));
            for (int c = 0; c < 4; c++)
                image->pixels[i].raw[c] = roundf(glm_clamp_zo(exact.raw[c]) * 255) / 255;
        }
    return ga_texture(ga, (GaTextureDesc){image->width, image->height, .filter = GL_NEAREST,
                                          .pixels = image->pixels, .pixel_type = GL_FLOAT});
}

void chart_setup(Ga *ga, Chart *chart, Show show) {
    chart->columns = show == LOGIC ? 4 : 5;
    chart->rows = show == EQUATIONS ? 3 : 4;
    chart->tile_width = (ga_width(ga) + chart->columns - 1) / chart->columns;
    chart->tile_height = (ga_height(ga) + chart->rows - 1) / chart->rows;
    for (int i = 0; i < chart->columns * chart->rows; i++)
        chart->tiles[i] = show == EQUATIONS ? equation_tile(i)
                          : show == FACTORS ? factor_tile(i, ga_param_int(ga, "pairing"))
                                            : (Tile){.logic = GL_CLEAR + (GLenum)i};
    chart->constant = glms_vec4_divs(ga_vec4(200, 60, 150, 90), 255);
    chart->source_texture = paint(ga, chart, ball, &chart->source);
    chart->second_texture = paint(ga, chart, second_source, &chart->second);
    chart->backdrop_texture = paint(ga, chart, bands, &chart->backdrop);
    bool floats = show != LOGIC && ga_param_is(ga, "format", "rgba16f"); // floats have no logic
    chart->blended = ga_target(ga, (GaTargetDesc){chart->columns * chart->tile_width,
                                                  chart->rows * chart->tile_height,
                                                  .color = {floats ? GL_RGBA16F : GL_RGBA8}});
    chart->paint = ga_program(
        ga, (GaProgramDesc){.fragment = "paint.frag", .defines = show == FACTORS ? "DUAL" : NULL});
    chart->present = ga_program(ga, (GaProgramDesc){.fragment = "present.frag"});
}

static void apply(const Tile *tile, bool shared_alpha) {
    if (tile->logic) {
        glEnable(GL_COLOR_LOGIC_OP);
        glLogicOp(tile->logic);
        return;
    }
    glEnable(GL_BLEND);
    if (tile->equation[0] == tile->equation[1])
        glBlendEquation(tile->equation[0]);
    else
        glBlendEquationSeparate(tile->equation[0], tile->equation[1]);
    if (shared_alpha ||
        (tile->source[0] == tile->source[1] && tile->destination[0] == tile->destination[1]))
        glBlendFunc(tile->source[0], tile->destination[0]);
    else
        glBlendFuncSeparate(tile->source[0], tile->destination[0], tile->source[1],
                            tile->destination[1]);
}

void chart_draw(Ga *ga, const Chart *chart) {
    ga_pass(ga, (GaPass){.name = "backdrop", chart->blended});
    ga_use(ga, chart->paint);
    ga_uniform_texture(ga, "source", chart->backdrop_texture);
    ga_uniform_texture(ga, "second", chart->second_texture);
    ga_draw_fullscreen(ga);

    ga_pass(ga, (GaPass){"blend", chart->blended, .keep = true});
    ga_uniform_texture(ga, "source", chart->source_texture);
    glBlendColor(chart->constant.x, chart->constant.y, chart->constant.z, chart->constant.w);
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < chart->columns * chart->rows; i++) {
        glScissor(i % chart->columns * chart->tile_width,
                  (chart->rows - 1 - i / chart->columns) * chart->tile_height, chart->tile_width,
                  chart->tile_height);
        apply(&chart->tiles[i], ga_mutant(ga, "shared_alpha"));
        ga_draw_fullscreen(ga);
    }

    ga_pass(ga, (GaPass){.name = "present"});
    ga_use(ga, chart->present);
    ga_uniform_texture(ga, "blended", chart->blended->color[0]);
    ga_uniform_vec2(ga, "tile_size", ga_vec2(chart->tile_width, chart->tile_height));
    ga_draw_fullscreen(ga);
}
