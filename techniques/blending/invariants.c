// Blending as the specification's tables give it, and the scenes by following rays.
#include "blending.h"

typedef struct {
    vec4s source, second, destination, constant;
} Operands;

static float factor(GLenum name, const Operands *o, int c) {
    const struct {
        GLenum name, complement;
        float value;
    } table[] = {
        {GL_ZERO, GL_ONE, 0},
        {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, o->source.raw[c]},
        {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, o->source.w},
        {GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, o->destination.raw[c]},
        {GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, o->destination.w},
        {GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR, o->constant.raw[c]},
        {GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, o->constant.w},
        {GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR, o->second.raw[c]},
        {GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA, o->second.w},
    };
    for (int i = 0; i < GA_COUNT(table); i++)
        if (name == table[i].name || name == table[i].complement)
            return name == table[i].name ? table[i].value : 1 - table[i].value;
    return c == 3 ? 1 : fminf(o->source.w, 1 - o->destination.w); // GL_SRC_ALPHA_SATURATE
}

static float blend(const Tile *tile, const Operands *o, int c) {
    float s = o->source.raw[c], d = o->destination.raw[c];
    GLenum equation = tile->equation[c == 3];
    if (equation == GL_MIN || equation == GL_MAX) // these ignore the factors
        return equation == GL_MIN ? fminf(s, d) : fmaxf(s, d);
    s *= factor(tile->source[c == 3], o, c);
    d *= factor(tile->destination[c == 3], o, c);
    return equation == GL_FUNC_ADD ? s + d : equation == GL_FUNC_SUBTRACT ? s - d : d - s;
}

// The low four bits of an operation's name are its truth table.
static float combine_bits(GLenum operation, const Operands *o, int c) {
    long s = lrintf(o->source.raw[c] * 255), d = lrintf(o->destination.raw[c] * 255);
    long bits = (operation & 1 ? s & d : 0) | (operation & 2 ? s & ~d : 0) |
                (operation & 4 ? ~s & d : 0) | (operation & 8 ? ~s & ~d : 0);
    return (bits & 255) / 255.0f;
}

static bool predict_tile(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    (void)ga;
    const Chart *chart = data;
    int row = chart->rows - 1 - y / chart->tile_height;
    const Tile *tile = &chart->tiles[row * chart->columns + x / chart->tile_width];
    x %= chart->tile_width, y %= chart->tile_height;
    Operands o = {ga_pixel(chart->source, x, y), ga_pixel(chart->second, x, y),
                  ga_pixel(chart->backdrop, x, y), chart->constant};
    for (int c = 0; c < 4; c++)
        expected->raw[c] = tile->logic ? combine_bits(tile->logic, &o, c) : blend(tile, &o, c);
    if (chart->blended->color[0]->format == GL_RGBA8)
        *expected = glms_vec4_clamp(*expected, 0, 1);
    return true;
}

static void equals_equation(Ga *ga) {
    const Blending *b = ga_state(ga);
    // Bits are exact. In blending, each of the two products may be rounded to a level.
    if (b->show <= LOGIC)
        ga_expect_predicted(
            ga, "tiles and the CPU", ga_read(ga, b->chart.blended, 0),
            (GaPrediction){predict_tile, &b->chart, .step = 3, .levels = b->show == LOGIC ? 0 : 2});
}

typedef struct {
    const Blending *blending;
    const GaImage *opaque;
    const GaRayScene *solids, *panes;
} Layers;

static Layers find_layers(Ga *ga) {
    const Blending *b = ga_state(ga);
    return (Layers){
        b, ga_picture(ga_variant(ga, "show=opaque")), ga_ray_scene(ga, b->scene.objects, SOLIDS),
        b->show == FOG ? NULL : ga_ray_scene(ga, b->scene.objects + SOLIDS, b->scene.pane_count)};
}

// Front to back along the ray, so it needs no sorting and shares nothing with the drawing.
static vec4s look_through(Ga *ga, const Layers *layers, GaRay ray, vec4s behind) {
    GaHit solid = ga_ray_cast(layers->solids, ray, INFINITY);
    float left = solid.object < 0 ? INFINITY : solid.distance;
    float clear = 1;
    vec4s sum = {0};
    for (GaHit hit; (hit = ga_ray_cast(layers->panes, ray, left)).object >= 0;) {
        float alpha =
            hypotf(fmodf(hit.uv.x * HOLES, 1) - 0.5f, fmodf(hit.uv.y * HOLES, 1) - 0.5f) >= 0.38f;
        if (layers->blending->show == SORTED)
            alpha = ga_param(ga, "opacity");
        vec3s color = layers->blending->scene.objects[SOLIDS + hit.object].color;
        sum = glms_vec4_muladds(glms_vec4(color, 1), clear * alpha, sum);
        clear *= 1 - alpha;
        ray.origin = glms_vec3_muladds(ray.direction, 1e-3f, hit.position);
        left -= hit.distance + 1e-3f;
    }
    return glms_vec4_muladds(behind, clear, sum);
}

static bool predict_panes(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Layers *layers = data;
    const GaCamera *camera = &layers->blending->scene.camera;
    vec4s behind = ga_pixel(layers->opaque, x, y);
    *expected = look_through(ga, layers, ga_camera_ray(camera, x + 0.5f, y + 0.5f), behind);
    // Where a ray just aside meets other layers, the pixel is on an edge.
    for (int i = 0; i < 4; i++) {
        GaRay ray = ga_camera_ray(camera, x + (i & 1 ? 0.6f : 0.4f), y + (i & 2 ? 0.6f : 0.4f));
        if (ga_levels_apart(*expected, look_through(ga, layers, ray, behind)) > 0)
            return false;
    }
    return true;
}

static void layers_in_order(Ga *ga) {
    const Blending *b = ga_state(ga);
    if (b->show != DISCARD && b->show != SORTED)
        return;
    // Each layer rounds its colour and both products, and dims the error of those behind it.
    float opacity = b->show == SORTED ? ga_param(ga, "opacity") : 1;
    float levels = 1.5f * fminf(b->scene.pane_count, 1 / opacity);
    Layers layers = find_layers(ga);
    ga_expect_predicted(ga, "panes and rays through them", ga_picture(ga),
                        (GaPrediction){predict_panes, &layers, .step = 6, .levels = levels});
}

static bool predict_fog(Ga *ga, int x, int y, const void *data, vec4s *expected) {
    const Layers *layers = data;
    const Scene *scene = &layers->blending->scene;
    GaHit hit;
    if (!ga_hit_at_pixel(layers->solids, &scene->camera, x, y, &hit))
        return false;
    *expected = scene->sky;
    if (hit.object < 0)
        return true;
    float depth = ga_param(ga, "density") * glms_vec3_distance(hit.position, scene->camera.eye);
    const float kept[] = {expf(-depth), expf(-depth * depth), fmaxf(1 - depth, 0)};
    *expected = glms_vec4_lerp(scene->sky, ga_pixel(layers->opaque, x, y),
                               kept[ga_param_int(ga, "falloff")]);
    return true;
}

static void fog_by_distance(Ga *ga) {
    if (!ga_param_is(ga, "show", "fog"))
        return;
    Layers layers = find_layers(ga);
    // Alpha and both products may each be rounded to a level.
    ga_expect_predicted(ga, "fog and the lengths of rays", ga_picture(ga),
                        (GaPrediction){predict_fog, &layers, .step = 6, .levels = 2.5f});
}

const GaInvariant blending_invariants[] = {
    {"equals_equation", equals_equation,
     "Each tile's colour and alpha equal its equation or logic operation on the CPU"},
    {"layers_in_order", layers_in_order,
     "Glass and cut-outs equal the layers that a ray passes through, in their true order"},
    {"fog_by_distance", fog_by_distance, "Fog follows its formula for the length of each ray"},
    {0},
};
