// The camera of a pass that draws a model. Each key that "camera" omits defaults to a value that
// keeps the whole model in view.
#include "workload/shader/scene.h"

static vec3s unwrap_vector(NumberList xyz, vec3s fallback) {
    return xyz.items ? ga_vec3((float)xyz.items[0], (float)xyz.items[1], (float)xyz.items[2])
                     : fallback;
}

// The unit vector +z, rotated by `yaw` degrees about y and raised by `pitch` degrees.
static vec3s compute_direction(double yaw, double pitch) {
    yaw *= G_PI / 180;
    pitch *= G_PI / 180;
    return ga_vec3((float)(sin(yaw) * cos(pitch)), (float)sin(pitch),
                   (float)(cos(yaw) * cos(pitch)));
}

GaCamera model_camera_create(Ga *ga, const Pass *pass, const vec3s bounds[2]) {
    const CameraSpec *spec = &pass->spec->draw.camera;
    vec3s center = glms_vec3_center(bounds[0], bounds[1]);
    float radius = glms_vec3_distance(bounds[0], bounds[1]) / 2;
    radius = radius > 0 ? radius : 1;
    GaCameraDesc desc = {.target = unwrap_vector(spec->target, center),
                         .fov = (float)unwrap_number(spec->fov, 45),
                         .ortho_height = (float)unwrap_number(spec->ortho_height, 0),
                         .width = pass->targets[0]->width,
                         .height = pass->targets[0]->height};
    // The bounding sphere exactly fits the narrower field of view.
    double slope = tan(desc.fov * G_PI / 360) * MIN(1, (double)desc.width / desc.height);
    double distance = radius * sqrt(1 + slope * slope) / slope / unwrap_number(spec->zoom, 1);
    double yaw = unwrap_number(spec->yaw, 30), pitch = unwrap_number(spec->pitch, 20);
    desc.eye = unwrap_vector(
        spec->eye, glms_vec3_muladds(compute_direction(yaw, pitch), (float)distance, desc.target));
    desc.up =
        unwrap_vector(spec->up, spec->eye.items ? GLMS_YUP : compute_direction(yaw, pitch + 90));

    // The clip planes leave a margin for a vertex shader that displaces vertices.
    float center_distance = glms_vec3_distance(desc.eye, center);
    float min_depth = MAX(center_distance - 2 * radius, 0) * (float)cos(desc.fov * G_PI / 360);
    desc.near = (float)unwrap_number(spec->near, MAX(min_depth / 2, radius / 100));
    desc.far = (float)unwrap_number(spec->far, center_distance + 4 * radius);
    vec3s right = glms_vec3_cross(glms_vec3_sub(desc.target, desc.eye), desc.up);
    if (!(glms_vec3_norm(right) > 0))
        session_raise_manifest_error(ga->session, "camera: \"eye\" must differ from \"target\", "
                                                  "and must not look along \"up\"");
    if (!(desc.near > 0 && desc.near < desc.far))
        session_raise_manifest_error(
            ga->session, "camera: \"near\" is %g, and must be between 0 and \"far\", %g", desc.near,
            desc.far);
    return ga_camera(ga, desc);
}
