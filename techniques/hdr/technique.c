// A lamp is thousands of times as bright as the shadows beside it, so the scene is drawn into a
// float target, and only then fitted to the display: exposure scales it, what is still too bright
// is blurred and added back as bloom, and a tone curve presses the sum into 0 to 1.
//
// Smaller formats trade precision for bandwidth: 10 bits of mantissa in RGBA16F, 6, 6 and 5 in
// R11G11B10F, and 9 under one shared exponent in RGB9E5, which can be sampled but not drawn to.
// So each stored value must be within one such step of the same scene in RGBA32F.
#include "hdr.h"

enum { METER_SIZE = 64 };

static void build_scene(Ga *ga, Hdr *h) {
    static const struct {
        vec3s at, color;
    } lamps[LAMPS] = {{{{-1.5f, 0.7f, 0.9f}}, {{1.6f, 0.6f, 0.15f}}},
                      {{{0.5f, 2, -0.6f}}, {{3, 2.8f, 2.4f}}},
                      {{{1.7f, 0.45f, 1}}, {{0.08f, 0.25f, 0.8f}}}};
    GaMesh *sphere = ga_mesh_sphere(ga, 24);
    GaObject *next = h->objects;
    for (int i = 0; i < LAMPS; i++) {
        h->lamp_positions[i] = lamps[i].at;
        h->lamp_colors[i] = lamps[i].color;
        *next++ = (GaObject){sphere, ga_place((GaPlacement){lamps[i].at, .size = 0.14f}),
                             .color = glms_vec3_scale(lamps[i].color, 20)};
    }
    *next++ = (GaObject){
        ga_mesh_plane(ga, 1), ga_place((GaPlacement){.size = 6}), {{0.4f, 0.4f, 0.4f}}, 1};
    *next++ = (GaObject){sphere, ga_place((GaPlacement){{{-0.1f, 0.65f, -0.1f}}, .size = 0.65f}),
                         .color = {{0.8f, 0.8f, 0.8f}}};
    *next++ = (GaObject){ga_mesh_box(ga),
                         ga_place((GaPlacement){{{1.8f, 0.59f, -1.3f}}, .size = 0.6f, .yaw = 33}),
                         .color = {{0.7f, 0.3f, 0.2f}}};
    *next = (GaObject){ga_mesh_cylinder(ga, 24),
                       ga_place((GaPlacement){{{-2.1f, 0.99f, -1.2f}}, .scale = {{0.4f, 1, 0.4f}}}),
                       .color = {{0.3f, 0.6f, 0.4f}}};
    h->camera = ga_camera(
        ga, (GaCameraDesc){.eye = {{0.3f, 2.1f, 5.5f}}, .target = {{0, 0.8f, 0}}, .near = 1});
}

static void make_targets(Ga *ga, Hdr *h) {
    static const GLenum drawn_as[] = {GL_RGBA16F, GL_R11F_G11F_B10F, GL_RGBA32F, GL_RGBA32F};
    Format format = (Format)ga_param_int(ga, "format");
    bool fixed_point = ga_mutant(ga, "fixed_point") && format != RGBA32F;
    h->scene = ga_target(ga, (GaTargetDesc){.color = {fixed_point ? GL_RGBA16 : drawn_as[format]},
                                            .depth = GL_DEPTH_COMPONENT24});
    h->radiance = h->scene->color[0];
    int width = ga_width(ga), height = ga_height(ga);
    if (format == RGB9E5) {
        h->radiance = ga_texture(ga, (GaTextureDesc){width, height, .format = GL_RGB9_E5});
        h->transfer =
            ga_buffer(ga, GL_COPY_WRITE_BUFFER, sizeof(vec4s) * (size_t)width * (size_t)height,
                      NULL, GL_STREAM_COPY);
    }
    h->meter = ga_target(ga, (GaTargetDesc){METER_SIZE, METER_SIZE, .color = {GL_R32F},
                                            .filter = GL_NEAREST_MIPMAP_NEAREST});
    for (int i = 0; i < 2; i++)
        h->glow[i] =
            ga_target(ga, (GaTargetDesc){ga_groups(width, SHRINK), ga_groups(height, SHRINK),
                                         .color = {GL_RGBA16F}});
}

static void setup(Ga *ga) {
    Hdr *h = ga_state(ga);
    build_scene(ga, h);
    make_targets(ga, h);
    const char *defines = ga_format(ga, "LAMPS=%d SHRINK=%d", LAMPS, SHRINK);
    h->surface = ga_program(
        ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "surface.frag", .defines = defines});
    if (ga_param_bool(ga, "automatic"))
        h->measure = ga_program(ga, (GaProgramDesc){.fragment = "measure.frag"});
    if (ga_param(ga, "bloom") > 0) {
        h->bright = ga_program(ga, (GaProgramDesc){.fragment = "bright.frag", .defines = defines});
        h->blur = ga_program(ga, (GaProgramDesc){.fragment = "blur.frag"});
    }
    h->tone_map = ga_program(ga, (GaProgramDesc){.fragment = "tone_map.frag", .defines = defines});
}

static void draw_scene(Ga *ga, const Hdr *h) {
    ga_pass(ga, (GaPass){"scene", h->scene, .clear = {{0.008f, 0.012f, 0.03f, 1}},
                         .depth_test = true, .cull = true});
    ga_use(ga, h->surface);
    ga_uniform_camera(ga, &h->camera);
    glUniform3fv(ga_uniform(ga, "lamp_positions"), LAMPS, (const float *)h->lamp_positions);
    glUniform3fv(ga_uniform(ga, "lamp_colors"), LAMPS, (const float *)h->lamp_colors);
    ga_uniform_int(ga, "glowing", true);
    ga_draw_objects(ga, h->objects, LAMPS);
    ga_uniform_int(ga, "glowing", false);
    ga_draw_objects(ga, h->objects + LAMPS, OBJECTS - LAMPS);
}

// RGB9E5 is filled as any texture is: by an upload, here from a buffer that stays with the driver.
static void pack_scene(Ga *ga, const Hdr *h) {
    ga_pass(ga, (GaPass){"pack", h->scene, .keep = true});
    glBindBuffer(GL_PIXEL_PACK_BUFFER, h->transfer);
    glReadPixels(0, 0, ga_width(ga), ga_height(ga), GL_RGBA, GL_FLOAT, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, h->transfer);
    glBindTexture(GL_TEXTURE_2D, h->radiance->id);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ga_width(ga), ga_height(ga), GL_RGBA, GL_FLOAT, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void measure(Ga *ga, const Hdr *h) {
    ga_pass(ga, (GaPass){.name = "meter", h->meter});
    ga_use(ga, h->measure);
    ga_uniform_texture(ga, "radiance", h->radiance);
    ga_draw_fullscreen(ga);
    glBindTexture(GL_TEXTURE_2D, h->meter->color[0]->id);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void use_exposed(Ga *ga, const Hdr *h, GaProgram *program) {
    ga_use(ga, program);
    ga_uniform_texture(ga, "radiance", h->radiance);
    ga_uniform_texture(ga, "meter", h->meter->color[0]);
    ga_uniform_float(ga, "stops", ga_param(ga, "stops"));
    ga_uniform_int(ga, "automatic", h->measure != NULL);
}

static void draw_glow(Ga *ga, const Hdr *h) {
    ga_pass(ga, (GaPass){.name = "bright", h->glow[0]});
    use_exposed(ga, h, h->bright);
    ga_draw_fullscreen(ga);
    for (int axis = 0; axis < 2; axis++) {
        ga_pass(ga, (GaPass){.name = axis ? "blur_y" : "blur_x", h->glow[1 - axis]});
        ga_use(ga, h->blur);
        ga_uniform_texture(ga, "glow", h->glow[axis]->color[0]);
        ga_uniform_vec2(ga, "axis", ga_vec2(1 - axis, axis));
        ga_uniform_int(ga, "radius", ga_param_int(ga, "radius"));
        ga_uniform_int(ga, "normalise", !ga_mutant(ga, "heavy_kernel"));
        ga_draw_fullscreen(ga);
    }
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Hdr *h = ga_state(ga);
    draw_scene(ga, h);
    if (h->transfer)
        pack_scene(ga, h);
    if (h->measure)
        measure(ga, h);
    if (h->bright)
        draw_glow(ga, h);
    ga_pass(ga, (GaPass){.name = "tone_map"});
    use_exposed(ga, h, h->tone_map);
    ga_uniform_texture(ga, "glow", h->glow[0]->color[0]);
    ga_uniform_float(ga, "bloom", ga_param(ga, "bloom"));
    ga_uniform_int(ga, "curve", ga_param_int(ga, "curve"));
    ga_uniform_int(ga, "late_bloom", ga_mutant(ga, "late_bloom"));
    ga_draw_fullscreen(ga);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Float formats, exposure, bloom and tone mapping",
    .params =
        (const GaParam[]){
            {"format", GA_CHOICE, "In which radiance is kept",
             .choices = "rgba16f r11g11b10f rgb9e5 rgba32f"},
            {"stops", GA_FLOAT, "Exposure, in doublings", .min = -8, .max = 4},
            {"automatic", GA_BOOL, "Count the stops from the scene's mean", .value = false},
            {"bloom", GA_FLOAT, "How much of the glow is added", .value = 0.08, .max = 1},
            {"radius", GA_INT, "Of the glow, in blocks of 4 pixels", .value = 9, .min = 1,
             .max = 64},
            {"curve", GA_CHOICE, "The tone curve", .choices = "filmic reinhard clip"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"fixed_point", "The scene's target is RGBA16, which stops at 1"},
            {"heavy_kernel", "The blur's weights do not add up to 1"},
            {"late_bloom", "Bloom is added after the tone curve"},
            {0},
        },
    .invariants = hdr_invariants,
    .state_size = sizeof(Hdr),
    .setup = setup,
    .draw = draw,
};
