// A sphere seen head on, with no geometry: each fragment works out its own normal and depth.
uniform vec4 sphere; // centre and radius, in pixels
uniform vec3 color;
uniform float bulge;

out vec4 pixel;

void main() {
    vec2 from_centre = gl_FragCoord.xy - sphere.xy;
    float height_squared = sphere.w * sphere.w - dot(from_centre, from_centre);
    if (height_squared < 0.0)
        discard;
    vec3 surface = vec3(from_centre, sqrt(height_squared));
    gl_FragDepth = 0.5 - (sphere.z + bulge * surface.z) / 512.0;
    pixel = vec4(color * (0.55 + 0.45 * dot(surface, vec3(-0.48, 0.6, 0.64)) / sphere.w), 1.0);
}
