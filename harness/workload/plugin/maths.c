#include <glassay/maths.h>

vec3s ga_transform(mat4s matrix, vec3s point) {
    vec4s transformed = glms_mat4_mulv(matrix, glms_vec4(point, 1));
    return glms_vec3_divs(glms_vec3(transformed), transformed.w);
}

mat4s ga_place(GaPlacement placement) {
    vec3s scale = placement.scale;
    if (glms_vec3_eq(scale, 0))
        scale = glms_vec3_broadcast(placement.size != 0 ? placement.size : 1);
    mat4s model = glms_translate_make(placement.at);
    model = glms_rotate_y(model, glm_rad(placement.yaw));
    model = glms_rotate_x(model, glm_rad(placement.pitch));
    model = glms_rotate_z(model, glm_rad(placement.roll));
    return glms_scale(model, scale);
}

// The 32-bit finaliser of MurmurHash3.
static float hash_to_unit(uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return (float)((x ^ x >> 16) >> 8) / (1 << 24);
}

float ga_random(uint32_t *state) {
    *state += 0x9e3779b9u;
    return hash_to_unit(*state);
}

float ga_random_in(uint32_t *state, float low, float high) {
    return low + (high - low) * ga_random(state);
}

static float hash_lattice_point(int u, int v) {
    return hash_to_unit((uint32_t)u * 0x9e3779b9u + (uint32_t)v * 0x7f4a7c15u + 1);
}

static int wrap_coordinate(int x, int period) {
    return x >= 0 && x < period ? x : (x % period + period) % period;
}

float ga_noise(float x, float y, int period) {
    int u = (int)floorf(x), v = (int)floorf(y);
    float s = glm_smooth(x - u), t = glm_smooth(y - v);
    int left = wrap_coordinate(u, period), right = wrap_coordinate(left + 1, period);
    int bottom = wrap_coordinate(v, period), top = wrap_coordinate(bottom + 1, period);
    return glm_lerp(
        glm_lerp(hash_lattice_point(left, bottom), hash_lattice_point(right, bottom), s),
        glm_lerp(hash_lattice_point(left, top), hash_lattice_point(right, top), s), t);
}

vec3s ga_hue(float hue, float saturation) {
    vec3s color;
    for (int c = 0; c < 3; c++) {
        float phase = hue - c / 3.0f;
        color.raw[c] =
            glm_lerp(1, glm_clamp_zo(fabsf((phase - floorf(phase)) * 6 - 3) - 1), saturation);
    }
    return color;
}
