// Loads the path between CPU and driver and little else: a buffer is uploaded, a small picture is
// drawn from all over it, and that picture is read back.
//
// A static buffer is uploaded once. An orphaned one gets new storage each frame, so the driver need
// not wait for the last frame to finish with the old; a mapped one is written in place.
// The dynamic buffers start out empty, so the picture proves that the upload happened.
#include <glassay/glassay.h>
#include <string.h>

enum { SIDE = 16, TILES = SIDE * SIDE };

typedef struct {
    GaProgram *program;
    GLuint buffer, vertex_array;
    uint8_t *data, *readback;
    size_t size;
    int read_rows; // in all, each frame
} Probe;

// The tiles take their colours from places spread evenly over the buffer.
static size_t tile_offset(const Probe *probe, int tile) {
    return probe->size / 4 / TILES * (size_t)tile * 4;
}

static void setup(Ga *ga) {
    Probe *probe = ga_state(ga);
    probe->size = (size_t)ga_param_int(ga, "upload_kb") * 1024;
    probe->data = ga_alloc(ga, probe->size, 1);
    memset(probe->data, 0x80,
           probe->size); // untouched pages would all be one page, and copy too fast
    for (int tile = 0; tile < TILES; tile++) {
        vec4s color = glms_vec4(ga_hue((float)tile / TILES, 0.3f + 0.7f * (tile % SIDE) / SIDE), 1);
        for (size_t c = 0; c < 4; c++)
            probe->data[tile_offset(probe, tile) + c] = (uint8_t)lrintf(color.raw[c] * 255);
    }
    probe->read_rows = (int)ceil(ga_param_int(ga, "read_kb") * 256.0 / ga_width(ga));
    probe->readback = ga_alloc(ga, (size_t)ga_width(ga) * (size_t)ga_height(ga), 4);

    bool once = ga_param_is(ga, "buffer", "static");
    probe->vertex_array = ga_vertex_array(ga);
    probe->buffer = ga_buffer(ga, GL_ARRAY_BUFFER, probe->size,
                              once ? probe->data : ga_alloc(ga, probe->size, 1),
                              once ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    GLuint indices[TILES];
    for (int tile = 0; tile < TILES; tile++)
        indices[tile] = (GLuint)(tile_offset(probe, tile) / 4);
    ga_buffer(ga, GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, true, 0, NULL);
    probe->program = ga_program(ga, (GaProgramDesc){"tile.vert", .geometry = "tile.geom",
                                                    .fragment = "glassay/shaded.frag",
                                                    .defines = ga_format(ga, "SIDE=%d", SIDE)});
}

static void upload(Ga *ga, const Probe *probe) {
    size_t size = ga_mutant(ga, "half_upload") ? probe->size / 2 : probe->size;
    glBindBuffer(GL_ARRAY_BUFFER, probe->buffer);
    if (ga_param_is(ga, "buffer", "orphaned")) {
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)probe->size, NULL, GL_STREAM_DRAW);
        glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, probe->data);
    } else if (ga_param_is(ga, "buffer", "mapped")) {
        void *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size,
                                        GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
        if (!mapped)
            ga_fail(ga, "the buffer cannot be mapped");
        memcpy(mapped, probe->data, size);
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }
}

static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    const Probe *probe = ga_state(ga);
    ga_pass(ga, (GaPass){"transfer", .keep = true});
    upload(ga, probe);
    ga_use(ga, probe->program);
    glBindVertexArray(probe->vertex_array);
    glDrawElements(GL_POINTS, TILES, GL_UNSIGNED_INT, NULL);
    for (int left = probe->read_rows; left > 0; left -= ga_height(ga))
        glReadPixels(0, 0, ga_width(ga), left < ga_height(ga) ? left : ga_height(ga), GL_RGBA,
                     GL_UNSIGNED_BYTE, probe->readback);
}

static vec4s unpack(const uint8_t *bytes) {
    return glms_vec4_divs(ga_vec4(bytes[0], bytes[1], bytes[2], bytes[3]), 255);
}

static void every_pixel_drawn(Ga *ga) {
    ga_expect_near(ga, "samples passed", ga_count(ga, GL_SAMPLES_PASSED, NULL),
                   (double)ga_width(ga) * ga_height(ga), 0);
}

static void bytes_arrive(Ga *ga) {
    const Probe *probe = ga_state(ga);
    const GaImage *picture = ga_picture(ga);
    int wrong = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            vec4s pixel = ga_pixel(picture, (2 * x + 1) * picture->width / (2 * SIDE),
                                   (2 * y + 1) * picture->height / (2 * SIDE));
            wrong += ga_levels_apart(pixel,
                                     unpack(probe->data + tile_offset(probe, y * SIDE + x))) > 0.5f;
        }
    ga_expect_at_most(ga, "tiles that differ from the uploaded bytes", wrong, 0);
}

static void bytes_return(Ga *ga) {
    const Probe *probe = ga_state(ga);
    const GaImage *picture = ga_picture(ga);
    int rows = probe->read_rows < picture->height ? probe->read_rows : picture->height, wrong = 0;
    for (size_t i = 0; i < (size_t)rows * (size_t)picture->width; i += 7)
        wrong += ga_levels_apart(picture->pixels[i], unpack(probe->readback + 4 * i)) > 0.5f;
    if (rows > 0)
        ga_expect_at_most(ga, "pixels read back wrongly", wrong, 0);
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "Probe: bytes uploaded and read back each frame",
    .params =
        (const GaParam[]){
            {"upload_kb", GA_INT, "The size of the buffer, in KiB", .value = 4096, .min = 1,
             .max = 1 << 19},
            {"buffer", GA_CHOICE, "How it is filled", .choices = "orphaned mapped static"},
            {"read_kb", GA_INT, "KiB of the picture read back each frame", .max = 1 << 20},
            {0},
        },
    .mutants = (const GaMutant[]){{"half_upload", "Only half of the bytes are sent"}, {0}},
    .invariants =
        (const GaInvariant[]){
            {"every_pixel_drawn", every_pixel_drawn, "Exactly one sample passes for each pixel"},
            {"bytes_arrive", bytes_arrive, "The picture shows bytes from all over the buffer"},
            {"bytes_return", bytes_return, "What was read back is the picture"},
            {0},
        },
    .state_size = sizeof(Probe),
    .setup = setup,
    .draw = draw,
};
