// A render queue. Changing the program, a texture or the blending makes the driver validate its
// state again, which can cost more than a small draw. So each draw becomes an item with a sort key,
// the dearest state in its highest bits, and a cache leaves out every call that changes nothing.
//
// With several passes to an object there is a second choice: finish each object before the next,
// or run each pass over all objects. The depth test settles what is seen and the lamps only add, so
// any order gives the same picture, as long as an object's first pass comes before its others.
#include <stdlib.h>

#include "state_sorting.h"

static void make_texture(Ga *ga, StateSorting *s, int index) {
    uint8_t bytes[TEXTURE_SIDE * TEXTURE_SIDE][4];
    s->texels[index] = ga_image(ga, TEXTURE_SIDE, TEXTURE_SIDE);
    for (int i = 0; i < GA_COUNT(bytes); i++) {
        int x = i % TEXTURE_SIDE / 2, y = i / TEXTURE_SIDE / 2;
        bool pale = (index % 3 == 0 ? x + y : index % 3 == 1 ? x : y) % 2;
        vec4s color = glms_vec4(ga_hue((float)index / TEXTURES, pale ? 0.4f : 0.85f), 1);
        for (int c = 0; c < 4; c++) {
            bytes[i][c] = (uint8_t)(190 * color.raw[c]);
            s->texels[index]->pixels[i].raw[c] = bytes[i][c] / 255.0f;
        }
    }
    // Half floats, as a software driver's 8-bit filter rounds differently from one CPU to another.
    s->textures[index] = ga_texture(ga, (GaTextureDesc){TEXTURE_SIDE, .format = GL_RGBA16F,
                                                        .wrap = GL_CLAMP_TO_EDGE, .pixels = bytes});
}

// A square of blocks that covers the same ground whatever their number.
static void place_objects(Ga *ga, StateSorting *s) {
    GaMesh *box = ga_mesh_box(ga);
    int across = (int)ceilf(sqrtf(s->object_count));
    uint32_t random = ga_frame(ga)->seed;
    for (int i = 0; i < s->object_count; i++) {
        int column = i % across, row = i / across;
        float cell = 5.0f / across, half = 0.3f * cell,
              tall = half * ga_random_in(&random, 1, 2.2f);
        GaPlacement placement = {
            {{cell * (column + 0.5f) - 2.5f, tall + 0.01f, cell * (row + 0.5f) - 2.5f}},
            {{half, tall, half}},
            .yaw = 90 * ga_random(&random)};
        s->objects[i] = (GaObject){box, .model = ga_place(placement)};
        s->materials[i].object = i;
        s->materials[i].shader = (int)(SHADERS * ga_random(&random));
        s->materials[i].texture = (int)(TEXTURES * ga_random(&random));
    }
}

static int by_key(const void *a, const void *b) {
    uint64_t x = ((const Item *)a)->key, y = ((const Item *)b)->key;
    return (x > y) - (x < y);
}

// The scene does not move, so the queue is sorted once.
static void fill_queue(Ga *ga, StateSorting *s) {
    bool material = ga_param_is(ga, "sort", "material");
    bool shader = material || ga_param_is(ga, "sort", "shader");
    bool texture = material || ga_param_is(ga, "sort", "texture");
    bool by_pass = ga_param_is(ga, "multipass", "by_pass");
    for (int i = 0; i < s->item_count; i++) {
        Item item = s->materials[i % s->object_count];
        item.pass = i / s->object_count;
        item.key = (uint64_t)item.pass << (by_pass ? 56 : 0) |
                   (uint64_t)(shader ? item.shader : 0) << 48 |
                   (uint64_t)(texture ? item.texture : 0) << 40 | (uint64_t)item.object << 8;
        s->queue[i] = item;
    }
    qsort(s->queue, (size_t)s->item_count, sizeof(Item), by_key);
}

static void setup(Ga *ga) {
    StateSorting *s = ga_state(ga);
    s->stage = ga_stage(ga, (GaCameraDesc){.eye = {{1.5f, 4.2f, 5.2f}}, .target = {{0, 0, 0.4f}}});
    s->object_count = ga_param_int(ga, "objects");
    s->item_count = s->object_count * (1 + ga_param_int(ga, "lamps"));
    s->objects = ga_alloc(ga, (size_t)s->object_count, sizeof(GaObject));
    s->materials = ga_alloc(ga, (size_t)s->object_count, sizeof(Item));
    s->queue = ga_alloc(ga, (size_t)s->item_count, sizeof(Item));
    place_objects(ga, s);
    fill_queue(ga, s);
    s->lamps[0] = (Lamp){{{-1, 1.7f, 1.8f}}, {{1.8f, 1.2f, 0.5f}}};
    s->lamps[1] = (Lamp){{{1.9f, 1.7f, 0}}, {{0.5f, 1, 1.8f}}};
    s->lamps[2] = (Lamp){{{-1, 1.7f, -1.5f}}, {{1.4f, 0.5f, 1.2f}}};
    s->daylight = glms_vec3_broadcast(s->item_count > s->object_count ? 0.45f : 0.9f);
    for (int i = 0; i < TEXTURES; i++)
        make_texture(ga, s, i);
    for (int i = 0; i < SHADERS; i++) {
        s->programs[i] =
            ga_program(ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "material.frag",
                                           .defines = ga_format(ga, "SHADER=%d", i)});
        ga_use(ga, s->programs[i]);
        ga_uniform_camera(ga, &s->stage.camera);
    }
}

static void set_blending(Ga *ga, int pass) {
    (pass > 0 ? glEnable : glDisable)(GL_BLEND);
    glDepthFunc(pass > 0 && !ga_mutant(ga, "depth_less") ? GL_EQUAL : GL_LESS);
}

static void set_light(Ga *ga, const StateSorting *s, int pass) {
    ga_uniform_vec4(ga, "light",
                    pass > 0 ? glms_vec4(s->lamps[pass - 1].position, 1) : glms_vec4(TO_SUN, 0));
    ga_uniform_vec3(ga, "light_color", pass > 0 ? s->lamps[pass - 1].color : s->daylight);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    StateSorting *s = ga_state(ga);
    bool stale_texture = ga_mutant(ga, "stale_texture"), stale_light = ga_mutant(ga, "stale_light");
    ga_draw_stage(ga, &s->stage, NULL, NULL, 0);
    ga_pass(ga, (GaPass){"queue", .keep = true, .depth_test = true, .cull = true});
    glBlendFunc(GL_ONE, GL_ONE);
    glActiveTexture(GL_TEXTURE0);
    ga_mesh_bind(ga, s->objects[0].mesh);
    s->changes = 0;
    Item now = {.pass = -1, .shader = -1, .texture = -1};
    for (const Item *item = s->queue; item < s->queue + s->item_count; now = *item++) {
        bool pass = item->pass != now.pass, shader = item->shader != now.shader;
        bool texture = stale_texture ? shader : item->texture != now.texture;
        s->changes += pass + shader + texture;
        if (pass)
            set_blending(ga, item->pass);
        if (shader)
            ga_use(ga, s->programs[item->shader]);
        if (pass || (shader && !stale_light)) // uniforms belong to a program
            set_light(ga, s, item->pass);
        if (texture)
            glBindTexture(GL_TEXTURE_2D, s->textures[item->texture]->id);
        const GaObject *object = &s->objects[item->object];
        ga_uniform_mat4(ga, "model", object->model);
        glDrawElements(GL_TRIANGLES, object->mesh->index_count, GL_UNSIGNED_INT, NULL);
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A render queue, sorted by pass, shader and texture to save state changes",
    .params =
        (const GaParam[]){
            {"sort", GA_CHOICE, "What draws are grouped by; `material` is shader, then texture",
             .choices = "material shader texture none"},
            {"objects", GA_INT, "Blocks", .value = 64, .min = 32, .max = 65536},
            {"lamps", GA_INT, "Lights that each take a further pass", .value = 0, .max = MAX_LAMPS},
            {"multipass", GA_CHOICE, "A pass over all objects, or all passes of an object",
             .choices = "by_pass by_object"},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"stale_texture", "The texture is bound only when the shader changes"},
            {"stale_light", "The cache takes a uniform to outlast a change of program"},
            {"depth_less", "Later passes keep GL_LESS, and lose to their own first pass"},
            {0},
        },
    .invariants = state_sorting_invariants,
    .state_size = sizeof(StateSorting),
    .setup = setup,
    .draw = draw,
};
