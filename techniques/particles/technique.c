// A fountain of sparks that lives wholly on the GPU. Particles sit in a fixed pool. Each frame, one
// compute shader reads the list of live slots and appends each to the next frame's list or, once it
// has burnt out, to the free list; another consumes free slots for new particles. The live list is
// then the index buffer of an indirect draw.
//
// Atomics put the lists in no fixed order. But a particle depends only on its serial number, and
// the sparks are added in whole levels, so every order gives the same picture. Slots are only ever
// moved between lists, so their number is conserved; and under gravity alone each path is a
// parabola, which the `closed_form` method draws directly.
#include "particles.h"

static size_t list_size(const Particles *p) {
    return sizeof(List) + (size_t)p->capacity * sizeof(uint32_t);
}

static void plan_launches(Ga *ga, Particles *p) {
    uint32_t random = ga_frame(ga)->seed;
    p->launches = ga_alloc(ga, (size_t)p->capacity, sizeof(Launch));
    for (int i = 0; i < p->capacity; i++) {
        float turn = ga_random_in(&random, 0, 2 * GLM_PIf), out = 1.9f * sqrtf(ga_random(&random));
        float up = ga_random_in(&random, 5, 5.8f) - 0.7f * out;
        float life = floorf(ga_random_in(&random, 44, MAX_LIFE + 1));
        p->launches[i] = (Launch){{out * cosf(turn), up, out * sinf(turn)}, life};
    }
}

static void set_up_simulation(Ga *ga, Particles *p, const char *defines) {
    p->emit = ga_program(ga, (GaProgramDesc){.compute = "emit.comp", .defines = defines});
    p->advance = ga_program(ga, (GaProgramDesc){.compute = "advance.comp", .defines = defines});
    p->step = -1;
    p->full = ga_alloc(ga, 1, list_size(p));
    for (; p->full->count < (uint32_t)p->capacity; p->full->count++)
        p->full->slots[p->full->count] = p->full->count;
    p->free_list = ga_buffer(ga, GL_ARRAY_BUFFER, list_size(p), NULL, GL_DYNAMIC_COPY);
    for (int i = 0; i < 2; i++)
        p->live_lists[i] = ga_buffer(ga, GL_ARRAY_BUFFER, list_size(p), NULL, GL_DYNAMIC_COPY);
    p->pool = ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)p->capacity * sizeof(Particle), NULL,
                        GL_DYNAMIC_COPY);
}

static void setup(Ga *ga) {
    Particles *p = ga_state(ga);
    bool simulated = ga_param_is(ga, "method", "simulated");
    p->rate = ga_param_int(ga, "rate");
    p->capacity = p->rate * MAX_LIFE;
    plan_launches(ga, p);
    const char *defines =
        ga_format(ga, "GROUP=%d MAX_LIFE=%d STEP=%.9f NOZZLE_HEIGHT=%f SPARK_RADIUS=%f %s", GROUP,
                  MAX_LIFE, STEP, NOZZLE_HEIGHT, SPARK_RADIUS, simulated ? "" : "CLOSED_FORM");
    p->launch_buffer = ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)p->capacity * sizeof(Launch),
                                 p->launches, GL_STATIC_DRAW);
    if (simulated)
        set_up_simulation(ga, p, defines);
    p->vertex_array = ga_vertex_array(ga);
    glBindBuffer(GL_ARRAY_BUFFER, simulated ? p->pool : p->launch_buffer);
    ga_attribute((GaAttribute){0, 4, .stride = simulated ? sizeof(Particle) : sizeof(Launch)});
    p->sparks = ga_program(ga, (GaProgramDesc){"spark.vert", .geometry = "spark.geom",
                                               .fragment = "spark.frag", .defines = defines});

    p->stage = ga_stage(ga, (GaCameraDesc){.eye = {{1.2f, 2.3f, 4.4f}}, .target = {{0, 1.5f, 0}}});
    p->stage.sky = ga_vec4(0.04f, 0.06f, 0.12f, 1);
    p->stage.floor.color = ga_vec3(0.03f, 0.03f, 0.04f);
    GaPlacement post = {{{0, NOZZLE_HEIGHT / 2, 0}}, .scale = {{0.12f, 0.595f, 0.12f}}};
    p->nozzle =
        (GaObject){ga_mesh_cylinder(ga, 16), ga_place(post), .color = {{0.3f, 0.15f, 0.08f}}};
}

static void write_list(GLuint buffer, const List *list, size_t size) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, list);
}

static void use(Ga *ga, GaProgram *program, int frame) {
    const Particles *p = ga_state(ga);
    ga_use(ga, program);
    ga_uniform_int(ga, "frame", frame);
    ga_uniform_int(ga, "rate", p->rate);
    if (program != p->emit)
        ga_uniform_vec3(ga, "gravity", ga_vec3(0, -ga_param(ga, "gravity"), 0));
}

// The live lists swap roles each frame, and frame n leaves its result in list n % 2.
static void simulate(Ga *ga, const Particles *p, int frame) {
    static const List empty = {.instances = 1, .first_index = sizeof(List) / sizeof(uint32_t)};
    GLuint before = p->live_lists[1 - frame % 2], after = p->live_lists[frame % 2];
    ga_pass(ga, (GaPass){"simulate", .keep = true});
    if (frame == 0) {
        write_list(p->free_list, p->full, list_size(p));
        write_list(before, &empty, sizeof empty);
    }
    write_list(after, &empty, sizeof empty);
    const GLuint buffers[] = {p->launch_buffer, p->pool, p->free_list, before, after};
    for (int i = 0; i < GA_COUNT(buffers); i++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, (GLuint)i, buffers[i]);

    use(ga, p->advance, frame);
    ga_uniform_int(ga, "euler", ga_mutant(ga, "euler"));
    ga_uniform_int(ga, "leak", ga_mutant(ga, "leak"));
    ga_dispatch(ga_groups(p->capacity, GROUP), 1);
    use(ga, p->emit, frame);
    ga_dispatch(ga_groups(p->rate, GROUP), 1);
}

static void draw(Ga *ga, const GaFrame *frame) {
    Particles *p = ga_state(ga);
    if (p->pool) {
        // Timing draws one frame over and over. Stepping on keeps the lists sound and the load
        // true.
        p->step = frame->number == 0 ? 0 : p->step + 1;
        simulate(ga, p, p->step);
    }
    if (frame->unseen)
        return;
    ga_draw_stage(ga, &p->stage, NULL, &p->nozzle, 1);
    ga_pass(ga, (GaPass){"sparks", .keep = true});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, ga_mutant(ga, "ordered_blend") ? GL_ONE_MINUS_SRC_COLOR : GL_ONE);
    use(ga, p->sparks, frame->number);
    ga_uniform_camera(ga, &p->stage.camera);
    ga_uniform_vec2(ga, "size", ga_vec2(ga_width(ga), ga_height(ga)));
    ga_uniform_float(ga, "brightness", ga_param(ga, "brightness"));
    glBindVertexArray(p->vertex_array);
    if (p->pool) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, p->live_lists[p->step % 2]);
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, p->live_lists[p->step % 2]);
        glDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_INT, NULL);
    } else {
        glDrawArrays(GL_POINTS, 0, p->capacity);
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A particle system in compute shaders, with append and consume buffers",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "Step the particles in compute shaders, or evaluate their paths",
             .choices = "simulated closed_form"},
            {"rate", GA_INT, "Particles launched each frame; the pool is 64 times this",
             .value = 24, .min = 1, .max = 16384},
            {"gravity", GA_FLOAT, "Units a second squared", .value = 9.8, .max = 20},
            {"brightness", GA_FLOAT, "Of a new spark", .value = 0.7, .max = 1},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"leak", "A burnt-out particle's slot is not returned to the free list"},
            {"euler", "Euler steps, which drift off the parabola"},
            {"ordered_blend", "A blend whose rounding depends on the order of the list"},
            {0},
        },
    .invariants = particles_invariants,
    .state_size = sizeof(Particles),
    .stateful = true,
    .setup = setup,
    .draw = draw,
};
