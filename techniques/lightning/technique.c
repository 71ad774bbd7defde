// Lightning by midpoint displacement. The line from the cloud to the ground is halved, its midpoint
// is pushed aside by a seeded amount, and the halves are treated alike. Now and then a fainter
// branch leaves a midpoint and carries on the way that the stroke was going. Each segment knows
// when the leader reaches it, so the bolt grows, strikes and fades.
//
// A segment's core and glow fall with the distance from it. They are blended with GL_MAX: adding
// them would double the light at every joint. Since a branch starts on a vertex of its parent, and
// later halving never moves a vertex, all the core's pixels form one connected piece.
#include <glassay/glassay.h>

enum { MAX_SEGMENTS = 1 << 16, MAX_GENERATION = 2 };

#define GROUND 0.12f     // of the picture's height
#define STRIKE_TIME 0.3f // seconds until the leader reaches the ground
#define CORE_RADIUS 1.8f // pixels

typedef struct {
    vec2s from, to; // pixels
    float strength;
    float start, end; // when the leader passes the two ends, as a part of STRIKE_TIME
    int generation;   // 0 on the main stroke
} Segment;

typedef struct {
    uint32_t random;
    int count, lit_count;
    Segment *segments, *lit; // all, and those of this frame
    GLuint vertex_array, buffer;
    GaTexture *clouds;
    GaTarget *bolt;
    GaProgram *stroke, *storm;
} Lightning;

// The bolt stays above the ground, and never leaves the picture to come back as a separate piece.
static vec2s in_view(Ga *ga, vec2s p) {
    return ga_vec2(glm_clamp(p.x, 0, ga_width(ga)),
                   glm_clamp(p.y, GROUND * ga_height(ga), ga_height(ga)));
}

static void grow(Ga *ga, Lightning *l, Segment s, int halvings) {
    if (halvings == 0) {
        if (l->count == MAX_SEGMENTS)
            ga_fail(ga, "the bolt has more than %d segments", MAX_SEGMENTS);
        l->segments[l->count++] = s;
        return;
    }
    vec2s along = glms_vec2_sub(s.to, s.from), straight = glms_vec2_lerp(s.from, s.to, 0.5f);
    float push = ga_random_in(&l->random, -0.2f, 0.2f);
    Segment first = s, second = s;
    first.to = second.from =
        in_view(ga, glms_vec2_muladds(ga_vec2(-along.y, along.x), push, straight));
    first.end = second.start = (s.start + s.end) / 2;
    grow(ga, l, first, halvings - 1);
    grow(ga, l, second, halvings - 1);

    if (halvings < 3 || s.generation == MAX_GENERATION ||
        ga_random(&l->random) >= ga_param(ga, "branching"))
        return;
    Segment branch = second;
    float turn = ga_random_in(&l->random, -0.4f, 0.4f);
    turn += copysignf(0.4f, turn);
    branch.from = ga_mutant(ga, "detached") ? straight : second.from;
    branch.to = in_view(ga, glms_vec2_muladds(glms_vec2_rotate(along, turn), 0.42f, branch.from));
    branch.strength *= 0.6f;
    branch.generation++;
    grow(ga, l, branch, halvings - 1);
}

static vec4s cloud(vec2s uv, int layer, const void *data) {
    (void)layer, (void)data;
    float coarse = ga_noise(5 * uv.x, 7 * uv.y, 64), fine = ga_noise(14 * uv.x, 20 * uv.y, 64);
    return glms_vec4_broadcast(0.7f * coarse + 0.3f * fine);
}

static void setup(Ga *ga) {
    Lightning *l = ga_state(ga);
    float width = ga_width(ga), height = ga_height(ga);
    l->random = ga_frame(ga)->seed;
    l->segments = ga_alloc(ga, MAX_SEGMENTS, sizeof(Segment));
    grow(ga, l,
         (Segment){
             {{0.46f * width, 0.98f * height}}, {{0.5f * width, GROUND * height}}, 1, .end = 1},
         ga_param_int(ga, "halvings"));
    l->lit = ga_alloc(ga, (size_t)l->count, sizeof(Segment));

    l->vertex_array = ga_vertex_array(ga);
    l->buffer =
        ga_buffer(ga, GL_ARRAY_BUFFER, (size_t)l->count * sizeof(Segment), NULL, GL_STREAM_DRAW);
    ga_attribute((GaAttribute){0, 4, sizeof(Segment), .divisor = 1});
    ga_attribute((GaAttribute){1, 1, sizeof(Segment), offsetof(Segment, strength), .divisor = 1});
    l->clouds = ga_texture(ga, (GaTextureDesc){64, .wrap = GL_CLAMP_TO_EDGE, .texel = cloud});
    l->bolt = ga_target(ga, (GaTargetDesc){.color = {GL_RGBA8}});
    l->stroke = ga_program(ga, (GaProgramDesc){"segment.vert", .fragment = "segment.frag"});
    l->storm = ga_program(ga, (GaProgramDesc){.fragment = "storm.frag",
                                              .defines = ga_format(ga, "GROUND=%f", GROUND)});
}

// Dim while the leader feels its way down, full at the strike, then dying away.
static float flash_at(float time) {
    return time < STRIKE_TIME ? 0.6f : 1 / (1 + 3 * (time - STRIKE_TIME));
}

static void draw(Ga *ga, const GaFrame *frame) {
    Lightning *l = ga_state(ga);
    vec2s size = ga_vec2(ga_width(ga), ga_height(ga));
    float flash = flash_at(frame->time);
    l->lit_count = 0;
    for (const Segment *s = l->segments; s < l->segments + l->count; s++)
        if (s->start * STRIKE_TIME <= fmaxf(frame->time, 0)) {
            l->lit[l->lit_count] = *s;
            l->lit[l->lit_count++].strength *= flash;
        }

    ga_pass(ga, (GaPass){"bolt", .target = l->bolt});
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glBlendEquation(ga_mutant(ga, "additive") ? GL_FUNC_ADD : GL_MAX);
    ga_use(ga, l->stroke);
    ga_uniform_vec2(ga, "size", size);
    ga_uniform_float(ga, "core", CORE_RADIUS);
    ga_uniform_float(ga, "reach", ga_param(ga, "glow"));
    glBindVertexArray(l->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, l->buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)((size_t)l->lit_count * sizeof(Segment)),
                    l->lit);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, l->lit_count);

    ga_pass(ga, (GaPass){"storm", .keep = true});
    ga_use(ga, l->storm);
    ga_uniform_vec2(ga, "size", size);
    ga_uniform_float(ga, "flash", frame->time < STRIKE_TIME ? 0.1f : flash);
    ga_uniform_texture(ga, "bolt", l->bolt->color[0]);
    ga_uniform_texture(ga, "clouds", l->clouds);
    ga_draw_fullscreen(ga);
}

// A flood fill through the core, from the cloud. The picture has the last word here, not the list.
static GaMask *flood(Ga *ga, const GaImage *bolt, vec2s from) {
    GaMask *reached = ga_mask(ga, bolt->width, bolt->height);
    int *stack = ga_alloc(ga, (size_t)bolt->width * (size_t)bolt->height, sizeof *stack), top = 0;
    stack[top++] = (int)from.y * bolt->width + (int)from.x;
    reached->at[stack[0]] = true;
    while (top > 0) {
        int here = stack[--top];
        for (int i = 0; i < 9; i++) {
            int x = here % bolt->width + i % 3 - 1, y = here / bolt->width + i / 3 - 1;
            int next = y * bolt->width + x;
            if (x < 0 || y < 0 || x >= bolt->width || y >= bolt->height || reached->at[next] ||
                bolt->pixels[next].x == 0)
                continue;
            reached->at[next] = true;
            stack[top++] = next;
        }
    }
    return reached;
}

static void branches_join(Ga *ga) {
    const Lightning *l = ga_state(ga);
    const GaImage *bolt = ga_read(ga, l->bolt, 0);
    const GaMask *reached = flood(ga, bolt, l->segments[0].from);
    int core = 0, apart = 0;
    for (int i = 0; i < bolt->width * bolt->height; i++) {
        core += bolt->pixels[i].x > 0;
        // A level or two at the core's rim may be cut off from it by rounding.
        apart += bolt->pixels[i].x > 2.5f / 255 && !reached->at[i];
    }
    ga_expect_at_least(ga, "pixels of core", core, 1);
    ga_expect_at_most(ga, "pixels of core that are not joined to the cloud", apart, 0);
    int foot = (int)(GROUND * bolt->height) * bolt->width + bolt->width / 2;
    if (ga_frame(ga)->time >= STRIKE_TIME)
        ga_expect_at_least(ga, "the stroke reaches the ground", reached->at[foot], 1);
}

// The distance to an end, or the height of the triangle that the pixel makes with the segment.
static float distance_to(const Segment *s, vec2s p) {
    vec2s a = glms_vec2_sub(p, s->from), b = glms_vec2_sub(p, s->to), along = glms_vec2_sub(a, b);
    if (glms_vec2_dot(a, along) * glms_vec2_dot(b, along) < 0)
        return fabsf(glms_vec2_cross(a, along)) / glms_vec2_norm(along);
    return sqrtf(glm_min(glms_vec2_norm2(a), glms_vec2_norm2(b)));
}

static bool predict(Ga *ga, int x, int y, const void *reach, vec4s *expected) {
    const Lightning *l = ga_state(ga);
    *expected = GLMS_VEC4_ZERO;
    for (const Segment *s = l->lit; s < l->lit + l->lit_count; s++) {
        float away = distance_to(s, ga_vec2(x + 0.5f, y + 0.5f)),
              near = 1 - away / *(const float *)reach;
        expected->x = glm_max(expected->x, s->strength * (1 - away / CORE_RADIUS));
        expected->y = glm_max(expected->y, s->strength * near * near * near);
    }
    return true;
}

static void glow_by_distance(Ga *ga) {
    const Lightning *l = ga_state(ga);
    float reach = ga_param(ga, "glow");
    ga_expect_predicted(ga, "the light and the distance to the bolt", ga_read(ga, l->bolt, 0),
                        (GaPrediction){predict, &reach, .step = 7, .levels = 1}); // rounding
}

const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION,
    .summary = "A seeded, branching bolt that grows, strikes and fades, with a glow",
    .params =
        (const GaParam[]){
            {"halvings", GA_INT, "The main stroke has 2 to this power of segments", .value = 6,
             .min = 3, .max = 10},
            {"branching", GA_FLOAT, "The chance of a branch at a midpoint", .value = 0.45,
             .max = 1},
            {"glow", GA_FLOAT, "Its reach in pixels", .value = 20, .min = 2, .max = 128},
            {0},
        },
    .mutants =
        (const GaMutant[]){
            {"detached", "A branch starts at the midpoint as it was before it was pushed aside"},
            {"additive", "Segments are added, so the joints shine like beads"},
            {0},
        },
    .invariants =
        (const GaInvariant[]){
            {"branches_join", branches_join, "Every branch joins the main stroke"},
            {"glow_by_distance", glow_by_distance,
             "The light at a pixel is its brightest segment's"},
            {0},
        },
    .state_size = sizeof(Lightning),
    .setup = setup,
    .draw = draw,
};
