// A brick wall from a formula. Read at one point a pixel, it breaks into moire once the mortar is
// thinner than a pixel. But the pattern is a product of pulse trains, whose integral is known, so
// its mean over a box is two look-ups of that integral. Derivatives give the box that the pixel
// covers.
//
// That mean is what supersampling estimates. With SAMPLES above 0 the shader does so instead, from
// a plain statement of the pattern, and the two pictures must agree.
#include "glassay/color.glsl"

uniform vec3 iResolution;
uniform float angle;    // degrees between the view and the wall's normal, up to 60
uniform float distance; // from the eye to the wall, in bricks
uniform float mortar;   // as a share of a row

out vec4 pixel;

const vec3 CLAY = vec3(0.42, 0.11, 0.06), CEMENT = vec3(0.5, 0.47, 0.42);
const float ROWS = 2.5; // to the length of a brick

// Where a point of the screen meets the wall, in bricks and rows.
vec2 on_wall(vec2 screen) {
    vec2 p = (screen - 0.5 * iResolution.xy) / iResolution.x;
    float s = sin(radians(angle)), c = cos(radians(angle));
    return distance * vec2(s + c * p.x, ROWS * p.y) / (c - s * p.x) + vec2(0.31, 0.47);
}

// From -1 to 1, for the brick at p.
float firing(vec2 p) {
    float row = floor(p.y);
    uvec2 brick = uvec2(vec2(floor(p.x + 0.5 * mod(row, 2.0)), row) + 65536.0);
    uint bits = (brick.x * 0x9e3779b9u + brick.y) * 0x85ebca6bu;
    return float((bits ^ bits >> 15u) * 0xc2b2ae35u >> 24u) / 127.5 - 1.0;
}

vec3 point_sample(vec2 p) {
    vec2 within = fract(vec2(p.x + 0.5 * mod(floor(p.y), 2.0), p.y));
    bool brick = all(lessThan(abs(within - 0.5), 0.5 - 0.5 * mortar / vec2(ROWS, 1.0)));
    return brick ? CLAY * (1.0 + 0.2 * firing(p)) : CEMENT;
}

// The mean over `width` around x of a train that is 1 for `duty` from each whole number.
float pulses(float x, float width, float duty) {
#ifdef MUTANT_smoothstep
    float from_middle = abs(fract(x + 0.5 - 0.5 * duty) - 0.5);
    return 1.0 - smoothstep(-width, width, 2.0 * from_middle - duty);
#else
    vec2 ends = fract(x) + vec2(-0.5, 0.5) * width;
    vec2 integral = floor(ends) * duty + min(fract(ends), duty);
    return (integral.y - integral.x) / width;
#endif
}

vec3 filtered(vec2 p) {
    vec2 dx = dFdx(p), dy = dFdy(p), width = max(sqrt(dx * dx + dy * dy), 1e-4);
    // Even and odd rows are two trains of period 2, each with its own offset along the wall.
    float gap = mortar / ROWS, brick = 0.0;
    for (float odd = 0.0; odd < 2.0; odd++)
        brick += pulses(0.5 * (p.y - odd - 0.5 * mortar), 0.5 * width.y, 0.5 - 0.5 * mortar) *
                 pulses(p.x + 0.5 * (odd - gap), width.x, 1.0 - gap);
    // A brick's own shade has no integral. It fades to the mean towards the brick's edges, over a
    // pixel, which also leaves nothing of it where bricks are smaller than that.
    vec2 within = fract(vec2(p.x + 0.5 * mod(floor(p.y), 2.0), p.y));
    vec2 clear = min(2.0 * min(within, 1.0 - within) / width, 1.0);
    return mix(CEMENT, CLAY * (1.0 + 0.2 * firing(p) * clear.x * clear.y), brick);
}

void main() {
    vec2 p = on_wall(gl_FragCoord.xy);
#if SAMPLES > 0
    vec3 albedo = vec3(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec2 offset = vec2(float(i) + 0.5, float(i * 21 % SAMPLES) + 0.5) / float(SAMPLES) - 0.5;
        albedo += point_sample(on_wall(gl_FragCoord.xy + offset)) / float(SAMPLES);
    }
#elif defined(MUTANT_point_sampled)
    vec3 albedo = point_sample(p);
#else
    vec3 albedo = filtered(p);
#endif
    // Dusk, and a lamp that hangs in front of the wall.
    vec3 to_lamp = vec3(on_wall(iResolution.xy * vec2(0.35, 0.7)) - p, 3.0) / vec3(1.0, ROWS, 1.0);
    float lamp = 27.0 / pow(length(to_lamp), 3.0);
    pixel = vec4(encode_srgb(albedo * (vec3(0.4, 0.45, 0.6) + lamp * vec3(1.0, 0.8, 0.45))), 1.0);
}
