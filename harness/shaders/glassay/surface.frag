// A surface from surface.glsl, lit as lit.frag lights an object. The wire is painted on the
// triangles, since GL leaves the pixels of a line partly to the driver.
#include "glassay/color.glsl"
#include "glassay/lighting.glsl"
#include "glassay/surface_block.glsl"

in SURFACE surface;

uniform vec3 eye;
uniform float wire; // how much the edges darken, from 0 to 1

out vec4 pixel;

void main() {
    vec3 pixels = surface.corner / max(fwidth(surface.corner), 1e-6);
    float line = 1.0 - clamp(min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0);
    vec3 albedo = surface.color * (1.0 - wire * line);
    vec3 normal = normalize(surface.normal);
    vec3 to_eye = normalize(eye - surface.position);
    vec3 sunlight = blinn_phong(albedo, normal, vec3(0.48, 0.8, 0.36), to_eye);
    pixel = vec4(encode_srgb(ambient_light(albedo, normal) + 0.85 * sunlight), 1.0);
}
