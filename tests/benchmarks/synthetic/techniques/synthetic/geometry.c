// Loads on the vertex stages and on triangle setup.
#include "load.h"

enum { TRIANGLES = 512, PATCH_TRIANGLES = 24, CORNERS = 16, BATCH = 1024, MAX_COMMANDS = 4096 };

void setup_vertex(Ga *ga, Load *load) {
    load->programs[0] = ga_program(
        ga, (GaProgramDesc){.vertex = "heavy.vert",
                            .evaluation = has_style(load, "tessellation") ? "heavy.tese" : NULL,
                            .geometry = has_style(load, "geometry") ? "heavy.geom" : NULL,
                            .fragment = "tint.frag",
                            .defines = format_style_define(ga, load)});
}

// The amount is in steps of each vertex.
void draw_vertex(Ga *ga, Load *load) {
    int triangles = TRIANGLES * get_area_factor(ga);
    ga_use(ga, load->programs[0]);
    ga_uniform_int(ga, "steps", load->amount);
    if (has_style(load, "tessellation")) {
        const float levels[] = {4, 4, 4, 4};
        glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, levels);
        glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, levels);
        ga_draw_empty(ga, GL_PATCHES, 3 * (2 * triangles / PATCH_TRIANGLES), 1);
    } else if (has_style(load, "instanced")) {
        ga_draw_empty(ga, GL_TRIANGLES, 48, triangles / 16);
    } else {
        ga_draw_empty(ga, GL_TRIANGLES, 3 * triangles, 1);
    }
}

// A batch's triangles share sixteen corners, so that there is almost no vertex to shade.
void setup_setup(Ga *ga, Load *load) {
    load->programs[0] = ga_program(ga, (GaProgramDesc){.vertex = "cluster.vert",
                                                       .fragment = "tint.frag",
                                                       .defines = format_style_define(ga, load)});
    size_t count = (size_t)3 * BATCH * (size_t)get_area_factor(ga);
    GLushort *indices = ga_alloc(ga, count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = (GLushort)((i / 3 + i % 3 * 5) % CORNERS);
    glCreateVertexArrays(1, &load->vertex_array);
    glBindVertexArray(load->vertex_array);
    ga_buffer(ga, GL_ELEMENT_ARRAY_BUFFER, count * sizeof *indices, indices, GL_STATIC_DRAW);

    GLuint(*commands)[5] = ga_alloc(ga, MAX_COMMANDS, sizeof *commands);
    for (GLuint i = 0; i < MAX_COMMANDS; i++) {
        commands[i][0] = (GLuint)count;
        commands[i][1] = 1;
        commands[i][3] = i * CORNERS;
    }
    load->buffers[0] = ga_buffer(ga, GL_DRAW_INDIRECT_BUFFER, MAX_COMMANDS * sizeof *commands,
                                 commands, GL_STATIC_DRAW);
}

// The amount is in batches.
void draw_setup(Ga *ga, Load *load) {
    ga_use(ga, load->programs[0]);
    ga_uniform_float(ga, "pixel", 2.0f / (float)ga_width(ga));
    glBindVertexArray(load->vertex_array);
    if (has_style(load, "indirect"))
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL,
                                    load->amount < MAX_COMMANDS ? load->amount : MAX_COMMANDS, 0);
    else
        glDrawElementsInstanced(GL_TRIANGLES, 3 * BATCH * get_area_factor(ga), GL_UNSIGNED_SHORT,
                                NULL, load->amount);
}
