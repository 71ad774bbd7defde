// The buffers and the picture against p = p0 + v t + g t² / 2, worked out for each serial number.
#include "particles.h"

typedef struct {
    bool alive;
    vec3s position;
    float burnt;
} Prediction;

static Prediction predict(Ga *ga, uint32_t serial) {
    const Particles *p = ga_state(ga);
    const Launch *launch = &p->launches[serial % (uint32_t)p->capacity];
    int age = ga_frame(ga)->number - (int)(serial / (uint32_t)p->rate);
    float t = age / 60.0f, fall = ga_param(ga, "gravity") * t * t / 2;
    return (Prediction){age >= 0 && age < launch->life,
                        {{launch->velocity[0] * t, NOZZLE_HEIGHT + launch->velocity[1] * t - fall,
                          launch->velocity[2] * t}},
                        age / launch->life};
}

// Those that can still be alive are the last `capacity` before this one.
static int next_serial(Ga *ga) {
    const Particles *p = ga_state(ga);
    return (ga_frame(ga)->number + 1) * p->rate;
}

static const List *read_list(Ga *ga, GLuint buffer) {
    const Particles *p = ga_state(ga);
    List *list = ga_read_buffer(ga, buffer, sizeof(List) + (size_t)p->capacity * sizeof(uint32_t));
    if (list->count > (uint32_t)p->capacity)
        ga_fail(ga, "a list counts %u slots in a pool of %d", list->count, p->capacity);
    for (uint32_t i = 0; i < list->count; i++)
        if (list->slots[i] >= (uint32_t)p->capacity)
            ga_fail(ga, "a list holds slot %u of a pool of %d", list->slots[i], p->capacity);
    return list;
}

static void count_conserved(Ga *ga) {
    const Particles *p = ga_state(ga);
    if (!p->pool)
        return;
    const List *lists[] = {read_list(ga, p->live_lists[p->step % 2]), read_list(ga, p->free_list)};
    int *listed = ga_alloc(ga, (size_t)p->capacity, sizeof *listed), wrong = 0, alive = 0;
    for (int l = 0; l < 2; l++)
        for (uint32_t i = 0; i < lists[l]->count; i++)
            listed[lists[l]->slots[i]]++;
    for (int i = 0, serial = next_serial(ga) - 1; i < p->capacity; i++, serial--) {
        wrong += listed[i] != 1;
        alive += serial >= 0 && predict(ga, (uint32_t)serial).alive;
    }
    ga_expect_at_most(ga, "slots that are not in exactly one list", wrong, 0);
    ga_expect_near(ga, "live particles", lists[0]->count, alive, 0);
}

static void motion_is_closed_form(Ga *ga) {
    const Particles *p = ga_state(ga);
    if (!p->pool)
        return;
    const List *live = read_list(ga, p->live_lists[p->step % 2]);
    const Particle *pool = ga_read_buffer(ga, p->pool, (size_t)p->capacity * sizeof *pool);
    int astray = 0;
    for (uint32_t i = 0; i < live->count; i++) {
        const Particle *particle = &pool[live->slots[i]];
        Prediction expected = predict(ga, particle->serial);
        vec3s at = ga_vec3(particle->position[0], particle->position[1], particle->position[2]);
        // 64 steps, each rounded to about a millionth.
        astray += !expected.alive || !(glms_vec3_distance(at, expected.position) < 2e-4f);
    }
    ga_expect_at_most(ga, ga_format(ga, "particles of %u off their parabola", live->count), astray,
                      0);
}

static void add_spark(GaImage *image, vec3s centre, vec3s color) {
    for (int y = (int)fmaxf(centre.y - SPARK_RADIUS, 0);
         y < fminf(centre.y + SPARK_RADIUS, image->height); y++)
        for (int x = (int)fmaxf(centre.x - SPARK_RADIUS, 0);
             x < fminf(centre.x + SPARK_RADIUS, image->width); x++) {
            float u = (x + 0.5f - centre.x) / SPARK_RADIUS,
                  v = (y + 0.5f - centre.y) / SPARK_RADIUS;
            float falloff = 1 - u * u - v * v;
            for (int c = 0; c < 3 && falloff > 0; c++) {
                float *value = &image->pixels[y * image->width + x].raw[c];
                *value = glm_min(
                    *value + (int)(255 * color.raw[c] * falloff * falloff + 0.5f) / 255.0f, 1);
            }
        }
}

static void light_adds_up(Ga *ga) {
    const Particles *p = ga_state(ga);
    Ga *dark = ga_variant(ga, "method=closed_form brightness=0 rate=1 frame=0");
    GaImage *expected = ga_read(dark, ga_screen(dark), 0);
    for (int i = 0, serial = next_serial(ga) - 1; i < p->capacity && serial >= 0; i++, serial--) {
        Prediction spark = predict(ga, (uint32_t)serial);
        float heat = 1 - spark.burnt;
        if (spark.alive)
            add_spark(expected, ga_project(&p->stage.camera, spark.position),
                      glms_vec3_scale(ga_vec3(sqrtf(heat), 0.75f * heat, 0.45f * heat * heat),
                                      ga_param(ga, "brightness")));
    }
    // A spark whose light is close to half a level may round either way, and sparks overlap.
    ga_expect_same(ga, "the sparks and the CPU's sum", ga_picture(ga), expected,
                   (GaTolerance){.levels = 3});
}

const GaInvariant particles_invariants[] = {
    {"count_conserved", count_conserved,
     "Each slot is in one list, and the right number are alive"},
    {"motion_is_closed_form", motion_is_closed_form, "Each live particle is on its parabola"},
    {"light_adds_up", light_adds_up, "The picture is the sum of the sparks, whatever their order"},
    {0},
};
