// Loads the CPU side of the driver and little else: many small tiles, `batch` to a draw call.
//
// The pixels and vertices are the same for any batch size, so what changes is the cost of the
// calls. Between draws the probe can change a uniform, a texture or the program; each makes the
// driver check more state again. Every second draw is dimmed through whatever changes, which proves
// that the change took effect.
#include <glassay/glassay.h>

typedef struct {
    GaProgram *programs[2];
    GaTexture *textures[2];
    GLuint vertex_array; // empty: the shader works from gl_VertexID
    int columns;
} Probe;

static const float dimmed = 0.6f;

static void setup(Ga *ga) {
    Probe *probe = ga_state(ga);
    probe->columns = (int)ceil(sqrt(ga_param_int(ga, "tiles")));
    glGenVertexArrays(1, &probe->vertex_array);
    for (int i = 0; i < 2; i++) {
        float gain = i ? dimmed : 1;
        probe->textures[i] =
            ga_texture(ga, (GaTextureDesc){.width = 1,
                                           .filter = GL_NEAREST,
                                           .pixels = (float[]){gain, gain, gain, 1},
                                           .pixel_type = GL_FLOAT});
        probe->programs[i] =
            ga_program(ga, (GaProgramDesc){"tile.vert", .fragment = "tile.frag",
                                           .defines = ga_format(ga, "GAIN=%f", gain)});
        ga_use(ga, probe->programs[i]);
        ga_uniform_int(ga, "columns", probe->columns);
    }
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    enum { NONE, UNIFORM, TEXTURE, PROGRAM };
    const Probe *probe = ga_state(ga);
    int tiles = ga_param_int(ga, "tiles"), batch = ga_param_int(ga, "batch");
    int change = ga_mutant(ga, "no_changes") ? NONE : ga_param_int(ga, "change");
    ga_pass(ga, (GaPass){"tiles", .clear = {{0.1f, 0.11f, 0.14f, 1}}});
    ga_use(ga, probe->programs[0]);
    ga_uniform_texture(ga, "image", probe->textures[0]);
    GLint gain = ga_uniform(ga, "gain");
    glBindVertexArray(probe->vertex_array);
    for (int first = 0, odd = 0; first < tiles; first += batch, odd = !odd) {
        if (change == UNIFORM)
            glUniform1f(gain, odd ? dimmed : 1);
        else if (change == TEXTURE)
            glBindTexture(GL_TEXTURE_2D, probe->textures[odd]->id);
        else if (change == PROGRAM)
            glUseProgram(ga_program_id(probe->programs[odd]));
        glDrawArrays(GL_TRIANGLES, 6 * first, 6 * (batch < tiles - first ? batch : tiles - first));
    }
}

static void every_tile_drawn(Ga *ga) {
    ga_expect_near(ga, "primitives generated", ga_count(ga, GL_PRIMITIVES_GENERATED, NULL),
                   2.0 * ga_param_int(ga, "tiles"), 0);
}

static void every_change_applied(Ga *ga) {
    const Probe *probe = ga_state(ga);
    const GaImage *picture = ga_picture(ga);
    if (probe->columns * 3 > fminf(picture->width, picture->height))
        return; // a tile need not cover its middle pixel
    int batch = ga_param_int(ga, "batch"), wrong = 0;
    for (int tile = 0; tile < ga_param_int(ga, "tiles"); tile++) {
        int row = tile / probe->columns;
        float u = (tile % probe->columns + 0.5f) / probe->columns,
              v = (row + 0.5f) / probe->columns;
        float gain = tile / batch % 2 && !ga_param_is(ga, "change", "none") ? dimmed : 1;
        vec4s expected = glms_vec4(glms_vec3_scale(ga_vec3(u, v, 0.8f), gain), 1);
        wrong += ga_levels_apart(
                     ga_pixel(picture, (int)(u * picture->width), (int)(v * picture->height)),
                     expected) > 1.5f;
    }
    ga_expect_at_most(ga, "tiles of the wrong colour", wrong, 0);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Probe: draw calls, batch size and state changes",
    .params =
        (const GaParam[]){
            {"tiles", GA_INT, "Quads in all", .value = 1600, .min = 1, .max = 1 << 20},
            {"batch", GA_INT, "Quads to a draw call", .value = 1, .min = 1, .max = 1 << 20},
            {"change", GA_CHOICE, "What changes between draws",
             .choices = "none uniform texture program"},
            {0},
        },
    .mutants = (const GaMutant[]){{"no_changes", "The state changes are never made"}, {0}},
    .invariants =
        (const GaInvariant[]){
            {"every_tile_drawn", every_tile_drawn, "Primitives generated are twice the tiles"},
            {"every_change_applied", every_change_applied,
             "Each tile has the colour that its draw's state gives"},
            {0},
        },
    .state_size = sizeof(Probe),
    .setup = setup,
    .draw = draw,
};
