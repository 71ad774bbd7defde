// Physically based shading with two numbers. Roughness, rising to the right, spreads the normals
// of mirror facets (GGX), which also hide each other (Smith). Metalness, rising upwards, moves the
// base colour from the diffuse term into the reflectance. The sun is shaded directly. The
// surroundings use Karis's split sum: a blurred cube map, times a table of the share mirrored.
//
// A surface cannot return more light than it receives. In a furnace, where every direction is
// equally bright, a white ball may therefore vanish or look darker, but never brighter.
#include "pbr.h"

enum { TABLE_SIZE = 32, CUBE_SIZE = 64, LAST_LEVEL = 4 };

static void make_table(Ga *ga, Pbr *p, const char *defines) {
    p->table = ga_target(ga, (GaTargetDesc){TABLE_SIZE, TABLE_SIZE, .color = {GL_RG16F}});
    ga_pass(ga, (GaPass){.name = "table", p->table});
    ga_use(ga, ga_program(ga, (GaProgramDesc){.fragment = "table.frag", .defines = defines}));
    ga_uniform_int(ga, "samples", 4 * ga_param_int(ga, "samples"));
    ga_draw_fullscreen(ga);
}

static void prefilter_environment(Ga *ga, Pbr *p) {
    // Each face's s, t and major axis, from the specification's table.
    static const mat3s faces[6] = {
        {{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}}, {{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}},
        {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},   {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
        {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},  {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}};
    GaTarget *face = ga_target(ga, (GaTargetDesc){CUBE_SIZE, CUBE_SIZE, .color = {GL_RGBA16F}});
    p->environment = ga_texture(
        ga, (GaTextureDesc){CUBE_SIZE, .target = GL_TEXTURE_CUBE_MAP, .format = GL_RGBA16F});
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, LAST_LEVEL);
    ga_pass(ga, (GaPass){.name = "prefilter", face});
    ga_use(ga, ga_program(ga, (GaProgramDesc){.fragment = "prefilter.frag"}));
    ga_uniform_float(ga, "furnace", ga_param_is(ga, "light", "furnace") ? FURNACE : 0);
    for (int level = 0; level <= LAST_LEVEL; level++) {
        int size = CUBE_SIZE >> level;
        glViewport(0, 0, size, size);
        ga_uniform_float(ga, "roughness", (float)level / LAST_LEVEL);
        ga_uniform_int(ga, "samples", 1 + ga_param_int(ga, "samples") * level / LAST_LEVEL);
        for (GLenum i = 0; i < 6; i++) {
            ga_uniform_mat3(ga, "face", faces[i]);
            ga_draw_fullscreen(ga);
            glCopyTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, level, GL_RGBA16F, 0, 0, size,
                             size, 0);
        }
    }
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

static void setup(Ga *ga) {
    Pbr *p = ga_state(ga);
    bool furnace = ga_param_is(ga, "light", "furnace");
    GaMesh *sphere = ga_mesh_sphere(ga, ga_param_int(ga, "segments"));
    for (int i = 0; i < BALLS; i++) {
        int column = i % COLUMNS, row = i / COLUMNS;
        GaPlacement pose = {{{column - (COLUMNS - 1) / 2.0f, 1.1f * (row - (ROWS - 1) / 2.0f), 0}},
                            .size = 0.46f};
        p->balls[i] = (GaObject){sphere, ga_place(pose),
                                 .color = furnace ? GLMS_VEC3_ONE : ga_vec3(0.9f, 0.42f, 0.16f)};
        p->roughness[i] = glm_lerp(0.2f, 0.95f, (float)column / (COLUMNS - 1));
        p->metal[i] = (float)row / (ROWS - 1);
    }
    p->camera =
        ga_camera(ga, (GaCameraDesc){.eye = {{0, 0, 13}}, .fov = 21, .near = 10, .far = 16});
    p->to_sun = glms_vec3_normalize(ga_vec3(-0.5f, 0.6f, 0.62f));
    p->sunlight = glms_vec3_broadcast(furnace ? 0 : ga_param_is(ga, "light", "sun") ? 3 : 1.5f);
    const char *defines = ga_mutant(ga, "no_masking") ? "NO_MASKING" : NULL;
    make_table(ga, p, defines);
    prefilter_environment(ga, p);
    p->surface = ga_program(
        ga, (GaProgramDesc){"glassay/mesh.vert", .fragment = "surface.frag", .defines = defines});
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Pbr *p = ga_state(ga);
    vec3s wall = glms_vec3_broadcast(ga_param_is(ga, "light", "furnace") ? FURNACE : 0.03f);
    ga_pass(ga, (GaPass){"balls", .clear = ga_srgb_pixel(wall), .depth_test = true, .cull = true});
    ga_use(ga, p->surface);
    ga_uniform_camera(ga, &p->camera);
    ga_uniform_vec3(ga, "to_sun", p->to_sun);
    ga_uniform_vec3(ga, "sunlight", p->sunlight);
    ga_uniform_float(ga, "ambient", !ga_param_is(ga, "light", "sun"));
    ga_uniform_float(ga, "last_level", LAST_LEVEL);
    ga_uniform_int(ga, "compensate", ga_param_bool(ga, "compensate"));
    ga_uniform_int(ga, "share_light", !ga_mutant(ga, "full_diffuse"));
    ga_uniform_texture(ga, "table", p->table->color[0]);
    ga_uniform_texture(ga, "environment", p->environment);
    bool unsquared = ga_mutant(ga, "unsquared");
    for (int i = 0; i < BALLS; i++) {
        ga_uniform_float(ga, "roughness", unsquared ? sqrtf(p->roughness[i]) : p->roughness[i]);
        ga_uniform_float(ga, "metal", p->metal[i]);
        ga_draw_objects(ga, &p->balls[i], 1);
    }
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A grid of metalness and roughness: GGX under a sun and a prefiltered environment",
    .params =
        (const GaParam[]){
            {"light", GA_CHOICE, "Sun and sky, the sun alone, or white balls in even light",
             .choices = "outdoors sun furnace"},
            {"compensate", GA_BOOL, "Restore the sky light that bounces between facets",
             .value = false},
            {"samples", GA_INT, "For each texel of the roughest level, at set-up", .value = 128,
             .min = 128, .max = 2048},
            {"segments", GA_INT, "Around each ball", .value = 24, .min = 12, .max = 256},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"full_diffuse", "Light that was mirrored is scattered as well"},
            {"no_masking", "Facets do not hide each other"},
            {"unsquared", "Roughness is used as alpha without squaring"},
            {0},
        },
    .invariants = pbr_invariants,
    .state_size = sizeof(Pbr),
    .setup = setup,
    .draw = draw,
};
