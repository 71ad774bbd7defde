// Instancing draws one mesh many times in a single call. What differs between the copies waits in a
// buffer, and reaches the vertex shader as attributes that advance once an instance, or is fetched
// by gl_InstanceID. An indirect draw goes further, and keeps the calls themselves in a buffer.
//
// The GPU does the same work as for separate draws, so the picture is the same. What is saved is
// the driver's cost for each call: sweep `count` with `method` to see it. The smaller the mesh, the
// more of the frame that is.
#include <glassay/glassay.h>

typedef enum { ATTRIBUTES, SEPARATE, BUFFER_TEXTURE, INDIRECT } Method;

enum { BATCHES = 8 };

typedef struct {
    GLuint index_count, instance_count, first_index, base_vertex, base_instance;
} Command;

typedef struct {
    GaStage stage;
    Method method;
    int count;
    GaMesh *mesh;
    GaObject *objects;
    mat4s *instances; // as instance.vert reads them
    GaProgram *program;
    GaTexture texture;
    GLuint commands;
} Instancing;

// Copies on a dome, each a golden angle on from the last, as seeds sit in a sunflower. They shrink
// as their number grows, so that the pixels to fill stay the same.
static void place_objects(Instancing *s) {
    for (int i = 0; i < s->count; i++) {
        float out = sqrtf((i + 0.5f) / s->count), turn = (float)fmod(i * 137.50776, 360);
        GaPlacement placement = {{{2.3f * out * sinf(glm_rad(turn)), 1.7f - 1.4f * out * out,
                                   2.3f * out * cosf(glm_rad(turn))}},
                                 .size = 1.2f / sqrtf(s->count + 16),
                                 .yaw = turn,
                                 .pitch = 50 * out};
        s->objects[i] = (GaObject){s->mesh, ga_place(placement),
                                   .color = glms_vec3_scale(ga_hue(i % 13 / 13.0f, 0.9f), 0.8f)};
        s->instances[i] = glms_mat4_transpose(s->objects[i].model);
        s->instances[i].col[3] = glms_vec4(s->objects[i].color, 1);
    }
}

static void upload_commands(Ga *ga, Instancing *s) {
    Command commands[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        int first = s->count * i / BATCHES, end = s->count * (i + 1) / BATCHES;
        commands[i] = (Command){(GLuint)s->mesh->index_count, (GLuint)(end - first),
                                .base_instance = ga_mutant(ga, "no_base") ? 0 : (GLuint)first};
    }
    s->commands = ga_buffer(ga, GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands, GL_STATIC_DRAW);
}

static void upload_instances(Ga *ga, Instancing *s) {
    ga_mesh_bind(ga, s->mesh);
    GLuint buffer = ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)s->count * sizeof(mat4s), s->instances,
                              GL_STATIC_DRAW);
    if (s->method == BUFFER_TEXTURE) {
        GLint texels = 0;
        glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
        if (s->count > texels / 4)
            ga_fail(ga, "this driver's buffer textures hold at most %d instances", texels / 4);
        s->texture.target = GL_TEXTURE_BUFFER;
        glGenTextures(1, &s->texture.id);
        glBindTexture(GL_TEXTURE_BUFFER, s->texture.id);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer);
        return;
    }
    // A matrix takes four locations, and each has its own divisor.
    for (int i = 0; i < 4; i++)
        ga_attribute((GaAttribute){4 + i, 4, sizeof(mat4s), i * sizeof(vec4s),
                                   .divisor = i < 3 || !ga_mutant(ga, "one_divisor_short")});
}

static void setup(Ga *ga) {
    static const char *const defines[] = {
        [SEPARATE] = "UNIFORMS", [BUFFER_TEXTURE] = "BUFFER_TEXTURE", [INDIRECT] = NULL};
    Instancing *s = ga_state(ga);
    s->method = (Method)ga_param_int(ga, "method");
    s->count = ga_param_int(ga, "count");
    if (s->method == INDIRECT)
        ga_require(ga, (GaNeeds){.gl = 43});
    s->stage = ga_stage(ga, (GaCameraDesc){.eye = {{1, 3.8f, 4.3f}}, .target = {{0, 0.5f, 0.2f}}});
    s->mesh = ga_param_is(ga, "shape", "cube") ? ga_mesh_box(ga) : ga_mesh_plane(ga, 1);
    s->objects = ga_alloc(ga, (size_t)s->count, sizeof *s->objects);
    s->instances = ga_alloc(ga, (size_t)s->count, sizeof *s->instances);
    place_objects(s);
    s->program = ga_program(ga, (GaProgramDesc){"instance.vert", .fragment = "glassay/surface.frag",
                                                .defines = defines[s->method]});
    if (s->method != SEPARATE)
        upload_instances(ga, s);
    if (s->method == INDIRECT)
        upload_commands(ga, s);
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Instancing *s = ga_state(ga);
    ga_draw_stage(ga, &s->stage, NULL, NULL, 0);
    ga_pass(ga, (GaPass){"copies", .keep = true, .depth_test = true,
                         .cull = ga_param_is(ga, "shape", "cube")});
    ga_use(ga, s->program);
    ga_uniform_camera(ga, &s->stage.camera);
    ga_mesh_bind(ga, s->mesh);
    if (s->method == SEPARATE) {
        GLint instance = ga_uniform(ga, "instance");
        for (int i = 0; i < s->count; i++) {
            glUniformMatrix4fv(instance, 1, false, s->instances[i].raw[0]);
            glDrawElements(GL_TRIANGLES, s->mesh->index_count, GL_UNSIGNED_INT, NULL);
        }
    } else if (s->method == INDIRECT) {
        glBindBuffer(GL_DRAW_INDIRECT_BUFFER, s->commands);
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, BATCHES, 0);
    } else {
        if (s->method == BUFFER_TEXTURE)
            ga_uniform_texture(ga, "instances", &s->texture);
        glDrawElementsInstanced(GL_TRIANGLES, s->mesh->index_count, GL_UNSIGNED_INT, NULL,
                                s->count);
    }
}

static void equals_separate_draws(Ga *ga) {
    const Instancing *s = ga_state(ga);
    Ga *other = ga_variant(ga, "method=%s", s->method == SEPARATE ? "attributes" : "separate");
    // Two programs need not round alike, which can move an edge by a pixel and a colour by a level.
    ga_expect_same(ga, "instanced and separate", ga_picture(ga), ga_picture(other),
                   (GaTolerance){.levels = 1, .loose_edges = true});
}

static void rays_agree(Ga *ga) {
    const Instancing *s = ga_state(ga);
    ga_expect_staged(ga, &s->stage, s->objects, s->count, 0);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "One draw call for many objects",
    .params =
        (const GaParam[]){
            {"method", GA_CHOICE, "How the copies are submitted; `separate` is without instancing",
             .choices = "attributes separate buffer_texture indirect"},
            {"shape", GA_CHOICE, "Twelve triangles a copy, or two", .choices = "cube tile"},
            {"count", GA_INT, "Copies", .value = 600, .min = 24, .max = 262144},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"one_divisor_short", "The last of the matrix's four locations advances every vertex"},
            {"no_base", "Every indirect command starts at instance 0"},
            {0},
        },
    .invariants =
        (const GaInvariant[]){
            {"equals_separate_draws", equals_separate_draws,
             "One instanced draw gives the picture of a draw for each copy"},
            {"rays_agree", rays_agree, "Rays find each copy in its place and colour"},
            {0},
        },
    .state_size = sizeof(Instancing),
    .setup = setup,
    .draw = draw,
};
