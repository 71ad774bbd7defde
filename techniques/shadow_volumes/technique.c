// A caster's shadow is a solid: its silhouette, as the light sees it, swept away to infinity. A
// point is in shadow when it lies inside one, and the stencil buffer can count that for every pixel
// by drawing the solids' faces against the scene's depth.
//
// Z-pass counts the faces between the eye and the point: +1 on entering, -1 on leaving. It goes
// wrong when the near plane is itself in shadow. Z-fail counts the faces behind the point instead,
// which is right wherever the camera is, but needs volumes that are capped at both ends and that
// the far plane does not cut. Either way the count is that of the casters between point and light,
// so the shadows are exactly those of ray casting.
#include "shadow_volumes.h"

static const vec4s night = {{0.008f, 0.012f, 0.028f, 0}};

static void add(Shadows *s, GaMesh *mesh, GaPlacement placement, vec3s color, float checker) {
    s->objects[s->object_count++] = (GaObject){mesh, ga_place(placement), color, checker};
}

static vec3s on_ring(float turns, float radius, float height) {
    return ga_vec3(radius * sinf(2 * GLM_PIf * turns), height, radius * cosf(2 * GLM_PIf * turns));
}

static void build_scene(Ga *ga, Shadows *s) {
    add(s, ga_mesh_plane(ga, 1), (GaPlacement){.size = 12}, ga_vec3(0.6f, 0.57f, 0.52f), 1);
    add(s, ga_mesh_torus(ga, 0.28f, 24),
        (GaPlacement){{{-1.15f, 0.8f, -0.45f}}, .size = 0.62f, .yaw = 48, .pitch = 68},
        ga_vec3(0.8f, 0.16f, 0.08f), 0);
    add(s, ga_mesh_sphere(ga, 20), (GaPlacement){{{1.1f, 0.47f, -0.1f}}, .size = 0.5f},
        ga_vec3(0.1f, 0.35f, 0.8f), 0);
    GaMesh *shaft = ga_mesh_cylinder(ga, 12), *capital = ga_mesh_box(ga);
    vec3s stone = {{0.8f, 0.74f, 0.62f}};
    for (int i = 0, columns = ga_param_int(ga, "columns"); i < columns; i++) {
        float turns = (i + 0.5f) / columns;
        add(s, shaft, (GaPlacement){on_ring(turns, 2.7f, 0.6f), .scale = {{0.19f, 0.65f, 0.19f}}},
            stone, 0);
        add(s, capital,
            (GaPlacement){on_ring(turns, 2.7f, 1.27f), {{0.28f, 0.07f, 0.28f}}, .yaw = 360 * turns},
            stone, 0);
    }
    int count = s->light_count = ga_param_int(ga, "lights");
    for (int i = 0; i < count; i++) {
        float turns = (float)i / count;
        s->lights[i].position =
            on_ring(turns + 0.3f, count > 1 ? 0.7f : 0.1f, ga_param(ga, "elevation"));
        s->lights[i].color =
            glms_vec3_scale(ga_hue(turns + 0.08f, count > 1 ? 0.85f : 0.5f), 19 / sqrtf(count));
    }
}

static GaCamera place_camera(Ga *ga, const Shadows *s) {
    GaCameraDesc desc = {{{0.5f, 4.5f, 6.9f}}, .target = {{0, 0.15f, 0.5f}}, .far = 30};
    if (ga_param_bool(ga, "inside")) { // on the line from the light through the first column
        vec3s column = ga_transform(s->objects[3].model, ga_vec3(0, 0.95f, 0));
        vec3s away = glms_vec3_sub(column, s->lights[0].position);
        float behind = fminf(0.7f, (0.2f - column.y) / away.y); // but above the floor
        desc.eye = glms_vec3_add(column, glms_vec3_scale(away, behind));
        desc.target = ga_vec3(-1.2f, 0.9f, 0);
        desc.fov = 55;
    }
    GaCamera camera = ga_camera(ga, desc);
    if (ga_param_is(ga, "far", "infinite")) {
        // The projection's limit as the far plane recedes, pulled in so that rounding cannot push
        // a point at infinity beyond it.
        const float near = 0.1f, margin = 1e-5f;
        camera.projection.m22 = margin - 1;
        camera.projection.m32 = (margin - 2) * near;
    }
    return camera;
}

static void extrude_on_gpu(Ga *ga, const Shadows *s, const Light *light) {
    ga_uniform_camera(ga, &s->camera);
    ga_uniform_vec3(ga, "light", light->position);
    ga_uniform_int(ga, "near_cap", s->caps & NEAR_CAP);
    ga_uniform_int(ga, "far_cap", s->caps & FAR_CAP);
    ga_mesh_bind(ga, s->casters.mesh);
    glDrawElements(GL_TRIANGLES_ADJACENCY, 2 * s->casters.mesh->index_count, GL_UNSIGNED_INT, NULL);
}

static Volume new_volume(Ga *ga, const Shadows *s) {
    Volume volume = {0};
    volume.vertex_array = ga_vertex_array(ga);
    size_t size = (size_t)volume_capacity(&s->casters) * sizeof(vec4s);
    volume.buffer = ga_buffer(ga, GL_ARRAY_BUFFER, size, NULL, GL_DYNAMIC_DRAW);
    ga_attribute((GaAttribute){.location = 0, .floats = 4});
    return volume;
}

// While light and casters stand still, a volume can be extruded once and kept.
static void capture_volume(Ga *ga, const Shadows *s, Light *light) {
    GLuint query = 0, triangles = 0;
    glGenQueries(1, &query);
    ga_use(ga, s->extrude);
    glEnable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, light->volume.buffer);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_TRIANGLES);
    extrude_on_gpu(ga, s, light);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    glDisable(GL_RASTERIZER_DISCARD);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &triangles);
    light->volume.vertex_count = 3 * (int)triangles;
}

static void setup(Ga *ga) {
    Shadows *s = ga_state(ga);
    build_scene(ga, s);
    s->camera = place_camera(ga, s);
    s->casters = casters_new(ga, s->objects + 1, s->object_count - 1);
    s->z_fail = ga_param_is(ga, "count", "z_fail") && !ga_mutant(ga, "z_pass_inside");
    s->caps = !s->z_fail ? 0 : ga_mutant(ga, "no_back_cap") ? NEAR_CAP : NEAR_CAP | FAR_CAP;
    s->bulb = ga_mesh_sphere(ga, 12);
    s->radiance =
        ga_target(ga, (GaTargetDesc){.color = {GL_RGBA16F}, .share_depth = ga_screen(ga)});
    s->surface = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "surface.frag"});
    s->lamp = ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/flat.frag"});
    s->present = ga_program(ga, (GaProgramDesc){.fragment = "glassay/present.frag"});

    bool keep = ga_param_is(ga, "silhouette", "feedback");
    if (ga_param_is(ga, "silhouette", "cpu")) {
        s->corners = ga_alloc(ga, (size_t)volume_capacity(&s->casters), sizeof(vec4s));
    } else {
        s->extrude = ga_program(ga, (GaProgramDesc){"extrude.vert", .geometry = "extrude.geom",
                                                    .fragment = "glassay/flat.frag",
                                                    .feedback = keep ? "corner" : NULL});
        ga_mesh_bind(ga, s->casters.mesh);
        ga_buffer(ga, GL_ELEMENT_ARRAY_BUFFER,
                  2 * (size_t)s->casters.mesh->index_count * sizeof(uint32_t), s->casters.adjacency,
                  GL_STATIC_DRAW);
    }
    if (ga_param_is(ga, "silhouette", "geometry"))
        return;
    s->volume = ga_program(ga, (GaProgramDesc){"volume.vert", .fragment = "glassay/flat.frag"});
    for (Light *light = s->lights; light < s->lights + s->light_count; light++) {
        light->volume = new_volume(ga, s);
        if (keep)
            capture_volume(ga, s, light);
    }
}

static void extrude_on_cpu(const Shadows *s, Light *light) {
    light->volume.vertex_count = volume_extrude(&s->casters, light->position, s->caps, s->corners);
    glBindBuffer(GL_ARRAY_BUFFER, light->volume.buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, light->volume.vertex_count * (GLsizeiptr)sizeof(vec4s),
                    s->corners);
}

static void draw_volume(Ga *ga, const Shadows *s, const Light *light) {
    ga_use(ga, s->volume ? s->volume : s->extrude);
    if (!s->volume) {
        extrude_on_gpu(ga, s, light);
        return;
    }
    ga_uniform_camera(ga, &s->camera);
    glBindVertexArray(light->volume.vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, light->volume.vertex_count);
}

static void count_faces(const Shadows *s, GLenum face, GLenum change) {
    glStencilOpSeparate(face, GL_KEEP, s->z_fail ? change : GL_KEEP, s->z_fail ? GL_KEEP : change);
}

static void mark_shadows(Ga *ga, const Shadows *s, Light *light) {
    ga_pass(ga, (GaPass){"volumes", s->radiance, .keep = true, .depth_test = true});
    if (s->corners)
        extrude_on_cpu(s, light);
    glClear(GL_STENCIL_BUFFER_BIT);
    glColorMask(false, false, false, false);
    glDepthMask(false);
    glEnable(GL_STENCIL_TEST);
    if (ga_param_is(ga, "far", "clamp"))
        glEnable(GL_DEPTH_CLAMP);
    GLenum up = s->z_fail ? GL_BACK : GL_FRONT, down = s->z_fail ? GL_FRONT : GL_BACK;
    if (ga_param_bool(ga, "two_sided")) {
        // Faces come in any order, so the count may pass below zero on its way, and must wrap.
        bool wrap = !ga_mutant(ga, "saturate");
        count_faces(s, up, wrap ? GL_INCR_WRAP : GL_INCR);
        count_faces(s, down, wrap ? GL_DECR_WRAP : GL_DECR);
        draw_volume(ga, s, light);
        return;
    }
    glEnable(GL_CULL_FACE);
    glCullFace(down);
    count_faces(s, GL_FRONT_AND_BACK, GL_INCR);
    draw_volume(ga, s, light);
    glCullFace(up);
    count_faces(s, GL_FRONT_AND_BACK, GL_DECR);
    draw_volume(ga, s, light);
}

static void draw_surfaces(Ga *ga, const Shadows *s, const Light *light, int bit) {
    ga_use(ga, s->surface);
    ga_uniform_camera(ga, &s->camera);
    ga_uniform_int(ga, "ambient", bit == AMBIENT_BIT);
    ga_uniform_vec3(ga, "light", light->position);
    ga_uniform_vec3(ga, "light_color", light->color);
    ga_uniform_float(ga, "bit", bit);
    ga_draw_objects(ga, s->objects, s->object_count);
}

static void begin_adding(Ga *ga, const Shadows *s, const char *name) {
    ga_pass(ga, (GaPass){name, s->radiance, .keep = true, .depth_test = true, .cull = true});
    glDepthMask(false);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    Shadows *s = ga_state(ga);
    ga_pass(ga, (GaPass){"ambient", s->radiance, .clear = night, .depth_test = true, .cull = true});
    draw_surfaces(ga, s, &(Light){.position = {{0, 9, 0}}, .color = glms_vec3(night)}, AMBIENT_BIT);
    for (int i = 0; i < s->light_count; i++) {
        mark_shadows(ga, s, &s->lights[i]);
        begin_adding(ga, s, "light");
        glDepthFunc(GL_EQUAL);
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_EQUAL, 0, 0xff);
        draw_surfaces(ga, s, &s->lights[i], FIRST_LIGHT_BIT << i);
    }
    for (int i = 0; i < s->light_count && ga_param_bool(ga, "overlay"); i++) {
        begin_adding(ga, s, "overlay");
        ga_use(ga, s->volume ? s->volume : s->extrude);
        ga_uniform_vec3(ga, "color", ga_vec3(0.01f, 0.06f, 0.1f));
        ga_uniform_float(ga, "alpha", 0);
        draw_volume(ga, s, &s->lights[i]);
    }

    ga_pass(ga, (GaPass){"present", .keep = true});
    ga_use(ga, s->present);
    ga_uniform_texture(ga, "radiance", s->radiance->color[0]);
    ga_draw_fullscreen(ga);
    glEnable(GL_DEPTH_TEST);
    ga_use(ga, s->lamp);
    ga_uniform_camera(ga, &s->camera);
    for (const Light *light = s->lights; light < s->lights + s->light_count; light++) {
        GaObject bulb = {s->bulb, ga_place((GaPlacement){light->position, .size = 0.08f}),
                         .color = glms_vec3_scale(light->color, 0.16f)};
        ga_draw_objects(ga, &bulb, 1);
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Stencil shadows from silhouettes, by z-pass and z-fail",
    .params =
        (const GaParam[]){
            {"count", GA_CHOICE, "Count the faces behind a point, or those in front of it",
             .choices = "z_fail z_pass"},
            {"far", GA_CHOICE, "What keeps the far plane from cutting a volume",
             .choices = "infinite clamp"},
            {"two_sided", GA_BOOL, "Count front and back faces in one draw", .value = false},
            {"silhouette", GA_CHOICE, "Where volumes are made", .choices = "cpu geometry feedback"},
            {"lights", GA_INT, "Number of lamps", .value = 1, .min = 1, .max = MAX_LIGHTS},
            {"columns", GA_INT, "Columns in the ring", .value = 8, .min = 1, .max = MAX_COLUMNS},
            {"elevation", GA_FLOAT, "Height of the lamps", .value = 2.3, .min = 1.6, .max = 4},
            {"inside", GA_BOOL, "The camera stands in a column's shadow", .value = false},
            {"overlay", GA_BOOL, "Show the volumes themselves", .value = false},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"z_pass_inside", "Z-pass is used even with the camera inside a volume"},
            {"no_back_cap", "Z-fail volumes are left open at the far end"},
            {"saturate", "The two-sided count stops at zero instead of wrapping"},
            {0},
        },
    .invariants = shadow_invariants,
    .state_size = sizeof(Shadows),
    .setup = setup,
    .draw = draw,
};
