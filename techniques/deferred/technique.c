// Forward shading lights each object as it is drawn, so a frame costs objects x lights. Deferred
// shading draws the objects once, into a G-buffer that keeps each pixel's albedo, normal and depth.
// Each light is then a pass over that buffer, so a frame costs objects + lights. A light of limited
// range need not even touch the whole screen: only the pixels inside a ball of that size.
//
// The G-buffer holds one surface a pixel, so glass is drawn forward afterwards. Nothing else is
// lost, and light adds up linearly, so every method must give the same radiance.
#include "deferred.h"

// The corners of a coarse sphere lie on the true one and its faces inside, so it is enlarged.
static GaMesh *enclosing_ball(Ga *ga) {
    const int segments = 10;
    GaMesh *ball = ga_mesh_sphere(ga, segments);
    float sag = cosf(GLM_PIf / segments);
    for (GaVertex *v = ball->vertices; v < ball->vertices + ball->vertex_count; v++)
        v->position = glms_vec3_divs(v->position, sag * sag);
    return ball;
}

static void create_gbuffer(Ga *ga, Deferred *d) {
    d->gbuffer = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8, GL_RGBA16F, GL_R32F, GL_RGBA32F},
                                              .share_depth = ga_screen(ga),
                                              .filter = GL_NEAREST});
    d->geometry = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "geometry.frag"});
    // The fourth attachment is also the target that the lights add to.
    d->radiance->color[0] = d->gbuffer->color[RADIANCE];
    glBindFramebuffer(GL_FRAMEBUFFER, d->radiance->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, d->radiance->color[0]->id, 0);
}

static void setup(Ga *ga) {
    Deferred *d = ga_state(ga);
    d->scene = scene_new(ga);
    int method = ga_param_int(ga, "method");
    // A thousand small additions would each be rounded in half floats.
    d->radiance =
        ga_target(ga, (GaTargetDesc){.color = {GL_RGBA32F}, .share_depth = ga_screen(ga)});
    if (!ga_param_is(ga, "show", "lit")) {
        create_gbuffer(ga, d);
        d->present = ga_program(ga, (GaProgramDesc){.fragment = "attachment.frag"});
        return;
    }
    d->lights = ga_texture(ga, (GaTextureDesc){3, ga_param_int(ga, "lights"), .format = GL_RGBA32F,
                                               .filter = GL_NEAREST, .pixels = d->scene.lights,
                                               .pixel_type = GL_FLOAT});
    d->ball = enclosing_ball(ga);
    d->present = ga_program(ga, (GaProgramDesc){.fragment = "glassay/present.frag"});
    if (ga_param_bool(ga, "bulbs"))
        d->bulb = ga_program(ga, (GaProgramDesc){"light.vert", .fragment = "bulb.frag"});
    if (method >= FORWARD || ga_param_bool(ga, "glass"))
        d->forward =
            ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "forward.frag"});
    if (method >= FORWARD)
        return;
    create_gbuffer(ga, d);
    if (method == FULLSCREEN || d->scene.directional_count > 0)
        d->fullscreen = ga_program(
            ga, (GaProgramDesc){"light.vert", .fragment = "light.frag", .defines = "FULLSCREEN"});
    if (method == VOLUMES)
        d->volume = ga_program(ga, (GaProgramDesc){"light.vert", .fragment = "light.frag"});
}

static void fill_gbuffer(Ga *ga, const Deferred *d) {
    ga_pass(ga, (GaPass){"gbuffer", d->gbuffer, .depth_test = true, .cull = true});
    glClearBufferfv(GL_COLOR, DEPTH, GLMS_VEC4_ONE.raw);
    ga_use(ga, d->geometry);
    ga_uniform_camera(ga, &d->scene.camera);
    ga_uniform_float(ga, "ambient", d->scene.ambient);
    ga_draw_objects(ga, d->scene.objects, d->scene.object_count);
}

// Window x, y and depth all start at 0, where normalised device coordinates start at -1.
static mat4s window_to_world(Ga *ga, const GaCamera *camera) {
    GaPlacement to_device = {{{-1, -1, -1}},
                             .scale = {{2.0f / camera->width, 2.0f / camera->height, 2}}};
    if (ga_mutant(ga, "depth_range")) {
        to_device.at.z = 0;
        to_device.scale.z = 1;
    }
    return glms_mat4_mul(glms_mat4_inv(glms_mat4_mul(camera->projection, camera->view)),
                         ga_place(to_device));
}

static void use_light_program(Ga *ga, const Deferred *d, GaProgram *program, int first) {
    ga_use(ga, program);
    ga_uniform_camera(ga, &d->scene.camera);
    ga_uniform_texture(ga, "lights", d->lights);
    ga_uniform_int(ga, "first", first);
}

static void read_gbuffer(Ga *ga, const Deferred *d) {
    ga_uniform_texture(ga, "albedos", d->gbuffer->color[ALBEDO]);
    ga_uniform_texture(ga, "normals", d->gbuffer->color[NORMAL]);
    ga_uniform_texture(ga, "depths", d->gbuffer->color[DEPTH]);
    ga_uniform_mat4(ga, "unproject", window_to_world(ga, &d->scene.camera));
}

static void draw_balls(Ga *ga, const Deferred *d, float size) {
    ga_uniform_float(ga, "size", size);
    ga_mesh_bind(ga, d->ball);
    glDrawElementsInstanced(GL_TRIANGLES, d->ball->index_count, GL_UNSIGNED_INT, NULL,
                            d->scene.light_count - d->scene.directional_count);
}

static void begin_blending(Ga *ga, const Deferred *d, const char *name, GLenum keep_factor) {
    ga_pass(ga, (GaPass){name, d->radiance, .keep = true, .depth_test = true, .cull = true});
    glDepthMask(false);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, keep_factor, GL_ZERO, GL_ONE);
}

static void light_gbuffer(Ga *ga, const Deferred *d) {
    int everywhere = d->volume ? d->scene.directional_count : d->scene.light_count;
    if (d->fullscreen) {
        begin_blending(ga, d, "fullscreen lights", GL_ONE);
        glDisable(GL_DEPTH_TEST);
        use_light_program(ga, d, d->fullscreen, 0);
        read_gbuffer(ga, d);
        ga_draw_empty(ga, GL_TRIANGLES, 3, everywhere);
    }
    if (d->volume) {
        // A lit surface lies in front of its ball's back faces. Unlike the front faces, those are
        // there even when the camera is inside the ball.
        begin_blending(ga, d, "light volumes", GL_ONE);
        glCullFace(GL_FRONT);
        glDepthFunc(GL_GEQUAL);
        glEnable(GL_DEPTH_CLAMP);
        use_light_program(ga, d, d->volume, everywhere);
        read_gbuffer(ga, d);
        draw_balls(ga, d, ga_mutant(ga, "small_volumes") ? 0.7f : 1);
    }
}

static void use_forward(Ga *ga, const Deferred *d, int first, int count, float ambient,
                        float opacity) {
    use_light_program(ga, d, d->forward, first);
    ga_uniform_int(ga, "count", count);
    ga_uniform_float(ga, "ambient", ambient);
    ga_uniform_float(ga, "opacity", opacity);
}

// Either one pass that loops over the lights, or the objects again for each light.
static void draw_forward(Ga *ga, const Deferred *d, bool loop) {
    const Scene *scene = &d->scene;
    ga_pass(ga, (GaPass){"forward", d->radiance, .depth_test = true, .cull = true});
    use_forward(ga, d, 0, loop ? scene->light_count : 0, scene->ambient, 1);
    ga_draw_objects(ga, scene->objects, scene->object_count);
    if (loop)
        return;
    begin_blending(ga, d, "forward lights", GL_ONE);
    glDepthFunc(GL_EQUAL);
    for (int i = 0; i < scene->light_count; i++) {
        use_forward(ga, d, i, 1, 0, 1);
        ga_draw_objects(ga, scene->objects, scene->object_count);
    }
}

static void show_attachment(Ga *ga, const Deferred *d, int attachment) {
    ga_pass(ga, (GaPass){"present", .keep = true});
    ga_use(ga, d->present);
    ga_uniform_texture(ga, "attachment", d->gbuffer->color[attachment]);
    ga_uniform_float(ga, "scale", attachment == NORMAL ? 0.5f : attachment == DEPTH ? -2.5f : 1);
    ga_uniform_float(ga, "offset", attachment == NORMAL ? 0.5f : attachment == DEPTH ? 2.5f : 0);
    ga_uniform_int(ga, "grey", attachment == DEPTH);
    ga_draw_fullscreen(ga);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Deferred *d = ga_state(ga);
    if (d->gbuffer)
        fill_gbuffer(ga, d);
    if (!ga_param_is(ga, "show", "lit")) {
        show_attachment(ga, d, ga_param_int(ga, "show") - 1);
        return;
    }
    if (d->gbuffer)
        light_gbuffer(ga, d);
    else
        draw_forward(ga, d, ga_param_is(ga, "method", "forward_loop"));
    if (ga_param_bool(ga, "glass")) {
        begin_blending(ga, d, "glass", GL_ONE_MINUS_SRC_ALPHA);
        use_forward(ga, d, 0, d->scene.light_count, GLASS_GLOW * d->scene.ambient, GLASS_OPACITY);
        ga_draw_objects(ga, d->scene.panes, PANES);
    }

    ga_pass(ga, (GaPass){"present", .keep = true, .cull = true});
    ga_use(ga, d->present);
    ga_uniform_texture(ga, "radiance", d->radiance->color[0]);
    ga_draw_fullscreen(ga);
    if (d->bulb) {
        glEnable(GL_DEPTH_TEST);
        use_light_program(ga, d, d->bulb, d->scene.directional_count);
        draw_balls(ga, d, 0.018f);
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A G-buffer on multiple render targets, lit by up to 1,024 lights",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE,
             "Deferred, by light volumes or full-screen passes; or forward, by a pass a light or a "
             "loop",
             .choices = "volumes fullscreen forward forward_loop"},
            {"lights", GA_INT, "Number of lights", .value = 24, .min = 1, .max = MAX_LIGHTS},
            {"objects", GA_INT, "Objects on the floor", .value = 21, .min = 1, .max = 4096},
            {"kind", GA_CHOICE, "The type of the lights",
             .choices = "mixed point spot directional"},
            {"subset", GA_CHOICE, "Which lights are on; the ambient light counts as even",
             .choices = "all even odd"},
            {"glass", GA_BOOL, "Transparent panes, drawn forward on top", .value = false},
            {"bulbs", GA_BOOL, "Mark each light with a dot", .value = true},
            {"show", GA_CHOICE, "The lit scene, or an attachment of the G-buffer",
             .choices = "lit albedo normal depth"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"depth_range", "Position is rebuilt as if device depth ran from 0 to 1"},
            {"small_volumes", "Light volumes end before their lights do"},
            {0},
        },
    .invariants = deferred_invariants,
    .state_size = sizeof(Deferred),
    .setup = setup,
    .draw = draw,
};
