// Monte Carlo against known answers. Limits are four standard errors, measured from the samples.
#include "path_tracer.h"

static GaImage *radiance(Ga *ga) {
    GaImage *image = ga_read(ga, ((const PathTracer *)ga_state(ga))->sum, 0);
    for (int i = 0; i < image->width * image->height; i++)
        image->pixels[i] = glms_vec4_divs(image->pixels[i], image->pixels[i].w);
    return image;
}

typedef struct {
    double count, sum, squares;
} Errors;

static void note(Errors *errors, double error) {
    errors->count++;
    errors->sum += error;
    errors->squares += error * error;
}

static double spread(const Errors *e) {
    return sqrt(fmax(e->squares / e->count - e->sum * e->sum / (e->count * e->count), 0));
}

// A thousandth is added for float rounding, and for rays that start just off the surface.
static void expect_unbiased(Ga *ga, const char *what, const Errors *e) {
    ga_expect_near(ga, what, e->sum / e->count, 0, 4 * spread(e) / sqrt(e->count) + 0.001);
}

// The middle of the ball, against its albedo.
static Errors furnace_errors(Ga *ga, int samples) {
    const GaImage *image = radiance(
        ga_variant(ga, "scene=furnace sampling=uniform width=48 height=48 samples=%d", samples));
    const PathTracer *p = ga_state(ga);
    Errors errors = {0};
    for (int y = 15; y < 33; y++)
        for (int x = 15; x < 33; x++)
            note(&errors, ga_pixel(image, x, y).z - p->ball.z);
    return errors;
}

static void furnace_converges(Ga *ga) {
    if (!ga_param_is(ga, "scene", "furnace"))
        return;
    Errors few = furnace_errors(ga, 4), many = furnace_errors(ga, 64);
    expect_unbiased(ga, "mean error in the albedo", &many);
    // Each spread, from 324 pixels, is known to 4%.
    ga_expect_near(ga, "noise left by 16 times the samples", spread(&many) / spread(&few), 0.25,
                   0.056);
}

// Lambert's formula for the share of a surface's view that a polygon fills.
static float lamp_form_factor(const GaHit *hit) {
    vec3s corners[4];
    for (int i = 0; i < 4; i++) {
        vec3s corner = ga_vec3(i % 3 ? LAMP_HALF_SIDE : -LAMP_HALF_SIDE, 1,
                               i / 2 ? LAMP_HALF_SIDE : -LAMP_HALF_SIDE);
        corners[i] = glms_vec3_sub(corner, hit->position);
    }
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        vec3s across = glms_vec3_normalize(glms_vec3_cross(corners[i], corners[(i + 1) % 4]));
        sum +=
            glms_vec3_angle(corners[i], corners[(i + 1) % 4]) * glms_vec3_dot(across, hit->normal);
    }
    return fabsf(sum) / (2 * GLM_PIf);
}

static void direct_light_is_exact(Ga *ga) {
    if (ga_param_is(ga, "scene", "furnace"))
        return;
    Ga *empty = ga_variant(ga, "scene=empty bounces=1 width=48 height=48 samples=16");
    const PathTracer *p = ga_state(empty);
    const GaImage *image = radiance(empty);
    const GaRayScene *room =
        ga_ray_scene(ga, &(GaObject){ga_mesh_box(ga), .model = GLMS_MAT4_IDENTITY}, 1);
    Errors errors = {0};
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            GaRay ray = ga_camera_ray(&p->camera, x + 0.5f, y + 0.5f);
            ray.origin =
                glms_vec3_muladds(ray.direction, 1e-3f, ga_ray_cast(room, ray, INFINITY).position);
            GaHit wall = ga_ray_cast(room, ray, INFINITY);
            if (wall.object < 0 || wall.position.y > 0.8f) // clear of the ceiling and its lamp
                continue;
            vec3s albedo = wall.normal.x < -0.5f  ? p->left
                           : wall.normal.x > 0.5f ? p->right
                                                  : p->white;
            note(&errors,
                 ga_pixel(image, x, y).x - albedo.x * LAMP_RADIANCE * lamp_form_factor(&wall));
        }
    expect_unbiased(ga, "mean error in the walls' red", &errors);
}

// The lower three quarters, which leaves out the lamp itself.
static void samplers_agree(Ga *ga) {
    if (ga_param_is(ga, "scene", "furnace"))
        return;
    const char *small = "width=32 height=32";
    const GaImage *aimed = radiance(ga_variant(ga, "%s sampling=lamp samples=16", small));
    const GaImage *blind = radiance(
        ga_variant(ga, "%s sampling=uniform samples=64 seed=%u", small, ga_frame(ga)->seed ^ 1));
    Errors errors = {0};
    for (int i = 0; i < aimed->width * aimed->height * 3 / 4; i++)
        note(&errors, aimed->pixels[i].y - blind->pixels[i].y);
    expect_unbiased(ga, "mean difference in green", &errors);
}

// Red less green, over their sum, in a patch of the back wall.
static float redness(Ga *ga, const GaImage *image, vec3s point) {
    vec3s at = ga_project(&((const PathTracer *)ga_state(ga))->camera, point);
    vec4s sum = {0};
    for (int i = 0, reach = image->width / 48; i < (2 * reach + 1) * (2 * reach + 1); i++)
        sum = glms_vec4_add(sum, ga_pixel(image, (int)at.x + i % (2 * reach + 1) - reach,
                                          (int)at.y + i / (2 * reach + 1) - reach));
    return (sum.x - sum.y) / (sum.x + sum.y);
}

static void colour_bleeds(Ga *ga) {
    if (ga_param_is(ga, "scene", "furnace") || !ga_param_is(ga, "sampling", "lamp"))
        return;
    const GaImage *image = radiance(ga);
    float left = redness(ga, image, ga_vec3(-0.8f, 0.5f, -1)),
          right = redness(ga, image, ga_vec3(0.8f, 0.5f, -1));
    if (ga_param_int(ga, "bounces") == 1) {
        ga_expect_at_most(ga, "tint of the back wall in direct light", fabsf(left) + fabsf(right),
                          1e-5);
        return;
    }
    ga_expect_at_least(ga, "redness of the back wall beside the red one", left, 0.03);
    ga_expect_at_most(ga, "redness of the back wall beside the green one", right, -0.03);
}

const GaInvariant path_tracer_invariants[] = {
    {"furnace_converges", furnace_converges,
     "A ball under a white sky converges to its albedo, with noise falling as 1 / sqrt n"},
    {"direct_light_is_exact", direct_light_is_exact,
     "Direct light equals Lambert's formula for the lamp's form factor"},
    {"samplers_agree", samplers_agree,
     "Aiming at the lamp and bouncing blindly give the same mean"},
    {"colour_bleeds", colour_bleeds,
     "The white wall takes its neighbours' colours, and only by bounced light"},
    {0},
};
