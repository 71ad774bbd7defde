// An avenue of columns, with panes across it or fog in it.
#include <stdlib.h>

#include "blending.h"

void scene_setup(Ga *ga, Scene *scene, Show show) {
    scene->sky = glms_vec4_divs(ga_vec4(190, 202, 216, 255), 255);
    scene->camera = ga_camera(
        ga, (GaCameraDesc){.eye = {{1.3f, 2.1f, 5.5f}}, .target = {{0, 0.9f, 0}}, .near = 0.5f});
    GaMesh *quad = ga_mesh_plane(ga, 1), *column = ga_mesh_cylinder(ga, 20);
    GaObject *next = scene->objects;
    *next++ = (GaObject){quad, ga_place((GaPlacement){.size = 30}), {{0.4f, 0.37f, 0.3f}}, 0.5f};
    *next++ = (GaObject){ga_mesh_sphere(ga, 24),
                         ga_place((GaPlacement){{{0.1f, 0.6f, -0.1f}}, .size = 0.6f}),
                         .color = {{0.8f, 0.75f, 0.7f}}};
    for (int i = 0; i < SOLIDS - 2; i++) {
        GaPlacement pose = {{{i % 2 ? 2.4f : -2.4f, 1.49f, -1.9f * i}},
                            .scale = {{0.3f, 1.5f, 0.3f}}};
        *next++ = (GaObject){column, ga_place(pose), .color = {{0.55f, 0.2f, 0.1f}}};
    }

    // Made in order of hue, which alternates between the front and the back of the row.
    int count = scene->pane_count =
        show == DISCARD || show == SORTED ? ga_param_int(ga, "panes") : 0;
    for (int i = 0; i < count; i++) {
        int place = i % 2 ? count - 1 - i / 2 : i / 2;
        float along = (float)place / (count - 1);
        GaPlacement pose = {{{0.9f - 2 * along, 0.85f + 0.7f * along, 1.7f - 3 * along}},
                            .size = 0.8f,
                            .pitch = 90};
        *next++ = (GaObject){quad, ga_place(pose),
                             .color = glms_vec3_scale(ga_hue((float)i / count, 0.8f), 0.9f)};
    }

    scene->lit =
        ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "glassay/lit.frag"});
    const char *holes =
        ga_format(ga, "HOLES=%d %s", HOLES, ga_mutant(ga, "clear_holes") ? "CLEAR_HOLES" : "");
    if (show != OPAQUE)
        scene->overlay =
            ga_program(ga, (GaProgramDesc){"glassay/mesh.vert",
                                           .fragment = show == FOG ? "fog.frag" : "pane.frag",
                                           .defines = show == DISCARD ? holes : NULL});
}

// The source over the destination, which stays opaque.
static void blend_over(void) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

typedef struct {
    float depth;
    const GaObject *pane;
} Layer;

static int farthest_first(const void *a, const void *b) {
    float first = ((const Layer *)a)->depth, second = ((const Layer *)b)->depth;
    return (first < second) - (first > second);
}

// "Over" does not commute, so the order matters. Glass is hidden by solids but hides nothing.
static void draw_glass(Ga *ga, const Scene *scene) {
    Layer layers[MAX_PANES];
    for (int i = 0; i < scene->pane_count; i++) {
        const GaObject *pane = &scene->objects[SOLIDS + i];
        layers[i] = (Layer){ga_project(&scene->camera, glms_vec3(pane->model.col[3])).z, pane};
    }
    if (!ga_mutant(ga, "unsorted"))
        qsort(layers, (size_t)scene->pane_count, sizeof *layers, farthest_first);
    blend_over();
    glDepthMask(false);
    ga_uniform_float(ga, "opacity", ga_param(ga, "opacity"));
    for (int i = 0; i < scene->pane_count; i++)
        ga_draw_objects(ga, layers[i].pane, 1);
}

// A discarded fragment writes no depth, so cut-outs need neither sorting nor blending.
static void draw_cut_outs(Ga *ga, const Scene *scene) {
    if (ga_mutant(ga, "clear_holes"))
        blend_over();
    ga_uniform_float(ga, "opacity", 1);
    ga_draw_objects(ga, scene->objects + SOLIDS, scene->pane_count);
}

// The solids again, only where they are the nearest surface.
static void draw_fog(Ga *ga, const Scene *scene) {
    blend_over();
    glDepthFunc(GL_EQUAL);
    ga_uniform_vec3(ga, "fog_color", glms_vec3(scene->sky));
    ga_uniform_float(ga, "density", ga_param(ga, "density"));
    ga_uniform_int(ga, "falloff", ga_param_int(ga, "falloff"));
    ga_uniform_int(ga, "planar", ga_mutant(ga, "planar_fog"));
    ga_draw_objects(ga, scene->objects, SOLIDS);
}

void scene_draw(Ga *ga, const Scene *scene, Show show) {
    ga_pass(ga, (GaPass){"solids", .clear = scene->sky, .depth_test = true, .cull = true});
    ga_use(ga, scene->lit);
    ga_uniform_camera(ga, &scene->camera);
    ga_draw_objects(ga, scene->objects, SOLIDS);
    if (show == OPAQUE)
        return;

    ga_pass(ga, (GaPass){show == FOG ? "fog" : "panes", .keep = true, .depth_test = true});
    ga_use(ga, scene->overlay);
    ga_uniform_camera(ga, &scene->camera);
    if (show == FOG)
        draw_fog(ga, scene);
    else if (show == SORTED)
        draw_glass(ga, scene);
    else
        draw_cut_outs(ga, scene);
}
